package vault

import (
	"context"
	"path"
	"strings"

	"carryover/src/internal/textfile"
)

// A longer note waits for the graph: parsing it could outlast the whole scan.
const maxScannedBytes = 64 << 10

// Conventions scans for convention notes until ctx ends. It serves while no
// graph is built, and reads the likely files first so that a vault too large
// to finish still yields most of them.
func (v Vault) Conventions(ctx context.Context) []Note {
	var found []Note
	// Likely notes, likely folders, other folders, other notes: listing a
	// folder is cheap beside reading its files.
	queues := [4][]string{2: {"."}}
	w := v.walker()
	for rank := 0; rank < len(queues) && ctx.Err() == nil; {
		if len(queues[rank]) == 0 {
			rank++
			continue
		}
		next := queues[rank][0]
		queues[rank] = queues[rank][1:]
		if rank == 0 || rank == 3 {
			if note, ok := v.convention(next); ok {
				found = append(found, note)
			}
			continue
		}
		folders, files, _ := w.read(next) // the build reports an unreadable folder
		for _, folder := range folders {
			if likely(folder) {
				queues[1] = append(queues[1], folder)
			} else if !IsJournal(folder + "/") {
				queues[2] = append(queues[2], folder)
			}
		}
		for _, file := range files {
			if IsMarkdown(file) && (rank == 1 || likely(path.Base(file))) {
				queues[0] = append(queues[0], file)
			} else if IsMarkdown(file) {
				queues[3] = append(queues[3], file)
			}
		}
		rank = 0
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
