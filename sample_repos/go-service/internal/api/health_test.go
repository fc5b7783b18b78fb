package api

import (
	"net/http/httptest"
	"testing"
)

func TestHealth(t *testing.T) {
	w := httptest.NewRecorder()
	health(w, nil)
	if w.Code != 200 {
		t.Fatalf("got %d", w.Code)
	}
}
