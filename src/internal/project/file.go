package project

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"carryover/src/internal/project/config"
	"carryover/src/internal/project/textfile"
)

// The registry is one file, which has a backup. Each entry also has a copy beside its database.
const (
	registryFile = "projects.json"
	entryFile    = "project.json"
)

// Load reads the registry: from its backup if need be, or else from the projects' own folders.
func Load(env config.Env) Registry {
	r := Registry{env: env}
	if textfile.ReadJSON(filepath.Join(env.DataDir(), registryFile), &r.entries) && r.isSound() {
		return r
	}
	r = Registry{env: env, recovered: true}
	if !textfile.ReadJSON(filepath.Join(env.BackupDir(), registryFile), &r.entries) || !r.isSound() {
		r.entries = nil
	}
	r.addUnlisted()
	return r
}

// isSound checks the ids, which become parts of paths.
func (r Registry) isSound() bool {
	for _, e := range r.entries {
		if e.ID == "" || strings.ContainsAny(e.ID, `./\`) {
			return false
		}
	}
	return len(r.entries) > 0
}

// addUnlisted adds the projects that have a database and no entry.
func (r *Registry) addUnlisted() {
	folders, _ := os.ReadDir(filepath.Join(r.env.DataDir(), "projects"))
	for _, folder := range folders {
		p := Project{ID: folder.Name()}
		dash := strings.LastIndexByte(p.ID, '-')
		if dash < 0 || r.Known(p) || !textfile.Exists(p.Database(r.env)) {
			continue
		}
		var e entry
		if !textfile.ReadJSON(r.entryPath(p.ID), &e) || e.ID != p.ID {
			e = entry{ID: p.ID, Name: p.ID[:dash]}
		}
		r.entries = append(r.entries, e)
	}
}

func (r Registry) entryPath(id string) string {
	return filepath.Join(r.env.DataDir(), "projects", id, entryFile)
}

// update changes the latest registry while no other process can, and saves it.
func (r Registry) update(change func(latest *Registry) error) error {
	lock, err := textfile.Lock(context.Background(), filepath.Join(r.env.DataDir(), registryFile+".lock"))
	if err != nil {
		return fmt.Errorf("lock the list of projects: %w", err)
	}
	defer lock.Close()

	latest := Load(r.env)
	before := latest.encodeEach()
	if err := change(&latest); err != nil {
		return err
	}
	after := latest.encodeEach()
	changed := latest.recovered || len(before) != len(after)
	for id, content := range after {
		if !bytes.Equal(content, before[id]) {
			changed = true
			latest.saveEntry(id, content)
		}
	}
	if !changed {
		return nil
	}
	if err := latest.save(filepath.Join(r.env.DataDir(), registryFile)); err != nil {
		return fmt.Errorf("write the list of projects: %w", err)
	}
	_ = latest.save(filepath.Join(r.env.BackupDir(), registryFile)) // the worker reports a backup folder that cannot be written
	return nil
}

func (r Registry) encodeEach() map[string][]byte {
	encoded := make(map[string][]byte, len(r.entries))
	for _, e := range r.entries {
		encoded[e.ID], _ = json.Marshal(e) // text and numbers always encode
	}
	return encoded
}

// saveEntry writes a spare copy, which is worth neither an fsync nor a failure.
func (r Registry) saveEntry(id string, content []byte) {
	if os.MkdirAll(filepath.Dir(r.entryPath(id)), 0o700) == nil {
		_ = os.WriteFile(r.entryPath(id), content, 0o600)
	}
}

func (r Registry) save(path string) error {
	if len(r.entries) == 0 {
		return textfile.Remove(path)
	}
	return textfile.WriteJSON(path, r.entries)
}
