package store

import (
	"testing"

	"github.com/jackc/pgx/v5"
)

func TestNoRowsIsNotFound(t *testing.T) {
	if translate(pgx.ErrNoRows) != ErrNotFound {
		t.Fatal("not translated")
	}
}
