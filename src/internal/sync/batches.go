package sync

import (
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"carryover/src/internal/sync/batch"
)

// list names a space's batches in the order in which to read them. It fails if one needs another key or a newer carryover.
// With plainToo, those in the clear are no reason to fail.
func (r *run) list(space string, plainToo bool) ([]batch.Name, error) {
	all, err := r.remote.List(space)
	if err != nil {
		return nil, fmt.Errorf("look into %s: %w", r.result.Remote, err)
	}
	slices.Sort(all)
	var names []batch.Name
	for _, full := range all {
		name, ok := batch.ParseName(full)
		if !ok {
			continue
		}
		if err := r.canRead(name); err != nil && (!plainToo || !name.Plain()) {
			return nil, fmt.Errorf("%s %w", r.remote.Locate(space, full), err)
		}
		names = append(names, name)
	}
	return names, nil
}

func (r *run) canRead(name batch.Name) error {
	switch {
	case name.Format > batch.Format:
		return fmt.Errorf("is in format %d, from a newer carryover: update carryover on this machine", name.Format)
	case name.KeyID == r.key.ID():
		return nil
	case !r.key.Encrypts():
		return errors.New("is encrypted: set sync.key to the key that your other machines have")
	case name.Plain():
		return errors.New("is not encrypted: set the same sync.key on every machine, and run `carryover sync --encrypt` on one")
	}
	return errors.New("is encrypted with another key: set sync.key to the key that your other machines have")
}

// read gives a batch's lines. Of one that has gone, or is incomplete or damaged, it gives none, and notes that in the result.
func (r *run) read(space string, name batch.Name) ([][]byte, error) {
	key := r.key
	if name.Plain() && r.Encrypt {
		key = batch.Key{}
	}
	where := r.remote.Locate(space, name.Full)
	content, err := r.remote.Get(space, name.Full, batch.MaxBytes)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if err != nil {
		return nil, fmt.Errorf("read %s: %w", where, err)
	}
	lines, err := batch.Unpack(name, key, content)
	incomplete := errors.Is(err, batch.ErrIncomplete)
	// A write that is killed leaves a temporary file, which has digits after the batch's name.
	abandoned := incomplete && name.Writer == r.state.Writer && strings.TrimRight(name.Full, "0123456789") != name.Full
	switch {
	case abandoned && !r.DryRun:
		return nil, r.remote.Delete(space, name.Full)
	case incomplete && !slices.Contains(r.result.Incomplete, where):
		r.result.Incomplete = append(r.result.Incomplete, where)
	case err != nil && !incomplete:
		r.problem("%s was not read: %v. Delete it, and the machines that have its memories send them again", where, err)
	}
	return lines, nil
}

// write stores a new batch, and returns its name.
func (r *run) write(format int, space string, kind batch.Kind, lines [][]byte) (string, error) {
	name, content, err := batch.Pack(format, kind, r.state.Writer, r.key, lines)
	if err != nil {
		return "", err
	}
	return name, r.remote.Put(space, name, content)
}

// encryptAll replaces each batch that is in the clear by an encrypted one, whichever project it is of.
func (r *run) encryptAll() error {
	if !r.key.Encrypts() {
		return errors.New("sync.key is not set; `carryover sync --new-key` makes a key")
	}
	spaces, err := r.remote.Spaces()
	if err != nil {
		return err
	}
	// Nothing is touched until it is known that no other key is in use.
	plain := map[string][]batch.Name{}
	for _, space := range spaces {
		names, err := r.list(space, true)
		if err != nil {
			return err
		}
		plain[space] = slices.DeleteFunc(names, func(name batch.Name) bool { return !name.Plain() })
	}
	for i, space := range spaces {
		for _, name := range plain[space] {
			if err := r.encrypt(space, name); err != nil {
				return err
			}
		}
		r.progress("encrypting", i+1, len(spaces))
	}
	return nil
}

func (r *run) encrypt(space string, name batch.Name) error {
	lines, err := r.read(space, name)
	if err != nil {
		return err
	}
	if lines == nil {
		return fmt.Errorf("%s cannot be read: let it arrive in full, or delete it", r.remote.Locate(space, name.Full))
	}
	if name.Kind != batch.Machine { // each machine writes its note anew
		if _, err := r.write(name.Format, space, name.Kind, lines); err != nil {
			return err
		}
	}
	return r.remote.Delete(space, name.Full)
}
