CREATE TABLE calls (
  n INTEGER PRIMARY KEY,
  at INTEGER NOT NULL, -- seconds since 1970
  project TEXT NOT NULL,
  model TEXT NOT NULL,
  input_tokens INTEGER NOT NULL DEFAULT 0,
  output_tokens INTEGER NOT NULL DEFAULT 0,
  cost REAL NOT NULL DEFAULT 0, -- US dollars
  kept INTEGER NOT NULL DEFAULT 0,
  dropped INTEGER NOT NULL DEFAULT 0,
  failure TEXT NOT NULL DEFAULT '',
  pause INTEGER NOT NULL DEFAULT 0 -- until when the provider asked to be left alone, in milliseconds
);
CREATE INDEX calls_at ON calls (at)
