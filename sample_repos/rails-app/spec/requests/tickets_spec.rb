RSpec.describe "Tickets", type: :request do
  it "needs a session" do
    get "/tickets"
    expect(response).to have_http_status(:unauthorized)
  end
end
