// Package batch is the format of what a remote holds: lines of JSON, gzipped and perhaps encrypted, under names that are used once.
package batch

import (
	"bytes"
	"compress/gzip"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"

	"carryover/src/internal/memory"
)

// MaxBytes is the most that a batch may hold, packed or unpacked.
const MaxBytes = 64 << 20

// Why a batch cannot be read.
var (
	ErrIncomplete = errors.New("it is shorter than its name says")
	ErrDamaged    = errors.New("it is damaged")
)

// Pack makes a batch of lines, and gives it a new name.
func Pack(format int, kind Kind, writer string, key Key, lines [][]byte) (name string, content []byte, err error) {
	var packed bytes.Buffer
	zipper, _ := gzip.NewWriterLevel(&packed, gzip.BestSpeed) // it fails only for an unknown level
	_, err = zipper.Write(append(bytes.Join(lines, []byte("\n")), '\n'))
	if err := errors.Join(err, zipper.Close()); err != nil {
		return "", nil, fmt.Errorf("compress a batch: %w", err)
	}
	content, err = key.encrypt(packed.Bytes())
	if err != nil {
		return "", nil, fmt.Errorf("encrypt a batch: %w", err)
	}
	return newName(format, kind, writer, key, len(content)), content, nil
}

// Unpack gives all the lines of a batch, or none. Both gzip and age check what they read.
func Unpack(name Name, key Key, content []byte) ([][]byte, error) {
	if int64(len(content)) < name.Size {
		return nil, ErrIncomplete
	}
	text, err := unpack(key, content)
	if err != nil {
		return nil, fmt.Errorf("%w (%w)", ErrDamaged, err)
	}
	return bytes.Split(bytes.TrimSuffix(text, []byte("\n")), []byte("\n")), nil
}

func unpack(key Key, content []byte) ([]byte, error) {
	packed, err := key.decrypt(content)
	if err != nil {
		return nil, err
	}
	unzipper, err := gzip.NewReader(packed)
	if err != nil {
		return nil, err
	}
	text, err := io.ReadAll(io.LimitReader(unzipper, MaxBytes+1))
	if len(text) > MaxBytes {
		return nil, fmt.Errorf("it holds more than %d MB", MaxBytes>>20)
	}
	return text, err
}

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

// Plain reports whether the batch is in the clear.
func (n Name) Plain() bool { return n.KeyID == Key{}.ID() }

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
