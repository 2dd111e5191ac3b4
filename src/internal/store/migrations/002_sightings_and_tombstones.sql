ALTER TABLE memories ADD COLUMN updated INTEGER NOT NULL DEFAULT 0;
ALTER TABLE memories ADD COLUMN machine TEXT NOT NULL DEFAULT '';
ALTER TABLE memories ADD COLUMN agent TEXT NOT NULL DEFAULT '';
ALTER TABLE memories ADD COLUMN rules INTEGER NOT NULL DEFAULT 0;
ALTER TABLE memories ADD COLUMN edited INTEGER NOT NULL DEFAULT 0;
ALTER TABLE memories ADD COLUMN cue_actions TEXT NOT NULL DEFAULT ''; -- one to a line
-- Like count, derived from sightings.
ALTER TABLE memories ADD COLUMN sessions INTEGER NOT NULL DEFAULT 0;
-- status_everywhere and stale_reason hold on every machine; stale_here, a reason, and anchored on this one.
-- status is derived from now on: it is 'stale' while there is a stale_here.
ALTER TABLE memories ADD COLUMN status_everywhere TEXT NOT NULL DEFAULT '';
ALTER TABLE memories ADD COLUMN stale_here TEXT NOT NULL DEFAULT '';

UPDATE memories SET updated = seen, rules = (source = 'rule'), sessions = (session != ''), status_everywhere = status;
-- Version 1 knew one client.
UPDATE memories SET agent = 'claude' WHERE source != 'import' AND (session != '' OR source = 'agent');
UPDATE sessions SET state = json_set(state, '$.agent', 'claude') WHERE json_valid(state);
UPDATE memories SET status_everywhere = 'active', stale_here = stale_reason, stale_reason = ''
WHERE status = 'stale'
  AND (stale_reason IN ('its files are gone', 'its shared file has been changed') OR stale_reason GLOB 'it can no longer run: *');

CREATE INDEX memories_superseded ON memories (superseded_by) WHERE superseded_by != '';
DROP INDEX memories_featured;
CREATE INDEX memories_featured ON memories (kind, source, narrow, sessions, count, seen) WHERE status = 'active' AND gist != 0;

-- Each time that memory n was said or proved. An episode or a summary happens once, and needs no row.
CREATE TABLE sightings (
  n INTEGER NOT NULL,
  session TEXT NOT NULL,
  source TEXT NOT NULL,
  message_id TEXT NOT NULL,
  at INTEGER NOT NULL,
  quote TEXT NOT NULL,
  more INTEGER NOT NULL, -- further occasions up to until, of which only the number is known
  until INTEGER NOT NULL,
  PRIMARY KEY (n, session, source)
) WITHOUT ROWID;
CREATE INDEX sightings_spans ON sightings (n) WHERE more > 0;

-- Ids of memories that became part of another, and still lead to it.
CREATE TABLE aliases (id TEXT PRIMARY KEY, target TEXT NOT NULL) WITHOUT ROWID;

-- What version 1 forgot stays in marks, as hashes.
CREATE TABLE tombstones (subject TEXT NOT NULL, id TEXT NOT NULL, reason TEXT NOT NULL, at INTEGER NOT NULL, PRIMARY KEY (subject, id)) WITHOUT ROWID;

CREATE TABLE observations (
  id TEXT NOT NULL UNIQUE,
  kind TEXT NOT NULL,
  topic TEXT NOT NULL,
  session TEXT NOT NULL,
  turn TEXT NOT NULL,
  message_id TEXT NOT NULL,
  at INTEGER NOT NULL,
  text TEXT NOT NULL,
  detail TEXT NOT NULL
);
CREATE INDEX observations_kind ON observations (kind, at);
CREATE INDEX observations_topic ON observations (topic, kind);
CREATE INDEX observations_turn ON observations (turn);

-- All that was said, in passages that are numbered turn by turn. Unless the user keeps replies, text is only the start.
CREATE TABLE passages (n INTEGER PRIMARY KEY, id TEXT, message_id TEXT, role TEXT, cut INTEGER, text TEXT);
CREATE VIRTUAL TABLE passage_terms USING fts5 (text, content = '', contentless_delete = 1, tokenize = ascii);
CREATE TABLE passage_turns (
  first INTEGER PRIMARY KEY, size INTEGER, episode INTEGER UNIQUE, transcript INTEGER, from_offset INTEGER, to_offset INTEGER, sum INTEGER
);
CREATE TABLE passage_cursors (
  n INTEGER PRIMARY KEY, path TEXT UNIQUE, dir TEXT, resume INTEGER, read INTEGER, mark INTEGER, partial INTEGER, whole INTEGER
);
CREATE TABLE passage_vectors (n INTEGER PRIMARY KEY, vector BLOB NOT NULL);
CREATE TABLE passage_sketches (block INTEGER PRIMARY KEY, sketches BLOB NOT NULL);

-- The lasting memories that were learned on this machine, and the session in which the user was told: '' until then.
CREATE TABLE receipts (session TEXT NOT NULL, id TEXT NOT NULL, PRIMARY KEY (session, id)) WITHOUT ROWID;

-- In the personal store, which keeps the ledger for projects that have no store: a hash of the project's id.
ALTER TABLE ledger ADD COLUMN project TEXT NOT NULL DEFAULT '';

-- For sync, and empty until the first. A row with no subject is about a memory, and any other about a tombstone.
CREATE TABLE sync_changes (n INTEGER PRIMARY KEY, subject TEXT NOT NULL, id TEXT NOT NULL, UNIQUE (subject, id));
CREATE TABLE sync_states (id TEXT PRIMARY KEY, digest INTEGER NOT NULL, state BLOB NOT NULL) WITHOUT ROWID;
CREATE TABLE sync_batches (n INTEGER PRIMARY KEY, space TEXT NOT NULL, name TEXT NOT NULL, records INTEGER NOT NULL);
CREATE TABLE sync_copies (batch INTEGER, subject TEXT, id TEXT, digest INTEGER, skipped INTEGER, PRIMARY KEY (batch, subject, id)) WITHOUT ROWID;
CREATE INDEX sync_copies_item ON sync_copies (subject, id);

-- The shared files that were seen in each checkout on this machine. Version 1 did not note the checkout.
CREATE TABLE shared_files (file TEXT NOT NULL, checkout TEXT NOT NULL, PRIMARY KEY (file, checkout)) WITHOUT ROWID;
INSERT OR IGNORE INTO shared_files SELECT shared_file, '' FROM memories WHERE shared_file != ''
