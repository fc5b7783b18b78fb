package api

import (
	"net/http"

	"github.com/go-chi/chi/v5"
)

// Scans could go to Kafka one day; for now they are rows.
func (s server) addScan(w http.ResponseWriter, r *http.Request) {
	respond(w, "ok", s.store.AddScan(r.Context(), chi.URLParam(r, "id")))
}
