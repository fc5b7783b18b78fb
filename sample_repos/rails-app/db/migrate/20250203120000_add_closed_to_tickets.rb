class AddClosedToTickets < ActiveRecord::Migration[7.2]
  def change
    add_column :tickets, :closed, :boolean, default: false
  end
end
