-- name: GetParcel :one
SELECT id, status FROM parcels WHERE id = $1;
