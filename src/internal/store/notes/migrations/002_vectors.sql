-- The embedding of the text with this hash, packed as package vector does. A forced build keeps it.
CREATE TABLE vectors (hash TEXT PRIMARY KEY, space TEXT NOT NULL, vector BLOB NOT NULL);
