package foreign

import (
	"errors"

	"github.com/goccy/go-json"
)

// Engram is the content of an engram database. Its JSON form is that of
// `engram export`.
type Engram struct {
	Sessions     []EngramSession `json:"sessions"`
	Observations []EngramEntry   `json:"observations"`
	Prompts      []EngramEntry   `json:"prompts"`
}

// EngramSession says where a session ran.
type EngramSession struct {
	ID        string `json:"id"`
	Project   string `json:"project"`
	Directory string `json:"directory"`
	StartedAt string `json:"started_at"`
	Summary   string `json:"summary"`
}

// EngramEntry is an observation or, with no type or title, a prompt.
type EngramEntry struct {
	ID        json.Number `json:"id"`
	Session   string      `json:"session_id"`
	Project   string      `json:"project"`
	Scope     string      `json:"scope"`
	Type      string      `json:"type"`
	Title     string      `json:"title"`
	Content   string      `json:"content"`
	CreatedAt string      `json:"created_at"`
	UpdatedAt string      `json:"updated_at"`
	DeletedAt string      `json:"deleted_at"`
}

// IsEngram reports whether engram wrote the database.
func (db *DB) IsEngram() bool {
	return db.has("sessions", "directory") && db.has("observations", "content")
}

// Engram reads all records, those marked as deleted included.
func (db *DB) Engram() (Engram, error) {
	var (
		all Engram
		s   EngramSession
		e   EngramEntry
	)
	entry := []field{
		{"id", (*string)(&e.ID)}, {"session_id", &e.Session}, {"project", &e.Project}, {"scope", &e.Scope}, {"type", &e.Type},
		{"title", &e.Title}, {"content", &e.Content}, {"created_at", &e.CreatedAt}, {"updated_at", &e.UpdatedAt},
		{"deleted_at", &e.DeletedAt},
	}
	err := errors.Join(
		collect(db, "sessions", &all.Sessions, &s, []field{
			{"id", &s.ID}, {"project", &s.Project}, {"directory", &s.Directory}, {"started_at", &s.StartedAt}, {"summary", &s.Summary},
		}),
		collect(db, "observations", &all.Observations, &e, entry),
		collect(db, "user_prompts", &all.Prompts, &e, entry))
	return all, err
}
