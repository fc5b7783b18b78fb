class SessionsController < ApplicationController
  def create
    user = User.authenticate_by(email: params[:email], password: params[:password])
    return head :unauthorized unless user

    session[:user_id] = user.id
    redirect_to tickets_path
  end
end
