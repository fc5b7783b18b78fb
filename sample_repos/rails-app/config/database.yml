development:
  adapter: postgresql
  database: helpdesk_development
test:
  adapter: postgresql
  database: helpdesk_test
