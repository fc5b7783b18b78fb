RSpec.describe Ticket do
  it "needs a subject" do
    expect(Ticket.new).not_to be_valid
  end
end
