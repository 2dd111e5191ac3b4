package vault

import (
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/goccy/go-json"

	"carryover/src/internal/project/textfile"
)

// File is a note or folder, with what tells cheaply whether it has changed.
type File struct {
	Path     string
	Size     int64
	Modified int64 // Unix nanoseconds
}

// Problem is something wrong with one file or folder.
type Problem struct {
	Path  string `json:"path"`
	Cause string `json:"cause"`
}

// Listing is what a vault holds. Shallow folders come first.
type Listing struct {
	Notes       []File
	Folders     []File
	Attachments []string // the other files that a link may lead to, templates among them
	Problems    []Problem
}

// Stat describes the file or folder at path.
func (v Vault) Stat(path string) (File, error) {
	info, err := os.Stat(v.Abs(path))
	if err != nil {
		return File{}, err
	}
	return File{Path: path, Size: info.Size(), Modified: info.ModTime().UnixNano()}, nil
}

// List walks the vault. Only an unreadable root is an error.
func (v Vault) List() (Listing, error) {
	var all Listing
	w := v.walker()
	for queue := []string{"."}; len(queue) > 0; queue = queue[1:] {
		// Taken before the entries, so that a note added meanwhile shows as a change.
		folder, err := v.Stat(queue[0])
		if err == nil {
			all.Folders = append(all.Folders, folder)
		}
		folders, files, err := w.read(queue[0])
		if err != nil && queue[0] == "." {
			return all, fmt.Errorf("list the vault: %w", err)
		}
		if err != nil {
			all.Problems = append(all.Problems, Problem{queue[0], unreadable(err)})
		}
		queue = append(queue, folders...)
		holdsTemplates := w.templates.hold(queue[0])
		for _, file := range files {
			if holdsTemplates || !IsMarkdown(file) {
				all.Attachments = append(all.Attachments, file)
				continue
			}
			note, err := v.Stat(file)
			if err == nil {
				all.Notes = append(all.Notes, note)
			} else if !os.IsNotExist(err) {
				all.Problems = append(all.Problems, Problem{file, unreadable(err)})
			}
		}
	}
	return all, nil
}

// walker reads folders so that each file is met once, however links loop.
type walker struct {
	Vault
	trees     []string // the real folders entered so far: the vault, and those linked into it
	templates templateFolders
}

func (v Vault) walker() *walker { return &walker{v, []string{v.real}, v.templateFolders()} }

func (w *walker) read(folder string) (folders, files []string, err error) {
	entries, err := os.ReadDir(w.Abs(folder))
	for _, e := range entries {
		if ignored(e.Name()) {
			continue
		}
		entry := path.Join(folder, e.Name())
		mode := e.Type()
		link := mode&fs.ModeSymlink != 0
		if w.excludes(entry, link || w.real != w.Root || len(w.trees) > 1) {
			continue
		}
		if link {
			mode = w.follow(entry)
		}
		if mode.IsDir() {
			folders = append(folders, entry)
		} else if mode.IsRegular() && path.Ext(entry) != "" {
			files = append(files, entry)
		}
	}
	return folders, files, err
}

// follow says what a symbolic link leads to, or fs.ModeSymlink for one that is
// broken or overlaps what the walk covers anyway.
func (w *walker) follow(link string) fs.FileMode {
	real, err := filepath.EvalSymlinks(w.Abs(link))
	if err != nil || slices.ContainsFunc(w.trees, func(tree string) bool { return within(tree, real) || within(real, tree) }) {
		return fs.ModeSymlink
	}
	info, err := os.Stat(real)
	if err != nil {
		return fs.ModeSymlink
	}
	if info.IsDir() {
		w.trees = append(w.trees, real)
	}
	return info.Mode()
}

// templateFolders are folded paths. Their files are patterns for notes: a link
// may lead to one, but it is not searched, linted or taken for a convention.
type templateFolders []string

// templateFolders reads the settings of Obsidian's Templates plugin and of
// Templater. Where neither names a folder, the usual names count.
func (v Vault) templateFolders() templateFolders {
	var settings struct {
		Core      string `json:"folder"`
		Templater string `json:"templates_folder"`
	}
	for _, file := range []string{".obsidian/templates.json", ".obsidian/plugins/templater-obsidian/data.json"} {
		text, err := textfile.Read(v.Abs(file), MaxNoteBytes)
		if err == nil {
			_ = json.Unmarshal([]byte(text), &settings) // Obsidian, too, does without a file that it cannot read
		}
	}
	var folders templateFolders
	for _, named := range []string{settings.Core, settings.Templater} {
		folder := path.Clean("/" + strings.ReplaceAll(strings.TrimSpace(named), `\`, "/"))
		if folder != "/" {
			folders = append(folders, Fold(folder[1:]))
		}
	}
	if len(folders) == 0 {
		return templateFolders{"templates", "_templates"}
	}
	return folders
}

// hold reports whether a path is one of the folders, or lies in one.
func (folders templateFolders) hold(path string) bool {
	path = Fold(path) + "/"
	return slices.ContainsFunc(folders, func(folder string) bool { return under(path, folder) })
}
