package sync

import (
	"fmt"
	"maps"
	"os"
	"slices"
	"time"

	"github.com/goccy/go-json"

	"carryover/src/internal/memory"
	"carryover/src/internal/secret"
	"carryover/src/internal/sync/batch"
)

// Machine is the note that each machine keeps on the remote.
type Machine struct {
	ID   string `json:"id"`
	Name string `json:"name"`
	// LastSync is by that machine's clock, and may be noteEvery behind.
	LastSync time.Time `json:"last_sync"`
	Version  string    `json:"version"`
}

const (
	machinesSpace = "machines"
	// noteEvery keeps an idle machine from giving the carrier work at every sync.
	noteEvery = time.Hour
	// maxMachines bounds the notes, of which a container that is rebuilt leaves one each time.
	maxMachines = 500
)

// meetMachines reads the other machines' notes and leaves this one's. Their names show a wrong key before anything is sent.
func (r *run) meetMachines() error {
	names, err := r.list(machinesSpace, false)
	if err != nil || r.DryRun {
		return err
	}
	known := r.state.Machines
	r.state.Machines = map[string]Machine{}
	for _, name := range names {
		m, ok := known[name.Full]
		if !ok {
			m, ok, err = r.readMachine(name)
		}
		if err != nil {
			return err
		}
		if ok {
			r.state.Machines[name.Full] = m
		}
	}
	if err := r.leaveNote(); err != nil {
		return fmt.Errorf("write to %s: %w", r.result.Remote, err)
	}
	return nil
}

func (r *run) readMachine(name batch.Name) (Machine, bool, error) {
	lines, err := r.read(machinesSpace, name)
	if lines == nil {
		return Machine{}, false, err
	}
	var m Machine
	readable := json.Unmarshal(lines[0], &m) == nil
	label := func(text string) string { return memory.Clip(memory.OneLine(secret.Redact(text)), 64) }
	return Machine{ID: name.Writer, Name: label(m.Name), LastSync: m.LastSync, Version: label(m.Version)}, readable, nil
}

func (r *run) leaveNote() error {
	now := r.env.Now()
	notes := r.state.Machines
	newestFirst := slices.SortedFunc(maps.Keys(notes), func(a, b string) int { return notes[b].LastSync.Compare(notes[a].LastSync) })
	var outdated []string
	for i, name := range newestFirst {
		own := notes[name].ID == r.state.Writer
		if own && now.Sub(notes[name].LastSync).Abs() < noteEvery {
			return nil
		}
		if own || i >= maxMachines {
			outdated = append(outdated, name)
		}
	}
	// First, or a kill would leave a batch by a writer that this machine no longer knows for itself.
	if err := r.state.save(r.env); err != nil {
		return err
	}
	host, _ := os.Hostname() // a machine without a name still has its id
	m := Machine{ID: r.state.Writer, Name: host, LastSync: now.UTC(), Version: r.env.Version}
	line, _ := json.Marshal(m) // text and a time always encode
	name, err := r.write(batch.Format, machinesSpace, batch.Machine, [][]byte{line})
	if err != nil {
		return err
	}
	notes[name] = m
	for _, name := range outdated {
		if err := r.remote.Delete(machinesSpace, name); err != nil {
			return err
		}
		delete(notes, name)
	}
	return nil
}
