package peers

import (
	"os"
	"path/filepath"
	"strings"

	"carryover/src/internal/agent/claude"
)

// projectOf finds the folder that one of Claude Code's project folders stands
// for. Its name is that path with dashes for all punctuation, so it cannot be
// decoded, only matched: against its transcripts, or against the disk.
func projectOf(history string) Project {
	name := filepath.Base(history)
	root := "/"
	if strings.Index(name, "--") == 1 {
		root = name[:1] + `:\`
	} else if !strings.HasPrefix(name, "-") {
		return Project{}
	}
	dir := SessionFolder(history)
	if dir == "" {
		dir = descend(root, name)
	}
	if dir == "" {
		return Project{Name: strings.TrimLeft(name, "-")}
	}
	return Project{Name: dir[strings.LastIndexAny(dir, `/\`)+1:], Dir: dir}
}

// SessionFolder is where the sessions in one of Claude Code's project folders started, or "".
func SessionFolder(history string) string {
	entries, _ := os.ReadDir(history) // a folder that cannot be read has none
	for _, entry := range entries {
		if filepath.Ext(entry.Name()) == ".jsonl" && entry.Type().IsRegular() {
			head, _ := claude.Code{}.Head(filepath.Join(history, entry.Name())) // another may be readable
			if head.Dir != "" {
				return head.Dir
			}
		}
	}
	return ""
}

func descend(dir, name string) string {
	entries, _ := os.ReadDir(dir) // a file or a closed folder leads nowhere
	for _, entry := range entries {
		path := filepath.Join(dir, entry.Name())
		if claude.Slug(path) == name && entry.IsDir() {
			return path
		}
		if strings.HasPrefix(name, claude.Slug(path)+"-") {
			found := descend(path, name)
			if found != "" {
				return found
			}
		}
	}
	return ""
}
