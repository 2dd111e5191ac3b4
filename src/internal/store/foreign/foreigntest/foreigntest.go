// Package foreigntest writes small databases in other tools' schemas, for tests.
package foreigntest

import (
	"database/sql"
	"path/filepath"
	"testing"

	_ "carryover/src/internal/store/sqlite" // the driver
)

// The schemas, reduced to the columns that matter, each with a few rows. In
// them :shop is the folder of the project "shop".
const (
	ClaudeMem = `
CREATE TABLE sdk_sessions (id INTEGER PRIMARY KEY, content_session_id, memory_session_id, project);
CREATE TABLE observations (id INTEGER PRIMARY KEY, memory_session_id, project, merged_into_project, text, type, title,
	subtitle, narrative, facts, files_read, files_modified, created_at, created_at_epoch, sync_rev);
CREATE TABLE session_summaries (id INTEGER PRIMARY KEY, memory_session_id, project, request, investigated, learned,
	completed, next_steps, notes, files_edited, created_at, created_at_epoch);
CREATE TABLE user_prompts (id INTEGER PRIMARY KEY, content_session_id, prompt_text, created_at, created_at_epoch);
INSERT INTO sdk_sessions VALUES (1, 'session-1', 'observer-1', 'shop');
INSERT INTO observations (memory_session_id, project, type, title, narrative, facts, files_modified, created_at) VALUES
	('observer-1', 'shop', 'decision', 'Keep prices in cents', 'Floats lost a cent.', '["Rounding is half even"]',
		json_array(:shop || '/price.go'), '2026-01-05T10:00:00.000Z'),
	('observer-1', 'shop/hotfix', 'bugfix', 'Retry the webhook', NULL, '[]', NULL, '2026-01-06T10:00:00.000Z'),
	('observer-2', 'blog', 'discovery', 'Feeds are cached for an hour', NULL, NULL, 'feed.go', '2026-01-07T10:00:00.000Z'),
	('observer-1', 'shop', 'sensitive', 'The takeover is in May', NULL, NULL, NULL, '2026-01-08T10:00:00.000Z'),
	('observer-1', 'shop', 'change', NULL, NULL, '[]', NULL, '2026-01-08T11:00:00.000Z');
INSERT INTO session_summaries (memory_session_id, project, request, completed, created_at)
	VALUES ('observer-1', 'shop', 'Fix the totals', 'Moved to cents', '2026-01-05T11:00:00.000Z');
INSERT INTO user_prompts (content_session_id, prompt_text, created_at) VALUES
	('session-1', 'Why are the totals off by one cent?', '2026-01-05T09:00:00.000Z'), ('session-1', 'ok', '2026-01-05T09:30:00.000Z')`

	// ClaudeMem4 has the old names of the session columns, and version 3's tables.
	ClaudeMem4 = `
CREATE TABLE sdk_sessions (id INTEGER PRIMARY KEY, claude_session_id, sdk_session_id, project);
CREATE TABLE observations (id INTEGER PRIMARY KEY, sdk_session_id, project, text, type, created_at, created_at_epoch);
CREATE TABLE memories (id INTEGER PRIMARY KEY, session_id, text, project, created_at, created_at_epoch);
CREATE TABLE overviews (id INTEGER PRIMARY KEY, session_id, content, project, created_at, created_at_epoch);
INSERT INTO sdk_sessions VALUES (1, 'session-1', 'observer-1', 'shop');
INSERT INTO observations VALUES (1, 'observer-1', 'shop', 'Added the basket', 'feature', '', 1760000000000);
INSERT INTO memories VALUES (1, 'session-0', 'Stock lives in Redis', 'shop', '2025-09-10T08:00:00Z', 0);
INSERT INTO overviews VALUES (1, 'session-0', 'Set up the stock service', 'shop', '2025-09-10T09:00:00Z', 0)`

	Engram = `
CREATE TABLE sessions (id TEXT PRIMARY KEY, project, directory, started_at, summary);
CREATE TABLE observations (id INTEGER PRIMARY KEY, session_id, type, title, content, project, scope, created_at, updated_at, deleted_at);
CREATE TABLE user_prompts (id INTEGER PRIMARY KEY, session_id, content, project, created_at);
INSERT INTO sessions VALUES ('s1', 'shop', :shop, '2026-02-01 08:00:00', NULL);
INSERT INTO observations VALUES
	(1, 's1', 'architecture', 'One queue', 'Orders go through one queue.', NULL, 'project', '2026-02-01 08:10:00', '', NULL),
	(2, 's1', 'preference', 'Tabs', 'Indent with tabs.', 'shop', 'personal', '2026-02-01 08:20:00', '', NULL),
	(3, 's1', 'decision', 'Two queues', 'Withdrawn.', 'shop', 'project', '2026-02-01 08:30:00', '', '2026-02-02 08:00:00')`

	// EngramFirst is from before scopes and soft deletion.
	EngramFirst = `
CREATE TABLE sessions (id TEXT PRIMARY KEY, project, directory, started_at, summary);
CREATE TABLE observations (id INTEGER PRIMARY KEY, session_id, type, title, content, project, created_at);
INSERT INTO sessions VALUES ('s1', 'shop', :shop, '2026-02-01 08:00:00', 'Built the queue');
INSERT INTO observations VALUES (1, 's1', 'bugfix', 'Lost orders', 'Acknowledge after the write.', 'shop', '2026-02-01 08:10:00')`
)

// Write runs script in a new database and returns its path. The connection
// stays open as a running tool's would, so all rows are still in the log.
func Write(t testing.TB, script, shop string) (string, *sql.DB) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "peer.db")
	db, err := sql.Open("sqlite3", path+"?_journal=WAL&_sync=OFF")
	if err == nil {
		t.Cleanup(func() { _ = db.Close() })
		_, err = db.Exec(script, sql.Named("shop", shop))
	}
	if err != nil {
		t.Fatal(err)
	}
	return path, db
}
