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

-- When a cue last called an entry up on this machine.
CREATE TABLE called_up (id TEXT PRIMARY KEY, at INTEGER NOT NULL) WITHOUT ROWID;

-- How far the keeper has read each transcript, and whether it may read on unasked. No keeper has read any yet.
DROP TABLE digests;
CREATE TABLE digests (
  path TEXT PRIMARY KEY,
  resume INTEGER NOT NULL DEFAULT 0,
  read INTEGER NOT NULL DEFAULT 0,
  mark INTEGER NOT NULL DEFAULT 0,
  partial INTEGER NOT NULL DEFAULT 0,
  schedule TEXT NOT NULL DEFAULT '',
  failures INTEGER NOT NULL DEFAULT 0
) WITHOUT ROWID;

ALTER TABLE receipts ADD COLUMN news TEXT NOT NULL DEFAULT '';

-- A commit's message is no longer called up by its files.
DELETE FROM cues WHERE n IN (SELECT n FROM memories WHERE kind = 'fact' AND source = 'rule' AND cue_actions = '');

-- These were only kept to be counted.
DELETE FROM observations WHERE kind NOT IN ('failed', 'worked')
