package notes

import (
	"fmt"
	"strings"

	"github.com/goccy/go-json"

	"carryover/src/internal/store/sqlite"
)

// File is what is recorded of a note's file.
type File struct {
	Row      int64
	Path     string
	Size     int64
	Modified int64 // Unix nanoseconds
	Hash     string
	Problem  string
	Summary  string
}

const fileColumns = "id, path, size, modified, hash, problem, summary"

func (f *File) fields() []any {
	return []any{&f.Row, &f.Path, &f.Size, &f.Modified, &f.Hash, &f.Problem, &f.Summary}
}

// Entry is a parsed note.
type Entry struct {
	File
	ID                  string
	Words               int
	Journal, Convention bool
	Terms               Terms
	// Outline holds the note's tags and links, and Inferred what a model found in it, both in the caller's encoding.
	Outline, Inferred string
}

func (s *Store) files(where string, args ...any) ([]File, error) {
	return sqlite.All(s.db, "SELECT "+fileColumns+" FROM files "+where, args, (*File).fields)
}

// Files lists every note.
func (s *Store) Files() ([]File, error) { return s.files("") }

// File returns the note with that id, or a zero File.
func (s *Store) File(id string) (f File, err error) {
	_, err = s.db.Get("SELECT "+fileColumns+" FROM files WHERE key = ?", []any{id}, f.fields()...)
	return f, err
}

// Conventions returns the first convention notes by path.
func (s *Store) Conventions(limit int) ([]File, error) {
	return s.files("WHERE convention ORDER BY path LIMIT ?", limit)
}

// Count is the number of notes.
func (s *Store) Count() (int, error) {
	return sqlite.Value[int](s.db, "SELECT count(*) FROM files")
}

func (s *Store) entries(where string, args ...any) ([]Entry, error) {
	const from = `, key, words, journal, terms, outline, coalesce(found, '')
		FROM files CROSS JOIN contents USING (id) LEFT JOIN inferences USING (hash) `
	return sqlite.All(s.db, "SELECT "+fileColumns+from+where, args, func(e *Entry) []any {
		return append(e.fields(), &e.ID, &e.Words, &e.Journal, &e.Terms, &e.Outline, &e.Inferred)
	})
}

// Entries reads every note.
func (s *Store) Entries() ([]Entry, error) { return s.entries("") }

// EntriesAt reads the notes with these rows, in no order.
func (s *Store) EntriesAt(rows ...int64) ([]Entry, error) {
	return s.entries("WHERE id IN (SELECT value FROM json_each(?))", sqlite.Array(rows))
}

// Put stores a note, in place of the one at its Row unless that is 0.
func (s *Store) Put(e Entry) error {
	s.db.Keep(s.Delete(e.Row))
	row, err := s.db.Insert("INSERT INTO files VALUES (nullif(?, 0), ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
		e.Row, e.ID, e.Path, e.Size, e.Modified, e.Hash, e.Problem, e.Summary, e.Words, e.Journal, e.Convention)
	if err != nil {
		return fmt.Errorf("store %s: %w", e.Path, err)
	}
	s.stage(staged{row: row, terms: e.Terms})
	return s.db.Run("INSERT INTO contents VALUES (?, ?, ?)", row, strings.Join(e.Terms[:], "\n"), e.Outline)
}

// Restamp records a new size and time for a note whose text is the same.
func (s *Store) Restamp(f File) error {
	return s.db.Run("UPDATE files SET size = ?, modified = ? WHERE id = ?", f.Size, f.Modified, f.Row)
}

// Delete removes the note at a row, if there is one.
func (s *Store) Delete(row int64) error {
	old := staged{row: row, gone: true}
	found, err := s.db.Get("DELETE FROM contents WHERE id = ? RETURNING terms", []any{row}, &old.terms)
	if !found {
		return err
	}
	s.stage(old)
	return s.db.Run("DELETE FROM files WHERE id = ?", row)
}

// Attachments lists the paths of the files that are not notes.
func (s *Store) Attachments() ([]string, error) {
	return sqlite.Column[string](s.db, "SELECT path FROM attachments")
}

// SetAttachments records the files that are not notes.
func (s *Store) SetAttachments(paths []string) error {
	list, _ := json.Marshal(append([]string{}, paths...)) // strings always encode
	s.db.Do("DELETE FROM attachments WHERE path NOT IN (SELECT value FROM json_each(?))", string(list))
	return s.db.Run("INSERT OR IGNORE INTO attachments SELECT value FROM json_each(?)", string(list))
}
