package api

import (
	"encoding/json"
	"net/http"
)

func respond(w http.ResponseWriter, value any, err error) {
	if err != nil {
		http.Error(w, "internal error", http.StatusInternalServerError)
		return
	}
	_ = json.NewEncoder(w).Encode(value)
}
