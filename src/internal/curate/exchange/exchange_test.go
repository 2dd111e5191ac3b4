package exchange

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"testing"
	"time"

	"carryover/src/internal/memory"
)

func TestTombstonesHaveALineOfTheirOwn(t *testing.T) {
	now := time.Date(2026, 3, 14, 9, 30, 0, 0, time.UTC)
	gone := memory.Tombstone{Of: memory.OfMemory, ID: "gone", Reason: memory.Forgotten, At: now}
	var export bytes.Buffer
	kept := Memory{Memory: memory.Memory{ID: "kept", Kind: memory.Fact, Text: "Prices are in cents", CreatedAt: now}}
	if err := errors.Join(WriteMemory(&export, kept), WriteTombstones(&export, false, []memory.Tombstone{gone})); err != nil {
		t.Fatal(err)
	}
	path := filepath.Join(t.TempDir(), "export.jsonl")
	if err := os.WriteFile(path, export.Bytes(), 0o600); err != nil {
		t.Fatal(err)
	}
	content, err := ReadFile(path, now, func(memory.Memory) error { return nil })
	if err != nil || !Is(path) || bytes.Count(export.Bytes(), []byte("\n")) != 2 {
		t.Fatalf("%s: %v", export.Bytes(), err)
	}
	if len(content.Memories) != 1 || len(content.Tombstones) != 1 || content.Tombstones[0] != gone {
		t.Errorf("it holds %+v", content)
	}
}
