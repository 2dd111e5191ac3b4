// Package remote keeps batches where other machines can reach them: in a folder, or in PostgreSQL.
package remote

import "strings"

// Remote holds batches, in a space for each project. A batch is written once and never changed.
type Remote interface {
	// Spaces lists the spaces that may hold batches.
	Spaces() ([]string, error)
	// List names the batches of a space, in no order.
	List(space string) ([]string, error)
	// Get reads a batch, or the first limit bytes of it. It fails with fs.ErrNotExist if the batch has gone.
	Get(space, name string, limit int64) ([]byte, error)
	// Put stores all of a batch durably, or none of it.
	Put(space, name string, content []byte) error
	// Delete removes a batch, if it is there.
	Delete(space, name string) error
	// Locate says where a batch is, for a user who has to deal with it.
	Locate(space, name string) string
	Close() error
}

// IsPostgres reports whether a URL is one of PostgreSQL's.
func IsPostgres(url string) bool {
	scheme, _, _ := strings.Cut(strings.ToLower(url), "://")
	return scheme == "postgres" || scheme == "postgresql"
}
