package vault

import (
	"context"
	"path"
	"slices"
	"strings"

	"carryover/src/internal/project/textfile"
)

// A longer note waits for the graph: parsing it could outlast the whole scan.
const maxScannedBytes = 64 << 10

// The order of the scan. Listing a folder is cheap beside reading its files.
const (
	likelyNotes = iota
	likelyFolders
	otherFolders
	otherNotes
)

// Conventions scans for convention notes until ctx ends. It serves while no
// graph is built, and reads the likely files first so that a vault too large
// to finish still yields most of them.
func (v Vault) Conventions(ctx context.Context) []Note {
	var found []Note
	var queues [otherNotes + 1][]string
	queues[otherFolders] = []string{"."}
	w := v.walker()
	for ctx.Err() == nil {
		turn := slices.IndexFunc(queues[:], func(queue []string) bool { return len(queue) > 0 })
		if turn < 0 {
			break
		}
		next := queues[turn][0]
		queues[turn] = queues[turn][1:]
		if turn == likelyNotes || turn == otherNotes {
			note, ok := v.convention(next)
			if ok {
				found = append(found, note)
			}
			continue
		}
		folders, files, _ := w.read(next) // the build reports an unreadable folder
		for _, folder := range folders {
			switch {
			case w.templates.hold(folder), IsJournal(folder + "/"):
			case likely(folder):
				queues[likelyFolders] = append(queues[likelyFolders], folder)
			default:
				queues[otherFolders] = append(queues[otherFolders], folder)
			}
		}
		for _, file := range files {
			switch {
			case !IsMarkdown(file):
			case turn == likelyFolders, likely(path.Base(file)):
				queues[likelyNotes] = append(queues[likelyNotes], file)
			default:
				queues[otherNotes] = append(queues[otherNotes], file)
			}
		}
	}
	return found
}

func likely(path string) bool {
	path = strings.ToLower(path)
	for _, word := range []string{"convention", "rule", "standard", "guideline", "style", "preference", "practice"} {
		if strings.Contains(path, word) {
			return true
		}
	}
	return false
}

func (v Vault) convention(path string) (Note, bool) {
	text, _ := textfile.Read(v.Abs(path), maxScannedBytes) // the build reports what cannot be read
	if !strings.Contains(strings.ToLower(text), "convention/") {
		return Note{}, false
	}
	note := v.Read(path).Parse()
	return note, note.IsConvention()
}
