// Package team reads and writes the memories that a repository shares: one
// small Markdown file each, to be reviewed and merged like code.
package team

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
	"time"

	"github.com/goccy/go-yaml"

	"carryover/src/internal/exchange"
	"carryover/src/internal/memory"
	"carryover/src/internal/textfile"
	"carryover/src/internal/words"
)

// Dir is where shared memories live in a repository.
const Dir = ".carryover/memory"

// Limits on what a repository can make a session start read.
const (
	MaxFiles     = 1000
	MaxFileBytes = 64 << 10
)

// frontmatter is all that is shared beside the text. Sessions, quotes and
// whether a command passed stay on the author's machine.
type frontmatter struct {
	ID      string   `yaml:"id,omitempty"`
	Kind    string   `yaml:"kind"`
	Status  string   `yaml:"status,omitempty"`
	Created string   `yaml:"created_at,omitempty"`
	Files   []string `yaml:"files,omitempty"`
}

// Listing is the state of a repository's shared folder.
type Listing struct {
	root  string
	files []fs.FileInfo
	// Signature changes when a file is added, edited or deleted; it is empty without files.
	Signature string
}

// folder returns the shared folder's path, unless a part of it is a link,
// which a repository could aim at anything on this machine.
func folder(root string) (string, error) {
	for _, dir := range []string{path.Dir(Dir), Dir} {
		if info, err := os.Lstat(filepath.Join(root, dir)); err == nil && !info.IsDir() {
			return "", fmt.Errorf("%s is a link or a file; make it a plain folder", filepath.Join(root, dir))
		}
	}
	return filepath.Join(root, Dir), nil
}

// List looks at the shared folder without reading its files.
func List(root string) (Listing, error) {
	l := Listing{root: root}
	dir, err := folder(root)
	if err != nil {
		return l, err
	}
	entries, err := os.ReadDir(dir)
	if errors.Is(err, fs.ErrNotExist) {
		return l, nil
	}
	var state []byte
	for _, e := range entries {
		name := strings.ToLower(e.Name())
		if filepath.Ext(name) != ".md" && !e.IsDir() || name == "readme.md" || name[0] == '.' {
			continue
		}
		if len(l.files) == MaxFiles {
			err = fmt.Errorf("%s has more than %d files; the rest are not read", dir, MaxFiles)
			break
		}
		if info, err := e.Info(); err == nil {
			l.files = append(l.files, info)
			state = fmt.Appendln(state, e.Name(), info.Size(), info.ModTime().UnixNano())
		}
	}
	if len(state) > 0 {
		l.Signature = memory.NewID(string(state))
	}
	return l, err
}

// Shared is a memory from the repository, and the id that its author has it under.
type Shared struct {
	memory.Memory
	AuthorID string
}

// Version differs between files that say different things.
func (s Shared) Version() string {
	return memory.NewID(append([]string{string(s.Kind), string(s.Status), s.Text}, s.Files...)...)
}

// Read parses the listed files. Each that cannot be used is named in problems.
func (l Listing) Read() (shared []Shared, problems []error) {
	for _, info := range l.files {
		name := path.Join(Dir, info.Name())
		s, err := Shared{}, errors.New("it is not a plain file, and links are not followed")
		if info.Mode().IsRegular() {
			s, err = read(filepath.Join(l.root, name), info.ModTime())
		} else if info.IsDir() {
			err = fmt.Errorf("it is a folder; move its files up into %s", Dir)
		}
		if err != nil {
			problems = append(problems, fmt.Errorf("%s: %w", name, err))
			continue
		}
		// The id comes from the file's name, so a repository cannot pose as a local memory.
		s.ID, s.SharedFile, s.Source = memory.NewID("shared", name), name, memory.ByImport
		shared = append(shared, s)
	}
	return shared, problems
}

func read(file string, modified time.Time) (Shared, error) {
	text, err := textfile.Read(file, MaxFileBytes)
	if err != nil {
		return Shared{}, err
	}
	head, body, found := textfile.Frontmatter(strings.TrimSpace(text))
	if !found {
		return Shared{}, errors.New("it has no frontmatter; start it with ---, kind: decision, ---")
	}
	var raw map[string]any
	if err := yaml.Unmarshal([]byte(head), &raw); err != nil {
		return Shared{}, yamlError(err)
	}
	folded := make(map[string]any, len(raw))
	for key, value := range raw {
		folded[strings.ToLower(strings.TrimSpace(key))] = value
	}
	if one, ok := folded["files"].(string); ok {
		folded["files"] = []string{one}
	}
	var f frontmatter
	if again, err := yaml.Marshal(folded); err != nil {
		return Shared{}, yamlError(err)
	} else if err := yaml.Unmarshal(again, &f); err != nil {
		return Shared{}, yamlError(err)
	}
	s := Shared{AuthorID: f.ID, Memory: memory.Memory{Text: strings.TrimSpace(body), Files: local(f.Files)}}
	var errs [3]error
	s.Kind, errs[0] = memory.ParseKind(f.Kind)
	s.Status, errs[1] = memory.ParseStatus(cmp.Or(f.Status, string(memory.Active)))
	s.CreatedAt, errs[2] = exchange.ParseTime(f.Created, modified.UTC())
	return s, cmp.Or(cmp.Or(errs[:]...), Shareable(s.Kind))
}

func yamlError(err error) error {
	if syntax, ok := errors.AsType[yaml.Error](err); ok {
		err = errors.New(syntax.GetMessage())
	}
	return fmt.Errorf("its frontmatter is not valid: %w; write each line as `name: value`, with one plain space and no tab", err)
}

// local keeps the paths that stay inside the repository.
func local(files []string) (kept []string) {
	for _, file := range files {
		if filepath.IsLocal(file) {
			kept = append(kept, path.Clean(filepath.ToSlash(file)))
		}
	}
	return kept
}

// Shareable says why a kind of memory cannot be shared, or nil.
func Shareable(kind memory.Kind) error {
	if kind.History() || kind == memory.Note {
		return fmt.Errorf("the kind %s is not shared, since it is one person's own record; put its lesson in a decision or fact", kind)
	}
	return nil
}

// Write writes a memory's file, over the one that it had, and returns it as it will be read.
func Write(root string, m memory.Memory) (Shared, error) {
	dir, err := folder(root)
	if err == nil {
		err = Shareable(m.Kind)
	}
	if err != nil {
		return Shared{}, err
	}
	head, err := yaml.Marshal(frontmatter{ID: m.ID, Kind: string(m.Kind), Created: m.CreatedAt.UTC().Format(time.RFC3339), Files: local(m.Files)})
	if err != nil {
		return Shared{}, err
	}
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return Shared{}, err
	}
	name := fileName(root, m)
	if info, err := os.Lstat(filepath.Join(dir, name)); err == nil && !info.Mode().IsRegular() {
		return Shared{}, fmt.Errorf("%s is not a plain file; remove it first", filepath.Join(dir, name))
	}
	if err := textfile.Write(filepath.Join(dir, name), fmt.Appendf(nil, "---\n%s---\n\n%s\n", head, m.Text)); err != nil {
		return Shared{}, err
	}
	s, err := read(filepath.Join(dir, name), m.CreatedAt)
	s.SharedFile = path.Join(Dir, name)
	return s, errors.Join(err, os.Chmod(filepath.Join(dir, name), 0o644))
}

// fileName is a few words for the reviewer, and a hash so that two authors never collide.
func fileName(root string, m memory.Memory) string {
	ending := "-" + memory.NewID(m.ID)[:6] + ".md"
	listing, _ := List(root)
	for _, info := range listing.files {
		if strings.HasSuffix(info.Name(), ending) {
			return info.Name()
		}
	}
	name := string(m.Kind)
	for word := range words.Split(m.Text) {
		if len(name)+len(word) > 44 {
			break
		}
		if !words.Stop(word) || word == "not" || word == "no" {
			name += "-" + word
		}
	}
	return name + ending
}
