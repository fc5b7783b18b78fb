module example.com/parcels

go 1.23

require (
	github.com/go-chi/chi/v5 v5.2.1
	github.com/jackc/pgx/v5 v5.7.2
)

require google.golang.org/grpc v1.70.0 // indirect
