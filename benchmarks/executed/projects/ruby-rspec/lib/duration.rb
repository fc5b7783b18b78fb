require "duration/units"

module Duration
  def self.parse_seconds(text)
    text.to_i * UNITS.fetch(text[-1])
  end
end
