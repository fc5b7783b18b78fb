class TeamsController < ApplicationController
  def index
    render json: Team.order(:name)
  end
end
