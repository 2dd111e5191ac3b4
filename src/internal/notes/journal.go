package notes

import (
	"crypto/rand"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/goccy/go-json"

	"carryover/src/internal/learn/rules"
	"carryover/src/internal/memory"
	"carryover/src/internal/queue"
	"carryover/src/internal/secret"
	"carryover/src/internal/vault"
	"carryover/src/internal/workspace"
)

// Journals reports whether sessions here are entered in the vault's journal.
func Journals(w *workspace.Workspace) bool {
	return w.Settings.Vault.Path != "" && w.Settings.Vault.Journal && w.Learns()
}

func notesFile(w *workspace.Workspace, session string) string {
	return filepath.Join(workspace.SessionsDir(w.Env.DataDir()), memory.NewID(session)+".notes")
}

// RecordNote adds a note to those that a session has written.
func RecordNote(w *workspace.Workspace, session, path string) error {
	if err := os.MkdirAll(workspace.SessionsDir(w.Env.DataDir()), 0o700); err != nil {
		return err
	}
	file, err := os.OpenFile(notesFile(w, session), os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	_, err = file.WriteString(secret.Redact(path) + "\n")
	return errors.Join(err, file.Close())
}

// Journal has the worker append the entry of a session that has just ended,
// after it has learned that session's last lines.
func Journal(w *workspace.Workspace, session string) error {
	if _, err := FindVault(w); err != nil || !Journals(w) {
		return nil //nolint:nilerr // a missing vault is silent
	}
	entry := vault.Entry{Key: memory.NewID(rand.Text()), At: w.Env.Now(), Project: w.Project.Name}
	written, _ := os.ReadFile(notesFile(w, session)) // most sessions write none
	for line := range strings.Lines(string(written)) {
		if path := strings.TrimSuffix(line, "\n"); !slices.Contains(entry.Notes, path) {
			entry.Notes = append(entry.Notes, path)
		}
	}
	job := w.Job(queue.JobJournal)
	job.Key, job.Session = entry.Key, session
	job.Detail, _ = json.Marshal(entry)
	if err := w.Later(job); err != nil {
		return err
	}
	return os.RemoveAll(notesFile(w, session))
}

func AppendJournal(w *workspace.Workspace, job queue.Job) error {
	var entry vault.Entry
	if err := json.Unmarshal(job.Detail, &entry); err != nil {
		return err
	}
	v, err := FindVault(w)
	if errors.Is(err, ErrNoVault) {
		return nil
	} else if err != nil {
		return err
	}
	// The entry is written with or without an account.
	if st, _ := w.Store(); st != nil {
		if summary, err := st.Get(rules.SummaryID(job.Session)); err == nil {
			entry.Session, entry.Account = job.Session, memory.Headline(summary.Text)
		}
	}
	return v.Append(entry)
}
