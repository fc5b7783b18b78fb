CREATE TABLE scans (parcel_id text REFERENCES parcels, at timestamptz DEFAULT now());
