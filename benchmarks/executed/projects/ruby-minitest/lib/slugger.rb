module Slugger
  def self.create_slug(title)
    title.downcase.scan(/[a-z0-9]+/).join("-")
  end
end
