package api

import "net/http"

func (s server) listDepots(w http.ResponseWriter, r *http.Request) {
	count, err := s.store.CountDepots(r.Context())
	respond(w, count, err)
}
