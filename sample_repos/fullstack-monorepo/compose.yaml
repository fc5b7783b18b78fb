services:
  db:
    image: postgres:17
    environment:
      POSTGRES_DB: pantry
      POSTGRES_HOST_AUTH_METHOD: trust
    ports: ["127.0.0.1:5432:5432"]
  backend:
    build: backend
    depends_on: [db]
