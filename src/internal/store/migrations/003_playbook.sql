ALTER TABLE memories ADD COLUMN always INTEGER NOT NULL DEFAULT 0;
ALTER TABLE memories ADD COLUMN last_day TEXT NOT NULL DEFAULT '';
ALTER TABLE memories ADD COLUMN only_branch TEXT NOT NULL DEFAULT '';
ALTER TABLE memories ADD COLUMN personal INTEGER NOT NULL DEFAULT 0;
ALTER TABLE memories ADD COLUMN kept INTEGER NOT NULL DEFAULT 0;
ALTER TABLE memories ADD COLUMN contradicts TEXT NOT NULL DEFAULT '';
-- One to a line.
ALTER TABLE memories ADD COLUMN cue_words TEXT NOT NULL DEFAULT '';
ALTER TABLE memories ADD COLUMN cue_commands TEXT NOT NULL DEFAULT '';
ALTER TABLE memories ADD COLUMN cue_errors TEXT NOT NULL DEFAULT '';

-- The history, of which memories, sightings, aliases, wordings and tombstones are a view. All but body is copied from it.
CREATE TABLE records (
  n INTEGER PRIMARY KEY AUTOINCREMENT,
  id TEXT NOT NULL UNIQUE,
  statement TEXT NOT NULL, -- empty for a forget
  key TEXT NOT NULL,
  slot TEXT NOT NULL,
  session TEXT NOT NULL,
  life INTEGER NOT NULL,
  rank INTEGER NOT NULL,
  local INTEGER NOT NULL, -- it stays on this machine
  body TEXT NOT NULL,
  UNIQUE (statement, slot)
);
CREATE INDEX records_key ON records (key) WHERE key != '';
CREATE INDEX records_session ON records (session) WHERE session != '';
ALTER TABLE memories ADD COLUMN key TEXT NOT NULL DEFAULT '';
ALTER TABLE memories ADD COLUMN rivals INTEGER NOT NULL DEFAULT 0;
ALTER TABLE tombstones ADD COLUMN life INTEGER NOT NULL DEFAULT 0;

-- The gists of what a memory said until the user reworded it, or made it personal.
CREATE TABLE wordings (memory TEXT NOT NULL, gist INTEGER NOT NULL, personal INTEGER NOT NULL, PRIMARY KEY (memory, gist)) WITHOUT ROWID;
CREATE INDEX wordings_gist ON wordings (gist);

CREATE INDEX observations_session ON observations (session);

-- Earlier formats left deleted rows in free pages.
INSERT INTO facts SELECT 'not overwritten', '1' WHERE EXISTS (SELECT 1 FROM memories);

-- What a memory cites and a checkout has lost. An empty name stands for all its files.
CREATE TABLE gone (
  id TEXT NOT NULL,
  name TEXT NOT NULL,
  checkout TEXT NOT NULL,
  branch TEXT NOT NULL,
  head TEXT NOT NULL,
  visit TEXT NOT NULL,
  committed INTEGER NOT NULL
);
UPDATE memories SET status = 'active', stale_here = '', anchored = 1 WHERE stale_here = 'its files are gone';

-- When a cue last called an entry up on this machine.
CREATE TABLE called_up (id TEXT PRIMARY KEY, at INTEGER NOT NULL) WITHOUT ROWID;

-- A transcript has one cursor, in which the index and the keeper follow learning. No keeper has read any yet.
ALTER TABLE cursors ADD COLUMN index_resume INTEGER NOT NULL DEFAULT 0;
ALTER TABLE cursors ADD COLUMN index_read INTEGER NOT NULL DEFAULT 0;
ALTER TABLE cursors ADD COLUMN whole INTEGER NOT NULL DEFAULT 0;
ALTER TABLE cursors ADD COLUMN digest_resume INTEGER NOT NULL DEFAULT 0;
ALTER TABLE cursors ADD COLUMN digest_read INTEGER NOT NULL DEFAULT 0;
ALTER TABLE cursors ADD COLUMN schedule TEXT NOT NULL DEFAULT '';
ALTER TABLE cursors ADD COLUMN failures INTEGER NOT NULL DEFAULT 0;
UPDATE cursors SET index_resume = p.resume, index_read = p.read, whole = p.whole FROM passage_cursors p
WHERE (p.path, p.read, p.mark, p.partial) = (cursors.path, cursors.read, cursors.mark, cursors.partial);
ALTER TABLE passage_turns ADD COLUMN path TEXT NOT NULL DEFAULT '';
UPDATE passage_turns SET path = p.path FROM passage_cursors p WHERE p.n = transcript;
ALTER TABLE passage_turns DROP COLUMN transcript;
DROP TABLE passage_cursors;
DROP TABLE digests;

ALTER TABLE receipts ADD COLUMN news TEXT NOT NULL DEFAULT '';

-- A commit's message is no longer called up by its files.
DELETE FROM cues WHERE n IN (SELECT n FROM memories WHERE kind = 'fact' AND source = 'rule' AND cue_actions = '');

-- These were only kept to be counted.
DELETE FROM observations WHERE kind NOT IN ('failed', 'worked');

-- Which records each batch on the remote holds. The batches of format 2 stay listed, as read.
DROP TABLE sync_changes;
CREATE TEMP TABLE last_synced (id TEXT PRIMARY KEY, state BLOB); -- for the part that takes Go
INSERT INTO last_synced SELECT id, state FROM sync_states;
DROP TABLE sync_states;
DROP TABLE sync_copies;
CREATE TABLE sync_copies (batch INTEGER, record TEXT, skipped INTEGER, PRIMARY KEY (batch, record)) WITHOUT ROWID
