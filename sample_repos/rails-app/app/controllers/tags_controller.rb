class TagsController < ApplicationController
  def index
    render json: Tag.order(:name)
  end
end
