package batch_test

import (
	"bytes"
	"errors"
	"testing"

	"carryover/src/internal/sync/batch"
)

func TestABatchIsReadWholeOrNotAtAll(t *testing.T) {
	secret, err := batch.NewKey()
	if err != nil {
		t.Fatal(err)
	}
	key, err := batch.ParseKey("# created: today\r\n\r\n " + secret + " \r\n")
	if err != nil {
		t.Fatal(err)
	}
	for _, key := range []batch.Key{{}, key} {
		full, content, err := batch.Pack(batch.Format, batch.Memories, "laptop", key, [][]byte{[]byte("one"), []byte("two")})
		name, ok := batch.ParseName(full)
		if err != nil || !ok || name.Kind != batch.Memories || name.Writer != "laptop" || name.KeyID != key.ID() {
			t.Fatalf("%s is read as %+v: %v", full, name, err)
		}
		lines, err := batch.Unpack(name, key, content)
		if err != nil || string(bytes.Join(lines, []byte("|"))) != "one|two" {
			t.Errorf("unpacked %q: %v", lines, err)
		}
		for size := range content {
			_, err := batch.Unpack(name, key, content[:size])
			if !errors.Is(err, batch.ErrIncomplete) {
				t.Errorf("its first %d bytes give %v", size, err)
			}
		}
		content[len(content)-6] ^= 1
		_, err = batch.Unpack(name, key, content)
		if !errors.Is(err, batch.ErrDamaged) {
			t.Errorf("a changed bit gives %v", err)
		}
	}
}

func TestACarriersCopyIsABatchAndItsOtherFilesAreNot(t *testing.T) {
	const stem = "v1-memories-laptop-0123456789-plain-120"
	for full, want := range map[string]bool{
		stem + ".jsonl (Ann's conflicted copy 2026-03-14).gz":    true,
		stem + ".jsonl.sync-conflict-20260314-093000-ABCDEFG.gz": true,
		stem + "-DESKTOP.jsonl.gz":                               true,
		".syncthing." + stem + ".jsonl.gz.tmp":                   false,
		".DS_Store":                                              false,
		"v2.txt":                                                 false,
		"various-notes.txt":                                      false,
	} {
		name, ok := batch.ParseName(full)
		if ok != want || ok && name.Size != 120 {
			t.Errorf("%s is read as %+v, %v", full, name, ok)
		}
	}
}
