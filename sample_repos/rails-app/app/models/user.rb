class User < ApplicationRecord
  has_secure_password
  has_many :tickets
end
