package team

import (
	"testing"
	"time"

	"carryover/src/internal/memory"
)

func TestAWrittenMemoryIsReadBackUnderAnIDOfItsOwn(t *testing.T) {
	root := t.TempDir()
	m := memory.Memory{ID: "mine", Kind: memory.Constraint, Text: "Never delete orders", CreatedAt: time.Now()}
	written, err := Write(root, m)
	if err != nil {
		t.Fatal(err)
	}
	listing, err := List(root)
	if err != nil || !listing.Has(written.SharedFile) || listing.Has(Dir+"/other.md") {
		t.Fatalf("%+v, %v", listing, err)
	}
	shared, problems := listing.Read()
	if len(shared) != 1 || problems != nil || shared[0].Version() != written.Version() || shared[0].AuthorID != m.ID || shared[0].ID == m.ID {
		t.Errorf("%+v, %v", shared, problems)
	}
}
