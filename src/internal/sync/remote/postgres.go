package remote

import (
	"errors"
	"fmt"
	"io/fs"
	"strconv"
)

// Postgres is a remote in one table, of which each role sees only its own rows.
// Every statement names the role as well, because row-level security does not hold for a superuser.
type Postgres struct {
	connection
	// empty says that there is no schema yet, and that none was to be made.
	empty bool
}

// OpenPostgres connects. With migrate it makes the schema, or brings it up to date.
func OpenPostgres(url string, migrate bool) (Remote, error) {
	conn, err := connect(url)
	if err != nil {
		return nil, fmt.Errorf("connect to PostgreSQL: %w", err)
	}
	p := &Postgres{connection: conn}
	if err := p.prepare(migrate); err != nil {
		return nil, errors.Join(fmt.Errorf("prepare the schema carryover: %w", err), p.Close())
	}
	return p, nil
}

// Spaces lists the role's spaces.
func (p *Postgres) Spaces() ([]string, error) {
	if p.empty {
		return nil, nil
	}
	return p.column("SELECT DISTINCT space FROM carryover.batches WHERE owner = current_user")
}

// List names the role's batches in a space.
func (p *Postgres) List(space string) ([]string, error) {
	if p.empty {
		return nil, nil
	}
	return p.column("SELECT name FROM carryover.batches WHERE owner = current_user AND space = $1", space)
}

const oneBatch = " FROM carryover.batches WHERE owner = current_user AND space = $1 AND name = $2"

// Get reads a row.
func (p *Postgres) Get(space, name string, limit int64) ([]byte, error) {
	contents, err := p.column(fmt.Sprintf("SELECT substring(content FROM 1 FOR %d)", limit)+oneBatch, space, name)
	if err != nil {
		return nil, err
	}
	if len(contents) == 0 {
		return nil, fs.ErrNotExist
	}
	return []byte(contents[0]), nil
}

// Put adds a row.
func (p *Postgres) Put(space, name string, content []byte) error {
	const insert = "INSERT INTO carryover.batches (space, name, content) VALUES ($1, $2, $3) ON CONFLICT DO NOTHING"
	_, err := p.column(insert, space, name, string(content))
	return err
}

// Delete removes a row.
func (p *Postgres) Delete(space, name string) error {
	_, err := p.column("DELETE"+oneBatch, space, name)
	return err
}

// Locate names a row.
func (p *Postgres) Locate(_, name string) string { return "the row of carryover.batches named " + name }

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
