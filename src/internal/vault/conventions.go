package vault

import (
	"context"
	"slices"
	"strings"

	"carryover/src/internal/project/textfile"
)

// A longer note waits for the graph: parsing it could outlast the whole scan.
const maxScannedBytes = 64 << 10

// Conventions scans for convention notes until ctx ends. It serves while no
// graph is built, and reads the likely files first so that a vault too large
// to finish still yields most of them.
func (v Vault) Conventions(ctx context.Context) (found []Note) {
	scan := func(file string) {
		if ctx.Err() != nil || !IsMarkdown(file) {
			return
		}
		text, _ := textfile.Read(v.Abs(file), maxScannedBytes) // the build reports what cannot be read
		if !strings.Contains(strings.ToLower(text), "convention/") {
			return
		}
		note := v.Read(file).Parse()
		if note.IsConvention() {
			found = append(found, note)
		}
	}
	// Listing a folder is cheap beside reading its files, so the unlikely ones wait until all are listed.
	var unlikely []string
	w := v.walker()
	for queue := []string{"."}; len(queue) > 0 && ctx.Err() == nil; queue = queue[1:] {
		folders, files, _ := w.read(queue[0]) // the build reports an unreadable folder
		for _, folder := range folders {
			switch {
			case w.templates.hold(folder), IsJournal(folder + "/"):
			case likely(folder):
				queue = slices.Insert(queue, 1, folder)
			default:
				queue = append(queue, folder)
			}
		}
		for _, file := range files {
			if likely(file) {
				scan(file)
			} else {
				unlikely = append(unlikely, file)
			}
		}
	}
	for _, file := range unlikely {
		scan(file)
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
