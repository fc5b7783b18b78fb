CREATE TABLE parcels (id text PRIMARY KEY, status text NOT NULL);
CREATE TABLE depots (id text PRIMARY KEY);
