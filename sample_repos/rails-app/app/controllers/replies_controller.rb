class RepliesController < ApplicationController
  def create
    reply = current_user.tickets.find(params[:ticket_id]).replies.create!(body: params[:body])
    CloseTicketJob.set(wait: 7.days).perform_later(reply.ticket)
    redirect_to reply.ticket
  end
end
