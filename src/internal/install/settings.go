package install

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"

	"github.com/tailscale/hujson"

	"carryover/src/internal/config"
	"carryover/src/internal/textfile"
)

// Via is a way in which the client comes to call carryover's hooks.
type Via string

// The plugin, and the client's three settings files.
const (
	Plugin  Via = "plugin"
	User    Via = "user"    // this person, every project
	Project Via = "project" // everyone, one project
	Local   Via = "local"   // this person, one project
)

const maxSettingsBytes = 8 << 20

// Settings is one of the client's settings files.
type Settings struct {
	Via  Via
	Path string
}

// SettingsFor names the file of a kind; root is the project's folder.
func SettingsFor(env config.Env, via Via, root string) Settings {
	switch via {
	case Project:
		return Settings{via, filepath.Join(root, ".claude", "settings.json")}
	case Local:
		return Settings{via, filepath.Join(root, ".claude", "settings.local.json")}
	default:
		return Settings{User, filepath.Join(env.ClaudeDir(), "settings.json")}
	}
}

// AllSettings lists the files that apply in a project, weakest first.
func AllSettings(env config.Env, root string) []Settings {
	user, project, local := SettingsFor(env, User, root), SettingsFor(env, Project, root), SettingsFor(env, Local, root)
	if project.Path == user.Path { // the project is the home folder
		return []Settings{user, local}
	}
	return []Settings{user, project, local}
}

// Change is what an edit did.
type Change struct {
	Changed bool
	Backup  string // the copy of the file as it was, if there was one
}

// Add writes carryover's hooks into the file. Hooks of ours that differ from
// today's are replaced only with force, since the user may have edited them.
func (s Settings) Add(env config.Env, force bool) (Change, error) {
	return s.edit(env, func(d *document) error {
		wanted := map[string]string{}
		for _, e := range events {
			wanted[e.name] = e.command(env, s.Via)
		}
		switch present := d.ourCommands(env); {
		case force || len(present) == 0:
			d.removeHooks(env)
			return d.addHooks(wanted)
		case maps.Equal(present, wanted):
			return nil
		default:
			return errors.New("it has carryover hooks that differ from this program's; add --force to replace them")
		}
	})
}

// Remove takes carryover's hooks out of the file.
func (s Settings) Remove(env config.Env) (Change, error) {
	return s.edit(env, func(d *document) error {
		d.removeHooks(env)
		return nil
	})
}

// ourCommands maps each event that has a hook of ours to its command.
func (d *document) ourCommands(env config.Env) map[string]string {
	commands := map[string]string{}
	for _, list := range members(member(d.root, "hooks")) {
		for _, group := range elements(list.Value.Value) {
			for _, handler := range elements(member(group.Value, "hooks")) {
				if command := text(member(handler.Value, "command")); programOf(env, command) != "" {
					commands[text(list.Name.Value)] = command
				}
			}
		}
	}
	return commands
}

func (d *document) addHooks(commands map[string]string) error {
	hooks, ok := d.ensure(d.root, 0, "hooks", &hujson.Object{}).(*hujson.Object)
	if !ok {
		return errors.New(`its "hooks" is not an object`)
	}
	for _, e := range events {
		list, ok := d.ensure(hooks, 1, e.name, &hujson.Array{}).(*hujson.Array)
		if !ok {
			return fmt.Errorf(`its "hooks.%s" is not a list`, e.name)
		}
		if err := d.push(list, 2, e.group(commands[e.name])); err != nil {
			return err
		}
	}
	return nil
}

// removeHooks also removes each group, event and "hooks" key that held only ours.
func (d *document) removeHooks(env config.Env) {
	ours := func(handler hujson.ValueTrimmed) bool { return programOf(env, text(member(handler, "command"))) != "" }
	ourGroup := func(group hujson.ValueTrimmed) bool { return drop(member(group, "hooks"), ours) }
	ourEvent := func(list hujson.ValueTrimmed) bool { return drop(list, ourGroup) }
	if hooks, ok := member(d.root, "hooks").(*hujson.Object); ok && drop(hooks, ourEvent) {
		drop(d.root, func(value hujson.ValueTrimmed) bool { return value == hujson.ValueTrimmed(hooks) })
	}
}

// read returns the file's bytes, nil if there is no file, and its tree.
func (s Settings) read() ([]byte, *document, error) {
	var raw []byte
	info, err := os.Stat(s.Path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
	case err != nil:
		return nil, nil, err
	case !info.Mode().IsRegular():
		return nil, nil, errors.New("it is not a regular file")
	case info.Size() > maxSettingsBytes:
		return nil, nil, fmt.Errorf("it has %d bytes, and the limit is %d", info.Size(), maxSettingsBytes)
	default:
		if raw, err = os.ReadFile(s.Path); err != nil {
			return nil, nil, err
		}
	}
	d, err := parse(raw)
	return raw, d, err
}

func (s Settings) edit(env config.Env, apply func(*document) error) (change Change, err error) {
	defer func() {
		if err != nil {
			change, err = Change{}, fmt.Errorf("%s was left as it is: %w", s.Path, err)
		}
	}()
	raw, d, err := s.read()
	if err != nil {
		return change, fmt.Errorf("%w. Correct it and run this again", err)
	}
	before := d.bytes()
	if err := apply(d); err != nil || bytes.Equal(before, d.bytes()) {
		return change, err
	}
	// Replacing a link would cut the file off from the user's dotfiles.
	path := s.Path
	if _, err := os.Lstat(path); err == nil {
		if path, err = filepath.EvalSymlinks(path); err != nil {
			return change, fmt.Errorf("it is a link that leads nowhere: %w", err)
		}
	}
	if raw != nil {
		if change.Backup, err = s.backUp(env, raw); err != nil {
			return change, err
		}
	}
	change.Changed = true
	if info, err := os.Lstat(s.Path); err == nil && info.Mode().IsRegular() && s.Via != User && len(d.root.Members) == 0 {
		defer removeIfEmpty(filepath.Dir(s.Path)) // an empty file or folder would only litter the repository
		return change, os.Remove(s.Path)
	}
	return change, textfile.Write(path, d.bytes())
}

// backUp keeps the copy in the client's own folder. Settings can hold keys, so
// it belongs neither in a repository nor among carryover's data.
func (s Settings) backUp(env config.Env, raw []byte) (string, error) {
	if err := os.MkdirAll(env.ClaudeDir(), 0o700); err != nil {
		return "", err
	}
	name := fmt.Sprintf("%s.%s-%s-*.bak", filepath.Base(s.Path), s.Via, env.Now().Format("20060102-150405"))
	file, err := os.CreateTemp(env.ClaudeDir(), name)
	if err != nil {
		return "", err
	}
	_, err = file.Write(raw)
	return file.Name(), errors.Join(err, file.Close())
}
