package datadir

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"carryover/src/internal/project/textfile"

	"github.com/goccy/go-json"
)

func isRegular(path string) bool {
	info, err := os.Lstat(path)
	return err == nil && info.Mode().IsRegular()
}

func isEmpty(path string) bool {
	info, err := os.Lstat(path)
	return err == nil && info.Mode().IsRegular() && info.Size() == 0
}

func isNamedForUs(string) bool { return true }

func startsWith(beginnings ...string) func(path string) bool {
	return func(path string) bool {
		content, _ := textfile.Start(path, 64) // what cannot be read proves nothing
		return slices.ContainsFunc(beginnings, func(beginning string) bool { return bytes.HasPrefix(content, []byte(beginning)) })
	}
}

// hasLock looks for the empty file that is left beside every database that carryover makes.
func hasLock(database string) bool { return isEmpty(database + ".lock") }

// hasOurTables recognises a database that was copied here without its lock. The schema is near the file's beginning.
func hasOurTables(database string) bool {
	content, _ := textfile.Start(database, 256<<10) // what cannot be read proves nothing
	return bytes.HasPrefix(content, []byte("SQLite format 3")) && bytes.Contains(content, []byte("CREATE TABLE cues"))
}

func isMemoryDatabase(database string) bool { return hasLock(database) || hasOurTables(database) }

// isProjectBackup asks for more than a lock, since shop-production.db is named like a project's backup.
func isProjectBackup(backup string) bool {
	id := strings.TrimSuffix(filepath.Base(backup), ".db")
	return hasLock(filepath.Join(filepath.Dir(backup), "..", "projects", id, "memory.db")) || hasOurTables(backup)
}

func isBesideGraph(path string) bool { return hasLock(filepath.Join(filepath.Dir(path), "graph.db")) }

// isBesideClaim accepts a session's list of notes if carryover's sessions.lock lies beside its folder.
func isBesideClaim(path string) bool { return isEmpty(filepath.Dir(path) + ".lock") }

// isOurRegistry also accepts a list that is damaged, if a project's database shows whose it was.
func isOurRegistry(path string) bool {
	// Every hook comes here, so a list as carryover writes it is known without parsing it.
	start, _ := textfile.Start(path, 512) // a failure shows below
	first, _, _ := strings.Cut(string(start), `","name":"`)
	id, ok := strings.CutPrefix(first, `[{"id":"`)
	if ok && isProjectID(id) && isEmpty(path+".lock") {
		return true
	}
	content, err := os.ReadFile(path)
	if err != nil {
		return false
	}
	if !json.Valid(content) {
		return strings.HasSuffix(path, ".json") && holdsProjects(filepath.Dir(path))
	}
	var entries []struct {
		ID string `json:"id"`
	}
	err = json.Unmarshal(content, &entries)
	if err != nil || len(entries) == 0 {
		return false
	}
	return isProjectID(entries[0].ID) && bytes.Contains(content, []byte(`"clones"`))
}

func isProjectID(id string) bool {
	hash := id[strings.LastIndexByte(id, '-')+1:]
	return hash != id && len(hash) == 10 && strings.Trim(hash, "0123456789abcdefghijklmnopqrstuv") == ""
}

// holdsProjects reports whether a data folder, or the one around a backup folder, has a project's database.
func holdsProjects(dir string) bool {
	if filepath.Base(dir) == "backup" && holdsProjects(filepath.Dir(dir)) {
		return true
	}
	folders, _ := os.ReadDir(filepath.Join(dir, "projects"))
	return slices.ContainsFunc(folders, func(folder os.DirEntry) bool {
		return isProjectID(folder.Name()) && hasLock(filepath.Join(dir, "projects", folder.Name(), "memory.db"))
	})
}
