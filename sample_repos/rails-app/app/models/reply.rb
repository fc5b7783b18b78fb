class Reply < ApplicationRecord
  belongs_to :ticket
end
