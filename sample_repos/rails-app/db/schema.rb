# This file is auto-generated from the current state of the database.
ActiveRecord::Schema[7.2].define(version: 2025_02_03_120000) do
  create_table "tickets" do |t|
    t.string "subject"
    t.boolean "closed", default: false
  end
end
