CREATE TABLE memories (
  n INTEGER PRIMARY KEY,
  id TEXT NOT NULL UNIQUE,
  kind TEXT NOT NULL,
  status TEXT NOT NULL,
  source TEXT NOT NULL,
  created INTEGER NOT NULL, -- times are nanoseconds since 1970
  zone INTEGER NOT NULL, -- seconds east of UTC in which created was given
  seen INTEGER NOT NULL,
  count INTEGER NOT NULL,
  pinned INTEGER NOT NULL,
  verified INTEGER NOT NULL,
  session TEXT NOT NULL,
  size INTEGER NOT NULL, -- derived: bytes of text
  gist INTEGER NOT NULL, -- derived: equal for statements that may be the same; 0 for history
  narrow INTEGER NOT NULL, -- derived: a one-off variant of a command
  anchored INTEGER NOT NULL DEFAULT 0, -- one of its files was seen to exist
  branch TEXT NOT NULL,
  commit_hash TEXT NOT NULL,
  message_id TEXT NOT NULL,
  superseded_by TEXT NOT NULL,
  stale_reason TEXT NOT NULL,
  shared_file TEXT NOT NULL,
  cue_command TEXT NOT NULL,
  cue_error TEXT NOT NULL,
  files TEXT NOT NULL, -- one to a line
  text TEXT NOT NULL,
  quote TEXT NOT NULL
);
CREATE INDEX memories_kind ON memories (kind, status, seen);
CREATE INDEX memories_created ON memories (created);
CREATE INDEX memories_session ON memories (session, kind, created);
-- Not IS NOT NULL: with such an index SQLite plans every statement anew at each run.
CREATE INDEX memories_gist ON memories (gist) WHERE gist != 0;
CREATE INDEX memories_tied ON memories (status) WHERE gist != 0 AND files != '';
CREATE INDEX memories_featured ON memories (kind, source, narrow, count, seen) WHERE status = 'active' AND gist != 0;
CREATE INDEX memories_marked ON memories (pinned, shared_file) WHERE pinned OR shared_file != '';

-- Package words makes the terms, so the index keeps no text and no positions.
CREATE VIRTUAL TABLE terms USING fts5 (text, content = '', contentless_delete = 1, detail = none, tokenize = ascii);

-- What calls a memory to mind: a file, a failing command, an error.
CREATE TABLE cues (cue INTEGER NOT NULL, n INTEGER NOT NULL, PRIMARY KEY (cue, n)) WITHOUT ROWID;

-- Hashes only: of each source that was counted, and of each thing forgotten.
CREATE TABLE marks (mark INTEGER PRIMARY KEY);

CREATE TABLE turns (turn INTEGER PRIMARY KEY, session TEXT NOT NULL, steps INTEGER NOT NULL);

CREATE TABLE cursors (
  path TEXT PRIMARY KEY,
  dir TEXT NOT NULL,
  resume INTEGER NOT NULL,
  read INTEGER NOT NULL,
  mark INTEGER NOT NULL,
  skipped INTEGER NOT NULL,
  partial INTEGER NOT NULL,
  live INTEGER NOT NULL -- when its session last started; 0 once it has ended
) WITHOUT ROWID;
CREATE INDEX cursors_live ON cursors (live) WHERE live > 0;

CREATE TABLE digests (path TEXT PRIMARY KEY, resume INTEGER NOT NULL, read INTEGER NOT NULL, mark INTEGER NOT NULL, final INTEGER NOT NULL) WITHOUT ROWID;

CREATE TABLE sessions (id TEXT PRIMARY KEY, state TEXT NOT NULL);

-- One row for each injection; a row with the event 'reset' starts a window anew.
CREATE TABLE ledger (
  n INTEGER PRIMARY KEY,
  context TEXT NOT NULL,
  event TEXT NOT NULL,
  at INTEGER NOT NULL,
  chars INTEGER NOT NULL,
  times INTEGER NOT NULL,
  items TEXT NOT NULL
);
CREATE INDEX ledger_context ON ledger (context);

-- Embeddings, in the forms of package vector. facts names their model and dimension.
CREATE TABLE vectors (n INTEGER PRIMARY KEY, vector BLOB NOT NULL);
CREATE TABLE sketches (block INTEGER PRIMARY KEY, sketches BLOB NOT NULL);

CREATE TABLE facts (name TEXT PRIMARY KEY, value TEXT NOT NULL) WITHOUT ROWID
