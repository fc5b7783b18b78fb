class CreateTickets < ActiveRecord::Migration[7.2]
  def change
    create_table(:tickets) { |t| t.string :subject }
  end
end
