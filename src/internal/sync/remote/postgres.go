package remote

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"strings"
	"time"

	"github.com/lib/pq"
)

// Postgres is a remote in one table, of which each role sees only its own rows.
// Every statement names the role as well, because row-level security does not hold for a superuser.
type Postgres struct {
	db *sql.DB
	// empty says that there is no schema yet, and that none was to be made.
	empty bool
}

// crowdedWait is how long to go on trying while the server has no connection to spare.
const crowdedWait = 2 * time.Minute

// OpenPostgres connects, with what the URL leaves out taken from PostgreSQL's variables and files.
// With migrate it makes the schema, or brings it up to date.
func OpenPostgres(url string, migrate bool) (Remote, error) {
	scheme, rest, _ := strings.Cut(url, "://")
	settings, err := pq.NewConfig(strings.ToLower(scheme) + "://" + rest)
	if err != nil { // it may quote the password
		return nil, errors.New("sync.url or a PG variable cannot be read: write postgres://USER@HOST:PORT/DATABASE, " +
			"and put the password in ~/.pgpass or PGPASSWORD")
	}
	if settings.SSLMode == "" {
		settings.SSLMode = pq.SSLModePrefer // as psql does
	}
	connector, err := pq.NewConnectorConfig(settings)
	if err != nil {
		return nil, fmt.Errorf("set up the connection: %w", err)
	}
	connector.Dialer(impatientDialer{})
	p := &Postgres{db: sql.OpenDB(connector)}
	p.db.SetMaxOpenConns(1)
	if err := p.connect(); err != nil {
		return nil, errors.Join(fmt.Errorf("connect to PostgreSQL: %w", withAdvice(err)), p.Close())
	}
	if err := p.prepare(migrate); err != nil {
		return nil, errors.Join(fmt.Errorf("prepare the schema carryover: %w", withAdvice(err)), p.Close())
	}
	return p, nil
}

func (p *Postgres) connect() error {
	deadline := time.Now().Add(crowdedWait)
	for pause := 100 * time.Millisecond; ; pause = min(2*pause, 4*time.Second) {
		err := p.db.PingContext(context.Background())
		if code(err) != tooManyConnections || time.Now().After(deadline) {
			return err
		}
		time.Sleep(pause + rand.N(pause))
	}
}

// PostgreSQL's codes for errors.
const (
	tooManyConnections = "53300"
	unknownRole        = "28000"
	wrongPassword      = "28P01"
	unknownDatabase    = "3D000"
	notAllowed         = "42501"
)

func code(err error) string {
	failure, ok := errors.AsType[*pq.Error](err)
	if !ok {
		return ""
	}
	return string(failure.Code)
}

func withAdvice(err error) error {
	switch {
	case err == nil, errors.Is(err, errNewerSchema):
		return err
	case code(err) == unknownRole, code(err) == wrongPassword:
		return fmt.Errorf("%w. Check the role in sync.url, and give its password in ~/.pgpass or PGPASSWORD", err)
	case code(err) == unknownDatabase:
		return fmt.Errorf("%w. Make it with createdb, or correct sync.url", err)
	case code(err) == notAllowed:
		return fmt.Errorf("%w. Have the database's owner run `carryover sync` once, which makes the schema for every role", err)
	case code(err) == "":
		return fmt.Errorf("%w. Check the network, that the server is running, and sync.url", err)
	}
	return err
}

// Spaces lists the role's spaces.
func (p *Postgres) Spaces() ([]string, error) {
	return p.column("SELECT DISTINCT space FROM carryover.batches WHERE owner = current_user")
}

// List names the role's batches in a space.
func (p *Postgres) List(space string) ([]string, error) {
	return p.column("SELECT name FROM carryover.batches WHERE owner = current_user AND space = $1", space)
}

func (p *Postgres) column(query string, args ...any) ([]string, error) {
	if p.empty {
		return nil, nil
	}
	var values []string
	err := p.db.QueryRow("SELECT ARRAY("+query+")", args...).Scan(pq.Array(&values))
	return values, withAdvice(err)
}

const oneBatch = " FROM carryover.batches WHERE owner = current_user AND space = $1 AND name = $2"

// Get reads a row.
func (p *Postgres) Get(space, name string, limit int64) ([]byte, error) {
	var content []byte
	err := p.db.QueryRow("SELECT substring(content FROM 1 FOR $3)"+oneBatch, space, name, limit).Scan(&content)
	if errors.Is(err, sql.ErrNoRows) {
		return nil, fs.ErrNotExist
	}
	return content, withAdvice(err)
}

// Put adds a row.
func (p *Postgres) Put(space, name string, content []byte) error {
	_, err := p.db.Exec("INSERT INTO carryover.batches (space, name, content) VALUES ($1, $2, $3) ON CONFLICT DO NOTHING",
		space, name, content)
	return withAdvice(err)
}

// Delete removes a row.
func (p *Postgres) Delete(space, name string) error {
	_, err := p.db.Exec("DELETE"+oneBatch, space, name)
	return withAdvice(err)
}

// Locate names a row.
func (p *Postgres) Locate(_, name string) string { return "the row of carryover.batches named " + name }

// Close ends the connection.
func (p *Postgres) Close() error { return p.db.Close() }
