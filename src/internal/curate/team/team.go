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
	"slices"
	"strings"
	"time"

	"github.com/goccy/go-yaml"

	"carryover/src/internal/curate/exchange"
	"carryover/src/internal/memory"
	"carryover/src/internal/project/textfile"
	"carryover/src/internal/search/words"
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
		info, err := os.Lstat(filepath.Join(root, dir))
		if err == nil && !info.IsDir() {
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
		info, gone := e.Info()
		if gone == nil {
			l.files = append(l.files, info)
			state = fmt.Appendln(state, e.Name(), info.Size(), info.ModTime().UnixNano())
		}
	}
	if len(state) > 0 {
		l.Signature = memory.NewID(root, string(state))
	}
	return l, err
}

// Has reports whether a file, given from the repository's root, is listed.
func (l Listing) Has(file string) bool {
	_, found := slices.BinarySearchFunc(l.files, path.Base(file), func(info fs.FileInfo, name string) int {
		return strings.Compare(info.Name(), name)
	})
	return found
}

// Batches splits the listing into parts of at most so many files, and of little more than so many bytes.
func (l Listing) Batches(files int, bytes int64) []Listing {
	var batches []Listing
	start, size := 0, int64(0)
	for i, info := range l.files {
		size += info.Size()
		if i+1 == len(l.files) || i+1-start == files || size >= bytes {
			batches = append(batches, Listing{root: l.root, files: l.files[start : i+1]})
			start, size = i+1, 0
		}
	}
	return batches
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
		var s Shared
		var err error
		switch {
		case info.IsDir():
			err = fmt.Errorf("it is a folder; move its files up into %s", Dir)
		case !info.Mode().IsRegular():
			err = errors.New("it is not a plain file, and links are not followed")
		default:
			s, err = read(filepath.Join(l.root, name), info.ModTime())
		}
		if err != nil {
			problems = append(problems, fmt.Errorf("%s: %w", name, err))
			continue
		}
		// The id comes from the file's name, so a repository cannot pose as a local memory.
		s.ID = memory.NewID("shared", name)
		s.SharedFile = name
		s.Source = memory.ByImport
		shared = append(shared, s)
	}
	return shared, problems
}

// Readable is the shared memories of a repository. What cannot be read is reported when they are taken in.
func Readable(root string) []Shared {
	if root == "" {
		return nil
	}
	listing, _ := List(root)
	shared, _ := listing.Read()
	return shared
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
	f, err := parseFrontmatter(head)
	if err != nil {
		return Shared{}, yamlError(err)
	}
	s := Shared{AuthorID: f.ID, Memory: memory.Memory{Text: strings.TrimSpace(body), Files: local(f.Files)}}
	var errs [3]error
	s.Kind, errs[0] = memory.ParseKind(f.Kind)
	s.Status, errs[1] = memory.ParseStatus(cmp.Or(f.Status, string(memory.Active)))
	s.CreatedAt, errs[2] = exchange.ParseTime(f.Created, modified.UTC())
	return s, cmp.Or(cmp.Or(errs[:]...), Shareable(s.Kind))
}

// parseFrontmatter accepts keys in any letter case, and one file in place of a list.
func parseFrontmatter(head string) (frontmatter, error) {
	var f frontmatter
	var raw map[string]any
	if err := yaml.Unmarshal([]byte(head), &raw); err != nil {
		return f, err
	}
	folded := make(map[string]any, len(raw))
	for key, value := range raw {
		folded[strings.ToLower(strings.TrimSpace(key))] = value
	}
	one, single := folded["files"].(string)
	if single {
		folded["files"] = []string{one}
	}
	tidy, err := yaml.Marshal(folded)
	if err != nil {
		return f, err
	}
	err = yaml.Unmarshal(tidy, &f)
	return f, err
}

func yamlError(err error) error {
	syntax, ok := errors.AsType[yaml.Error](err)
	if ok {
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
		return fmt.Errorf("the kind %s is not shared, since it is one person's own record; put what it taught in a decision or fact", kind)
	}
	return nil
}

// Write writes a memory's file, over the one that it had, and returns it as it will be read.
func Write(root string, m memory.Memory) (Shared, error) {
	dir, err := folder(root)
	if err != nil {
		return Shared{}, err
	}
	if err := Shareable(m.Kind); err != nil {
		return Shared{}, err
	}
	created := m.CreatedAt.UTC().Format(time.RFC3339)
	head, err := yaml.Marshal(frontmatter{ID: m.ID, Kind: string(m.Kind), Created: created, Files: local(m.Files)})
	if err != nil {
		return Shared{}, err
	}
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return Shared{}, err
	}
	name := fileName(root, m)
	info, err := os.Lstat(filepath.Join(dir, name))
	if err == nil && !info.Mode().IsRegular() {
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
