//go:build !sqlite_fts5

package sqlite

// Without the tag SQLite has no full-text search, and every database would
// fail to open. The undefined name makes the compiler say so.
var _ = carryover_needs_FTS5__build_with_tags_sqlite_fts5__or_run_make
