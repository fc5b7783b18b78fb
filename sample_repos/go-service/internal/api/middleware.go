package api

import (
	"log/slog"
	"net/http"
)

func logRequests(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		slog.Info("request", "path", r.URL.Path)
		next.ServeHTTP(w, r)
	})
}
