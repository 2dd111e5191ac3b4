package remote

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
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

// querier is a connection or a transaction.
type querier interface {
	QueryRow(query string, args ...any) *sql.Row
}

func schemaVersion(q querier) (version int, err error) {
	var made bool
	err = q.QueryRow("SELECT EXISTS (SELECT FROM pg_tables WHERE schemaname = 'carryover' AND tablename = 'migrations')").Scan(&made)
	if err != nil || !made {
		return 0, err
	}
	err = q.QueryRow("SELECT max(version) FROM carryover.migrations").Scan(&version)
	if version > len(migrations) {
		return 0, errNewerSchema
	}
	return version, err
}

func (p *Postgres) prepare(migrate bool) error {
	version, err := schemaVersion(p.db)
	if err != nil || version == len(migrations) {
		return err
	}
	if !migrate {
		p.empty = version == 0
		return nil
	}
	tx, err := p.db.BeginTx(context.Background(), &sql.TxOptions{Isolation: sql.LevelReadCommitted})
	if err != nil {
		return err
	}
	defer tx.Rollback() //nolint:errcheck // it fails after a commit
	// Of the machines that start at once, one migrates and the others find it done.
	if _, err := tx.Exec("SELECT pg_advisory_xact_lock(hashtext('carryover'))"); err != nil {
		return err
	}
	version, err = schemaVersion(tx)
	if err != nil {
		return err
	}
	for ; version < len(migrations); version++ {
		_, err := tx.Exec(fmt.Sprintf("%s;\nINSERT INTO carryover.migrations VALUES (%d)", migrations[version], version+1))
		if err != nil {
			return fmt.Errorf("migration %d: %w", version+1, err)
		}
	}
	return tx.Commit()
}
