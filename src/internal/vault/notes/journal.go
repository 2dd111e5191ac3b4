package notes

import (
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/goccy/go-json"

	"carryover/src/internal/memory"
	"carryover/src/internal/project/config"
	"carryover/src/internal/project/workspace"
	"carryover/src/internal/secret"
	"carryover/src/internal/session"
	"carryover/src/internal/vault"
	"carryover/src/internal/worker/queue"
)

// Journals reports whether sessions here are entered in the vault's journal.
func Journals(w *workspace.Workspace) bool {
	return w.Settings.Vault.Path != "" && w.Settings.Vault.Journal && w.Learns()
}

func notesFile(env config.Env, session string) string {
	return filepath.Join(workspace.SessionsDir(env.DataDir()), memory.NewID(session)+".notes")
}

// RecordNote adds a note to those that a session has written.
func RecordNote(env config.Env, session, path string) error {
	if err := os.MkdirAll(workspace.SessionsDir(env.DataDir()), 0o700); err != nil {
		return fmt.Errorf("make the folder of sessions: %w", err)
	}
	file, err := os.OpenFile(notesFile(env, session), os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	if err != nil {
		return fmt.Errorf("open the session's list of notes: %w", err)
	}
	_, err = file.WriteString(secret.Redact(path) + "\n")
	return errors.Join(err, file.Close())
}

// Journal has the worker append the entry of a session that has just ended,
// after it has learned that session's last lines.
func Journal(w *workspace.Workspace, session string) error {
	_, err := FindVault(w)
	if err != nil || !Journals(w) {
		return nil //nolint:nilerr // a missing vault is silent
	}
	written, _ := os.ReadFile(notesFile(w.Env, session)) // most sessions write none
	paths := strings.FieldsFunc(string(written), func(r rune) bool { return r == '\n' })
	entry := vault.Entry{Key: memory.NewID(rand.Text()), At: w.Env.Now(), Project: w.Project.Name, Notes: paths}
	job := w.Job(queue.JobJournal)
	job.Key = entry.Key
	job.Session = session
	job.Detail, _ = json.Marshal(entry) // it holds nothing that JSON cannot
	if err := w.Later(job); err != nil {
		return fmt.Errorf("queue the journal's entry: %w", err)
	}
	return os.RemoveAll(notesFile(w.Env, session))
}

// AppendJournal is the worker's half of Journal. A session that did nothing,
// or nothing since it last ended, gets no entry.
func AppendJournal(w *workspace.Workspace, job queue.Job) error {
	var entry vault.Entry
	if err := json.Unmarshal(job.Detail, &entry); err != nil {
		return fmt.Errorf("read the queued entry: %w", err)
	}
	v, err := FindVault(w)
	if errors.Is(err, ErrNoVault) {
		return nil
	}
	if err != nil {
		return err
	}
	summary, found := summaryOf(w, job.Session)
	if found {
		entry.Session = job.Session
		entry.Account = summary.Account().Headline()
		entry.Key = fmt.Sprint(job.Session, summary.LastSeen.Unix(), entry.Account)
	}
	if len(entry.Notes) == 0 && (entry.Account == "" || v.HasEntry(entry.Key)) {
		return nil
	}
	return v.Append(entry)
}

// summaryOf gives up on any trouble, since the notes of a session are worth an entry without it.
func summaryOf(w *workspace.Workspace, sessionID string) (summary memory.Memory, found bool) {
	st, _ := w.Store()
	if st == nil {
		return summary, false
	}
	row, err := st.Get(session.SummaryID(sessionID))
	return row.Memory, err == nil
}
