package store

import (
	"context"

	"example.com/parcels/internal/store/db"
)

func (s *Store) Parcel(ctx context.Context, id string) (p db.Parcel, err error) {
	err = s.pool.QueryRow(ctx, db.GetParcel, id).Scan(&p.ID, &p.Status)
	return p, translate(err)
}
