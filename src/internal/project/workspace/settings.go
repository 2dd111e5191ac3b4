package workspace

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"carryover/src/internal/memory"
	"carryover/src/internal/project"
	"carryover/src/internal/project/config"
)

// ErrNotRecording wraps every reason for which the settings forbid storing.
var ErrNotRecording = errors.New("nothing was changed")

// ErrOff says that a project's mode keeps its memory from being read.
var ErrOff = errors.New("memory is off")

// Places are the project as settings see it from here, and then from each of its other folders.
func (w *Workspace) Places() []config.Place {
	places := []config.Place{w.Project.Place()}
	for _, dir := range w.Registry.Folders(w.Project) {
		if dir != w.Project.Root {
			places = append(places, project.Project{Name: w.Project.Name, Checkout: project.Locate(dir)}.Place())
		}
	}
	return places
}

// MayReadFromOutside says why the project cannot be read from another one, or
// nil. Its mode may be set by folder, so one folder that is off is enough.
func (w *Workspace) MayReadFromOutside() error {
	all := []config.Settings{w.Settings}
	for _, place := range w.Places()[1:] {
		all = append(all, config.Load(w.Env, place))
	}
	for _, settings := range all {
		if settings.Mode == config.Off {
			return fmt.Errorf("%w in project %s, as set by %s", ErrOff, w.Project.Name, settings.Origins["mode"])
		}
	}
	return nil
}

// MayChange says why what is stored cannot be changed, or nil.
func (w *Workspace) MayChange() error {
	settings := w.Settings
	if settings.Broken != nil {
		return fmt.Errorf("%w, because the settings cannot be read: %w", ErrNotRecording, settings.Broken)
	}
	if !settings.Mode.Saves() {
		return fmt.Errorf("%w: mode is %s, as set by %s", ErrNotRecording, settings.Mode, settings.Origins["mode"])
	}
	return nil
}

// MaySave says why a memory that is asked for cannot be stored, or nil.
func (w *Workspace) MaySave() error {
	if err := w.MayChange(); err != nil {
		return err
	}
	if w.Excluded() {
		return fmt.Errorf("%w: the exclude setting covers %s; see `carryover config`", ErrNotRecording, w.Project.Name)
	}
	return nil
}

// Learns reports whether hooks may record here unasked.
func (w *Workspace) Learns() bool { return w.Settings.Mode.Learns() && w.MaySave() == nil }

// Embeds reports whether the project's text may go to an embedding endpoint.
func (w *Workspace) Embeds() bool { return w.Settings.Embeddings.On() && w.MaySave() == nil }

// Excluded reports whether the project must never be recorded.
func (w *Workspace) Excluded() bool { return w.Settings.Excludes(w.Env, w.Project.Place()) }

// OffTheRecord reports whether the project is excluded, or might be because the settings cannot be read.
func (w *Workspace) OffTheRecord() bool { return w.Settings.Broken != nil || w.Excluded() }

// ExcludedFiles tests paths against the exclude setting; it is nil if that is empty.
func (w *Workspace) ExcludedFiles(root string) func(string) bool {
	if len(w.Settings.Exclude) == 0 {
		return nil
	}
	return func(file string) bool { return w.Settings.ExcludesFile(w.Env, root, file) }
}

// ExcludesFile reports whether the exclude setting covers a file, given as memories hold it.
func (w *Workspace) ExcludesFile(file string) bool {
	return w.Settings.ExcludesFile(w.Env, w.Project.Root, file)
}

// TouchesExcluded finds memories that were stored before an exclude came to cover them.
func (w *Workspace) TouchesExcluded(m memory.Memory) bool {
	return slices.ContainsFunc(m.Files, w.ExcludesFile)
}

// excludeFact is a hash of the exclude setting to which the project's sessions were last held.
const excludeFact = "exclude"

// ExcludeIsNew reports whether the open store may hold what the exclude setting has come to cover since.
func (w *Workspace) ExcludeIsNew() bool {
	if len(w.Settings.Exclude) == 0 || w.Own.Store == nil || !w.Learns() {
		return false
	}
	held, _ := w.Own.Store.Fact(excludeFact) // in doubt it is new
	return held != w.excludeHash()
}

// NoteExcludeApplied notes that the open store holds nothing that the exclude setting covers.
func (w *Workspace) NoteExcludeApplied() error {
	return w.Own.Store.SetFact(excludeFact, w.excludeHash())
}

func (w *Workspace) excludeHash() string { return memory.NewID(strings.Join(w.Settings.Exclude, "\n")) }
