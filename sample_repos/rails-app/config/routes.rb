Rails.application.routes.draw do
  resource :session, only: :create
  resources :tags, only: :index
  resources :teams, only: :index
  resources :tickets, only: %i[index show create] do
    resources :replies, only: :create
  end
end
