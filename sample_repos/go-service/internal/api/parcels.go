package api

import (
	"net/http"

	"github.com/go-chi/chi/v5"
)

func (s server) getParcel(w http.ResponseWriter, r *http.Request) {
	parcel, err := s.store.Parcel(r.Context(), chi.URLParam(r, "id"))
	respond(w, parcel, err)
}
