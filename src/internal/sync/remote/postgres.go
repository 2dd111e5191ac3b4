package remote

import (
	"errors"
	"fmt"
	"io/fs"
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
