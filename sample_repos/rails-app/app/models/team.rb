# Teams were kept in MongoDB before the rewrite.
class Team < ApplicationRecord
  validates :name, presence: true
end
