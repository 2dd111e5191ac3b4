package notes

import (
	"database/sql"
	"fmt"
	"strings"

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
}

// Shape is what lint needs to know of a note.
type Shape struct {
	Lacks string
	Words int
}

// Entry is a parsed note, ready to store.
type Entry struct {
	File
	Shape
	Node       Node
	Name       string
	Aliases    []string
	Convention bool
	Terms      Terms
	// Refs holds the note's tags and links in the caller's encoding.
	Refs string
}

func (s *Store) files(where string, args ...any) ([]File, error) {
	return sqlite.All(s.db, "SELECT id, path, size, modified, hash, problem FROM files "+where, args,
		func(f *File) []any { return []any{&f.Row, &f.Path, &f.Size, &f.Modified, &f.Hash, &f.Problem} })
}

// Files lists every note.
func (s *Store) Files() ([]File, error) { return s.files("") }

// File returns the note whose node has that id, or a zero File.
func (s *Store) File(id string) (File, error) {
	found, err := s.files("WHERE id = (SELECT id FROM nodes WHERE key = ?)", id)
	if len(found) == 0 {
		return File{}, err
	}
	return found[0], err
}

// Put stores a note, as a new one if its Row is 0, and returns its row.
func (s *Store) Put(e Entry) (int64, error) {
	row, err := s.putNode(e)
	if err != nil {
		return 0, fmt.Errorf("store the node of %s: %w", e.Path, err)
	}
	err = s.db.Run("REPLACE INTO files VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
		row, e.Path, e.Size, e.Modified, e.Hash, e.Problem, e.Lacks, e.Words, e.Convention)
	if err == nil {
		err = s.db.Run("REPLACE INTO contents VALUES (?, ?, ?)", row, strings.Join(e.Terms[:], "\n"), e.Refs)
	}
	for _, alias := range e.Aliases {
		if err == nil {
			err = s.db.Run("INSERT OR IGNORE INTO aliases VALUES (?, ?)", alias, row)
		}
	}
	if err != nil {
		return 0, fmt.Errorf("store the contents of %s: %w", e.Path, err)
	}
	return row, s.stage(staged{row: row, terms: e.Terms})
}

func (s *Store) putNode(e Entry) (row int64, err error) {
	if e.Row == 0 {
		return s.insertNode(e.Node, e.Name)
	}
	if err := s.dropContents(e.Row); err != nil {
		return 0, err
	}
	return e.Row, s.db.Run("UPDATE nodes SET summary = ? WHERE id = ?", e.Node.Summary, e.Row)
}

// Restamp records a new size and time for a note whose text is the same.
func (s *Store) Restamp(f File) error {
	return s.db.Run("UPDATE files SET size = ?, modified = ? WHERE id = ?", f.Size, f.Modified, f.Row)
}

// Delete removes a note, and returns the nodes whose edges that changed.
func (s *Store) Delete(row int64) ([]int64, error) {
	if err := s.dropContents(row); err != nil {
		return nil, err
	}
	for _, table := range []string{"files", "contents"} {
		if err := s.db.Run("DELETE FROM "+table+" WHERE id = ?", row); err != nil {
			return nil, err
		}
	}
	return s.deleteNode(row)
}

func (s *Store) dropContents(row int64) error {
	var terms string
	if _, err := s.db.Get("SELECT terms FROM contents WHERE id = ?", []any{row}, &terms); err != nil {
		return err
	}
	if err := s.stage(staged{row: row, terms: splitTerms(terms), gone: true}); err != nil {
		return err
	}
	return s.db.Run("DELETE FROM aliases WHERE note = ?", row)
}

// Origin is all that a note's edges are made from.
type Origin struct{ Path, Refs, Inferred string }

// Origin reads what was stored with a note. Its Path is empty if it is gone.
func (s *Store) Origin(row int64) (o Origin, err error) {
	_, err = s.db.Get(`SELECT path, refs, coalesce(found, '') FROM files JOIN contents USING (id)
		LEFT JOIN inferences USING (hash) WHERE id = ?`, []any{row}, &o.Path, &o.Refs, &o.Inferred)
	return o, err
}

// EachNote calls fn for every note outside the journal, by path.
func (s *Store) EachNote(fn func(File, Shape, Terms)) error {
	return s.db.Each(`SELECT id, files.path, hash, problem, lacks, words, terms FROM files JOIN contents USING (id)
		JOIN nodes USING (id) WHERE kind = 'note' ORDER BY files.path`, nil, func(rows *sql.Rows) error {
		var f File
		var shape Shape
		var terms string
		err := rows.Scan(&f.Row, &f.Path, &f.Hash, &f.Problem, &shape.Lacks, &shape.Words, &terms)
		if err == nil {
			fn(f, shape, splitTerms(terms))
		}
		return err
	})
}

// Namesakes maps the path of each file of that name to its row, which for an
// attachment is 0.
func (s *Store) Namesakes(name string) (map[string]int64, error) {
	found := map[string]int64{}
	return found, s.db.Each(`SELECT path, id FROM nodes WHERE name = ?1 AND path != ''
		UNION ALL SELECT path, 0 FROM attachments WHERE name = ?1`, []any{name}, func(rows *sql.Rows) error {
		var path string
		var row int64
		err := rows.Scan(&path, &row)
		found[path] = row
		return err
	})
}

// Attachments lists the paths of the files that are not notes.
func (s *Store) Attachments() ([]string, error) {
	return sqlite.Column[string](s.db, "SELECT path FROM attachments")
}

// AddAttachment records a file that links may point to.
func (s *Store) AddAttachment(name, path string) error {
	return s.db.Run("INSERT INTO attachments VALUES (?, ?)", name, path)
}

// RemoveAttachment forgets such a file.
func (s *Store) RemoveAttachment(name, path string) error {
	return s.db.Run("DELETE FROM attachments WHERE name = ? AND path = ?", name, path)
}
