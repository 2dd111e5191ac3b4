package guard

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/goccy/go-json"
	"github.com/gofrs/flock"
)

// Progress is which needs have passed in a session, its subagents included, since its last edit.
// Hooks keep it, because a client writes its transcript some calls late.
type Progress struct {
	Edits int `json:"edits"`
	// Passed is by a hash of the checkout and the need.
	Passed map[string]bool `json:"passed"`
}

// Edited ends every pass.
func (p *Progress) Edited() {
	p.Edits++
	clear(p.Passed)
}

// UpdateProgress changes the progress in a file, and returns it. With a nil change it only reads.
func UpdateProgress(file string, change func(*Progress)) (Progress, error) {
	p := Progress{Passed: map[string]bool{}}
	lock := flock.New(filepath.Dir(file) + ".lock")
	if err := lock.Lock(); err != nil {
		return p, fmt.Errorf("lock what has passed: %w", err)
	}
	defer lock.Close()
	content, err := os.ReadFile(file)
	if err == nil {
		err = json.Unmarshal(content, &p)
	}
	if change != nil { // a damaged file starts anew
		change(&p)
		content, _ = json.Marshal(p) // numbers and texts always encode
		// Not textfile.Write: its fsync would cost more than the rest of the hook.
		return p, os.WriteFile(file, content, 0o600)
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return p, fmt.Errorf("read what has passed: %w", err)
	}
	return p, nil
}
