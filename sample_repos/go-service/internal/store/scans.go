package store

import "context"

func (s *Store) AddScan(ctx context.Context, id string) error {
	_, err := s.pool.Exec(ctx, "INSERT INTO scans (parcel_id) VALUES ($1)", id)
	return translate(err)
}
