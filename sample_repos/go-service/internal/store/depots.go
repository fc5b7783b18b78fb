package store

import "context"

func (s *Store) CountDepots(ctx context.Context) (n int, err error) {
	err = s.pool.QueryRow(ctx, "SELECT count(*) FROM depots").Scan(&n)
	return n, translate(err)
}
