package api

import "net/http"

func health(w http.ResponseWriter, _ *http.Request) { respond(w, "ok", nil) }
