class TicketsController < ApplicationController
  def index
    @tickets = current_user.tickets
  end

  def show
    @ticket = current_user.tickets.find(params[:id])
  end

  def create
    redirect_to current_user.tickets.create!(params.require(:ticket).permit(:subject))
  end
end
