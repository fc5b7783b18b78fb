require "duration"

RSpec.describe Duration do
  it "parses minutes" do
    expect(Duration.parse_seconds("2m")).to eq(120)
  end
end
