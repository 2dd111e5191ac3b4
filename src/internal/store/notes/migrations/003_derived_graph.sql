-- The graph is worked out from the notes as a whole. What models made of them is kept, and the rest is read again.
DROP TABLE nodes;
DROP TABLE edges;
DROP TABLE files;
DROP TABLE contents;
DROP TABLE aliases;
DROP TABLE attachments;
DROP TABLE label_terms;
DROP TABLE state;
DELETE FROM common_terms;
INSERT INTO note_terms (note_terms) VALUES ('delete-all');

-- What every build reads of every note, apart from the bulk in contents.
CREATE TABLE files (
    id         INTEGER PRIMARY KEY,
    key        TEXT NOT NULL UNIQUE,  -- the id that users see
    path       TEXT NOT NULL,
    size       INTEGER NOT NULL,
    modified   INTEGER NOT NULL,
    hash       TEXT NOT NULL,
    problem    TEXT NOT NULL,
    summary    TEXT NOT NULL,
    words      INTEGER NOT NULL,
    journal    INTEGER NOT NULL,
    convention INTEGER NOT NULL
);
CREATE INDEX files_conventions ON files (path) WHERE convention;

CREATE TABLE contents (
    id      INTEGER PRIMARY KEY,      -- that of its file
    terms   TEXT NOT NULL,            -- one line for each tier
    outline TEXT NOT NULL             -- tags, links and aliases as written
);

CREATE TABLE attachments (path TEXT PRIMARY KEY) WITHOUT ROWID;

-- The last build's graph. It holds while settled has a row, which a hook can delete far sooner than the graph.
CREATE TABLE graph (id INTEGER PRIMARY KEY, encoded BLOB NOT NULL);
CREATE TABLE settled (id INTEGER PRIMARY KEY);
CREATE TRIGGER file_added AFTER INSERT ON files BEGIN DELETE FROM settled; END;
CREATE TRIGGER file_removed AFTER DELETE ON files BEGIN DELETE FROM settled; END;
CREATE TRIGGER attachment_added AFTER INSERT ON attachments BEGIN DELETE FROM settled; END;
CREATE TRIGGER attachment_removed AFTER DELETE ON attachments BEGIN DELETE FROM settled; END;
CREATE TRIGGER inference_added AFTER INSERT ON inferences BEGIN DELETE FROM settled; END;
