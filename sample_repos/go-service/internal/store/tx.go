package store

import (
	"context"

	"github.com/jackc/pgx/v5"
)

func (s *Store) InTx(ctx context.Context, work func(pgx.Tx) error) error {
	return pgx.BeginFunc(ctx, s.pool, work)
}
