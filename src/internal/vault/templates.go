package vault

import (
	"path"
	"slices"
	"strings"

	"github.com/goccy/go-json"

	"carryover/src/internal/project/textfile"
)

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
