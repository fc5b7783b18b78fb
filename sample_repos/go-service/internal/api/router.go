package api

import (
	"net/http"

	"example.com/parcels/internal/store"
	"github.com/go-chi/chi/v5"
)

type server struct{ store *store.Store }

func NewRouter(s *store.Store) http.Handler {
	srv, r := server{s}, chi.NewRouter()
	r.Use(logRequests)
	r.Get("/health", health)
	r.Get("/parcels/{id}", srv.getParcel)
	r.Get("/depots", srv.listDepots)
	r.Post("/parcels/{id}/scans", srv.addScan)
	return r
}
