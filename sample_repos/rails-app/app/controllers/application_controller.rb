class ApplicationController < ActionController::Base
  before_action { head :unauthorized unless current_user || controller_name == "sessions" }

  private

  def current_user = User.find_by(id: session[:user_id])
end
