package remote

import (
	"errors"
	"fmt"
	"strconv"
)

var errNewerSchema = errors.New("it was made by a newer carryover: update carryover on this machine")

// migrations bring the schema from one version to the next. A released one is never edited.
var migrations = [...]string{
	`CREATE SCHEMA IF NOT EXISTS carryover;
	CREATE TABLE carryover.migrations (version integer PRIMARY KEY);
	CREATE TABLE carryover.batches (
		owner name NOT NULL DEFAULT current_user,
		space text COLLATE "C" NOT NULL,
		name text COLLATE "C" NOT NULL,
		content bytea NOT NULL,
		PRIMARY KEY (owner, space, name)
	);
	ALTER TABLE carryover.batches ALTER content SET STORAGE EXTERNAL; -- it is compressed already
	ALTER TABLE carryover.batches ENABLE ROW LEVEL SECURITY, FORCE ROW LEVEL SECURITY;
	CREATE POLICY own_rows ON carryover.batches USING (owner = current_user);
	GRANT USAGE ON SCHEMA carryover TO PUBLIC;
	GRANT SELECT ON carryover.migrations TO PUBLIC;
	GRANT SELECT, INSERT, DELETE ON carryover.batches TO PUBLIC`,
}

func (p *Postgres) schemaVersion() (int, error) {
	tables, err := p.column("SELECT tablename::text FROM pg_tables WHERE schemaname = 'carryover' AND tablename = 'migrations'")
	if err != nil || len(tables) == 0 {
		return 0, err
	}
	newest, err := p.column("SELECT max(version)::text FROM carryover.migrations")
	if err != nil {
		return 0, err
	}
	version, err := strconv.Atoi(newest[0])
	if version > len(migrations) {
		return 0, errNewerSchema
	}
	return version, err
}

func (p *Postgres) prepare(migrate bool) error {
	version, err := p.schemaVersion()
	if err != nil || version == len(migrations) {
		return err
	}
	if !migrate {
		p.empty = version == 0
		return nil
	}
	// Of the machines that start at once, one migrates and the others find it done.
	if err := p.script("BEGIN ISOLATION LEVEL READ COMMITTED; SELECT pg_advisory_xact_lock(hashtext('carryover'))"); err != nil {
		return err
	}
	version, err = p.schemaVersion()
	if err != nil {
		return err
	}
	for ; version < len(migrations); version++ {
		err := p.script(fmt.Sprintf("%s;\nINSERT INTO carryover.migrations VALUES (%d)", migrations[version], version+1))
		if err != nil {
			return fmt.Errorf("migration %d: %w", version+1, err)
		}
	}
	return p.script("COMMIT")
}
