package codex

import (
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"strings"

	"carryover/src/internal/agent"
)

// A revert leaves a thread's rollout as it is, and starts another that says how much of the history it keeps.
// The first is named rollout-TIME-THREAD.jsonl and the others rollout-TIME-THREAD_ID.jsonl. Ids sort by time.

func nameOf(path string) string {
	name, _, _ := strings.Cut(filepath.Base(path), ".jsonl")
	return name
}

func rolloutID(path string) string {
	name := nameOf(path)
	return name[max(0, len(name)-uuidLength):]
}

// keeps is how many bytes of an earlier rollout of the same thread the revert with this header left standing.
func (h header) keeps(earlier string) int64 {
	switch strings.Compare(rolloutID(earlier), h.Base.Rollout) {
	case -1:
		return math.MaxInt64
	case 0:
		return h.Base.End
	}
	return 0
}

// revertedFrom is the offset from which later reverts took a rollout's records back.
func revertedFrom(path string, h header) int64 {
	end := int64(math.MaxInt64)
	for _, other := range rolloutsOf(h.ID, path) {
		if rolloutID(other) <= rolloutID(path) {
			continue
		}
		later, err := readHeader(other)
		if err == nil && later.ID == h.ID {
			end = min(end, later.keeps(path))
		}
	}
	return end
}

// revertedBy reads the events that the revert which started a rollout took out of the earlier ones.
func revertedBy(path string, h header) (undone []agent.Event) {
	if rolloutID(path) == h.ID {
		return nil
	}
	for _, other := range rolloutsOf(h.ID, path) {
		kept := h.keeps(other)
		if rolloutID(other) >= rolloutID(path) || kept >= agent.Size(other) {
			continue
		}
		t, err := agent.Open(other, agent.Position{Resume: max(0, kept)})
		if err == nil {
			undone = append(undone, reread(t, h, true).Events...)
			t.Close()
		}
	}
	return undone
}

// rolloutsOf lists a thread's rollouts that lie beside one of them, or in the folders of other days.
func rolloutsOf(thread, path string) (paths []string) {
	own := filepath.Dir(path)
	root := filepath.Join(own, "../../..")
	days, _ := fs.Glob(os.DirFS(root), "[0-9][0-9][0-9][0-9]/[0-9][0-9]/[0-9][0-9]") // the pattern is sound
	folders := []string{own}
	for _, day := range days {
		folder := filepath.Join(root, day)
		// A thread's first rollout has none before it.
		if folder > own || folder < own && rolloutID(path) != thread {
			folders = append(folders, folder)
		}
	}
	for _, folder := range folders {
		entries, _ := os.ReadDir(folder) // what cannot be listed holds none
		for _, entry := range entries {
			if strings.Contains(entry.Name(), thread) {
				paths = append(paths, filepath.Join(folder, entry.Name()))
			}
		}
	}
	return paths
}
