version: "2"
sql:
  - engine: postgresql
    schema: internal/store/migrations
    queries: internal/store/queries.sql
    gen:
      go:
        package: db
        out: internal/store/db
