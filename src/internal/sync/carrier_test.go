//go:build unix

package sync_test

import (
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"carryover/src/internal/sync/synctest"
)

// carrier copies files and their deletion between the machines' own folders: late, in any order, in halves and twice.
type carrier struct {
	t      *testing.T
	random *rand.Rand
	// files are by their path in the folder. A deleted one is nil.
	files map[string][]byte
	// whole are the files that each folder has had in full.
	whole map[string]map[string]bool
}

// collect notices what a machine has written and deleted.
func (c *carrier) collect(folder string) {
	present := map[string]bool{}
	for _, path := range synctest.Files(folder) {
		name, _ := filepath.Rel(folder, path)
		present[name] = true
		content, err := os.ReadFile(path)
		must(c.t, err)
		known, seen := c.files[name]
		if !seen {
			c.files[name] = content
			c.whole[folder][name] = true
		} else if known != nil && !strings.HasPrefix(string(known), string(content)) {
			c.t.Fatalf("%s was changed, which a carrier would report as a conflict", name)
		}
	}
	for name := range c.whole[folder] {
		if !present[name] {
			c.files[name] = nil
		}
	}
}

// deliver brings a folder up to date, or if it is unreliable only in part.
func (c *carrier) deliver(folder string, unreliable bool) {
	for _, name := range slices.Sorted(maps.Keys(c.files)) {
		content, path := c.files[name], filepath.Join(folder, name)
		roll := c.random.IntN(20)
		switch {
		case unreliable && roll < 6:
		case content == nil:
			must(c.t, os.RemoveAll(path))
		case c.whole[folder][name]:
		case unreliable && roll < 9:
			putFile(c.t, path, content[:len(content)/2])
		default:
			putFile(c.t, path, content)
			c.whole[folder][name] = true
			if unreliable && roll == 9 {
				c.files[strings.Replace(name, ".gz", " (conflicted copy).gz", 1)] = content
			}
		}
	}
}
