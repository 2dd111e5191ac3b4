-- Every node: notes, tags, unresolved links and inferred concepts.
CREATE TABLE nodes (
    id        INTEGER PRIMARY KEY,
    key       TEXT NOT NULL UNIQUE,   -- the id that users see
    kind      TEXT NOT NULL,
    name      TEXT NOT NULL,          -- folded; what a link or a user calls it
    label     TEXT NOT NULL,
    path      TEXT NOT NULL,
    summary   TEXT NOT NULL,
    routine   INTEGER NOT NULL,       -- being next to it says nothing
    community INTEGER NOT NULL DEFAULT 0,
    degree    INTEGER NOT NULL DEFAULT 0
);
CREATE INDEX nodes_name ON nodes (name);
CREATE INDEX nodes_hubs ON nodes (kind, routine, degree DESC, label);

CREATE TABLE edges (
    source      INTEGER NOT NULL,
    target      INTEGER NOT NULL,
    relation    TEXT NOT NULL,
    inferred_by INTEGER NOT NULL,     -- the note in which a model saw it, or 0
    PRIMARY KEY (source, target, relation, inferred_by)
) WITHOUT ROWID;
CREATE INDEX edges_target ON edges (target);
CREATE INDEX edges_inferred ON edges (inferred_by) WHERE inferred_by > 0;

-- What every build reads of every note, apart from the bulk in contents.
CREATE TABLE files (
    id         INTEGER PRIMARY KEY,   -- that of its node
    path       TEXT NOT NULL,
    size       INTEGER NOT NULL,
    modified   INTEGER NOT NULL,
    hash       TEXT NOT NULL,
    problem    TEXT NOT NULL,
    lacks      TEXT NOT NULL,
    words      INTEGER NOT NULL,
    convention INTEGER NOT NULL
);
CREATE INDEX files_conventions ON files (path) WHERE convention;

CREATE TABLE contents (
    id    INTEGER PRIMARY KEY,
    terms TEXT NOT NULL,              -- one line for each tier
    refs  TEXT NOT NULL               -- tags and links as written, to resolve again
);

CREATE TABLE aliases (
    name TEXT NOT NULL,
    note INTEGER NOT NULL,
    PRIMARY KEY (note, name)
) WITHOUT ROWID;
CREATE INDEX aliases_name ON aliases (name);

CREATE TABLE attachments (
    name TEXT NOT NULL,
    path TEXT NOT NULL,
    PRIMARY KEY (name, path)
) WITHOUT ROWID;

-- A note has a row for each tier of its terms, and the tier leads the rowid.
-- A term's matches therefore come best first, and a search can stop early.
CREATE VIRTUAL TABLE note_terms USING fts5 (terms, content = '', columnsize = 0, detail = none, tokenize = ascii);
-- Each build merges the index, so a hook need not do a share of that work.
INSERT INTO note_terms (note_terms, rank) VALUES ('automerge', 0);
CREATE VIRTUAL TABLE note_vocabulary USING fts5vocab (note_terms, row);
-- How many notes hold each term that is too common to count during a search.
CREATE TABLE common_terms (term TEXT PRIMARY KEY, notes INTEGER NOT NULL) WITHOUT ROWID;

-- The names of the nodes that are not notes.
CREATE VIRTUAL TABLE label_terms USING fts5 (terms, content = '', contentless_delete = 1, detail = none, tokenize = ascii);

-- What a model found in the text with this hash. A forced build keeps it.
CREATE TABLE inferences (hash TEXT PRIMARY KEY, found TEXT NOT NULL) WITHOUT ROWID;

CREATE TABLE state (
    notes    INTEGER NOT NULL,
    verified INTEGER NOT NULL,        -- when every note was last read, in Unix seconds
    settled  INTEGER NOT NULL         -- communities and common terms are current
);
INSERT INTO state VALUES (0, 0, 0);
