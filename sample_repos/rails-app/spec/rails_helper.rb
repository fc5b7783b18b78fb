require_relative "../config/application"
require "rspec/rails"

Rails.application.initialize!
