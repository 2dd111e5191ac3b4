package peers

import (
	"bufio"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/goccy/go-json"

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
	dir := sessionFolder(history)
	if dir == "" {
		dir = descend(root, name)
	}
	if dir == "" {
		return Project{Name: strings.TrimLeft(name, "-")}
	}
	return Project{Name: dir[strings.LastIndexAny(dir, `/\`)+1:], Dir: dir}
}

// sessionFolder is where the first of the folder's sessions started.
func sessionFolder(history string) string {
	entries, _ := os.ReadDir(history) // the disk is searched next
	for _, entry := range entries {
		if filepath.Ext(entry.Name()) == ".jsonl" && entry.Type().IsRegular() {
			dir := startFolder(filepath.Join(history, entry.Name()))
			if dir != "" {
				return dir
			}
		}
	}
	return ""
}

func startFolder(transcript string) string {
	file, err := os.Open(transcript)
	if err != nil {
		return ""
	}
	defer file.Close()
	records := bufio.NewScanner(io.LimitReader(file, maxNoteBytes))
	records.Buffer(nil, maxNoteBytes)
	for records.Scan() {
		var record struct {
			Dir string `json:"cwd"`
		}
		if json.Unmarshal(records.Bytes(), &record) == nil && record.Dir != "" {
			return record.Dir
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
