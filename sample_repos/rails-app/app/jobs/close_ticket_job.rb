class CloseTicketJob < ActiveJob::Base
  def perform(ticket)
    ticket.update!(closed: true)
  end
end
