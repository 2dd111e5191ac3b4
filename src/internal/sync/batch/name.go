// Package batch is the format of what a remote holds: lines of JSON, gzipped and perhaps encrypted, under names that are used once.
package batch

import (
	"crypto/rand"
	"fmt"
	"strconv"
	"strings"

	"carryover/src/internal/memory"
)

// Format is the version of the format. It opens every name, so a newer one is noticed before anything is read or written.
// Format 1 held whole memories, where format 2 holds records.
const Format = 2

// Kind says what a batch holds. Forgets are read first, so that what they name is never stored.
type Kind string

// The kinds of batch.
const (
	Forgets  Kind = "forgotten"
	Memories Kind = "memories"
	Machine  Kind = "machine"
)

// Name is what a batch's name says of it.
type Name struct {
	Full   string
	Format int
	Kind   Kind
	Writer string
	// KeyID is that of the Key that it was written with.
	KeyID string
	// Size tells a file that is still being copied from one that is damaged.
	Size int64
}

func newName(format int, kind Kind, writer string, key Key, size int) string {
	ending := ".jsonl.gz"
	if key.Encrypts() {
		ending += ".age"
	}
	return fmt.Sprintf("v%d-%s-%s-%s-%s-%d%s", format, kind, writer, memory.NewID(rand.Text()), key.ID(), size, ending)
}

// ParseName reads a batch's name. Whatever a carrier adds after it, such as "conflicted copy", is passed
// over: such a copy is a batch like any other, and so a forget reaches it too.
func ParseName(full string) (Name, bool) {
	end := strings.IndexAny(full+".", ". (_")
	fields := strings.Split(full[:end], "-")
	number, versioned := strings.CutPrefix(fields[0], "v")
	format, err := strconv.Atoi(number)
	if !versioned || err != nil || len(fields) < 2 {
		return Name{}, false
	}
	if format > Format {
		return Name{Full: full, Format: format}, true
	}
	if len(fields) < 6 {
		return Name{}, false
	}
	size, err := strconv.ParseInt(fields[5], 10, 64)
	return Name{Full: full, Format: format, Kind: Kind(fields[1]), Writer: fields[2], KeyID: fields[4], Size: size}, err == nil
}
