package install

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"strings"

	"github.com/tailscale/hujson"

	"carryover/src/internal/agent"
	"carryover/src/internal/agent/known"
	"carryover/src/internal/project/config"
	"carryover/src/internal/project/datadir"
	"carryover/src/internal/project/textfile"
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

// Settings is one of the client's settings files.
type Settings struct {
	Via    Via
	Path   string
	Client agent.Hooked
	// Home is the client's own folder, which keeps copies of the file. A file that is wholly carryover's has none.
	Home string
	// Windows is how the client runs hooks, if this system is Windows.
	Windows agent.WindowsHooks
}

// SettingsFor names the default client's file of a kind; root is the project's folder.
func SettingsFor(env config.Env, via Via, root string) Settings {
	s := Settings{Via: via, Client: known.Default(), Home: env.ClaudeDir()}
	switch via {
	case Project:
		s.Path = filepath.Join(root, ".claude", "settings.json")
	case Local:
		s.Path = filepath.Join(root, ".claude", "settings.local.json")
	default:
		s.Path = filepath.Join(s.Home, "settings.json")
	}
	return s
}

// AllSettings lists the files that apply in a project, weakest first.
func AllSettings(env config.Env, root string) []Settings {
	user := SettingsFor(env, User, root)
	project := SettingsFor(env, Project, root)
	local := SettingsFor(env, Local, root)
	if project.Path == user.Path { // the project is the home folder
		return []Settings{user, local}
	}
	return []Settings{user, project, local}
}

// Change is what an edit did.
type Change struct {
	Path    string
	Changed bool
	Backup  string // the copy of the file as it was, if there was one
	// OfServer says that the file names the MCP server, and holds no hooks.
	OfServer bool
	// OfCommand says that the file is part of the learn command.
	OfCommand bool
}

// Add writes carryover's hooks into the file. Hooks of ours that differ from
// today's are replaced only with force, since the user may have edited them.
func (s Settings) Add(env config.Env, force bool) (Change, error) {
	return s.edit(env, func(d *document) error {
		wanted := map[string]string{}
		for _, e := range s.Client.HookEvents() {
			wanted[e.Name] = s.hookCommand(env, e)
		}
		present := s.ourCommands(env, d)
		switch {
		case force || len(present) == 0:
			s.removeHooks(env, d)
			return s.addHooks(env, d, wanted)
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
		s.removeHooks(env, d)
		return nil
	})
}

// ourCommands maps each event that has a hook of ours to its command.
func (s Settings) ourCommands(env config.Env, d *document) map[string]string {
	commands := map[string]string{}
	for _, list := range members(member(d.root, "hooks")) {
		for _, group := range elements(list.Value.Value) {
			for _, handler := range elements(member(group.Value, "hooks")) {
				command := commandOf(handler.Value)
				if s.programOf(env, command) != "" {
					commands[text(list.Name.Value)] = withoutComment(command)
				}
			}
		}
	}
	return commands
}

func commandOf(handler hujson.ValueTrimmed) string { return text(member(handler, "command")) }

func (s Settings) addHooks(env config.Env, d *document, commands map[string]string) error {
	hadHooks := member(d.root, "hooks") != nil
	hooks, ok := d.ensure(d.root, 0, "hooks", &hujson.Object{}).(*hujson.Object)
	if !ok {
		return errors.New(`its "hooks" is not an object`)
	}
	for _, e := range s.Client.HookEvents() {
		command := commands[e.Name]
		if hadHooks && len(hooks.Members) == 0 {
			command += hooksWasThere
		}
		hadList := member(hooks, e.Name) != nil
		list, ok := d.ensure(hooks, 1, e.Name, &hujson.Array{}).(*hujson.Array)
		if !ok {
			return fmt.Errorf(`its "hooks.%s" is not a list`, e.Name)
		}
		if hadList && len(list.Elements) == 0 {
			command += listWasThere
		}
		entry := hookGroup(s.Client, e, command)
		if s.Windows == agent.ByOwnCommand {
			entry.Hooks[0].OnWindows = inAnyShell(s.hookScript(env, e))
		}
		if err := d.push(list, 2, entry); err != nil {
			return fmt.Errorf("add the %s hook: %w", e.Name, err)
		}
	}
	return nil
}

// removeHooks also removes each group, event and "hooks" key that was only there for ours.
func (s Settings) removeHooks(env config.Env, d *document) {
	hooks, ok := member(d.root, "hooks").(*hujson.Object)
	if !ok {
		return
	}
	var keepList, keepHooks bool
	ourHandler := func(handler hujson.ValueTrimmed) bool {
		command := commandOf(handler)
		if s.programOf(env, command) == "" {
			return false
		}
		keepList = keepList || strings.HasSuffix(command, listWasThere)
		keepHooks = keepHooks || strings.HasSuffix(command, hooksWasThere)
		return true
	}
	ourGroup := func(group hujson.ValueTrimmed) bool { return drop(member(group, "hooks"), ourHandler) }
	ourList := func(list hujson.ValueTrimmed) bool {
		keepList = false
		emptied := drop(list, ourGroup)
		return emptied && !keepList
	}
	emptied := drop(hooks, ourList)
	if emptied && !keepHooks {
		drop(d.root, func(value hujson.ValueTrimmed) bool { return value == hujson.ValueTrimmed(hooks) })
	}
}

const maxSettingsBytes = 8 << 20

// read returns the file's tree, which is empty if there is no file.
func (s Settings) read() (*document, error) {
	raw, err := s.readBytes()
	if err != nil {
		return nil, err
	}
	return parse(raw)
}

func (s Settings) readBytes() ([]byte, error) {
	info, err := os.Stat(s.Path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, nil
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, errors.New("it is not a regular file")
	case info.Size() > maxSettingsBytes:
		return nil, fmt.Errorf("it has %d bytes, and the limit is %d", info.Size(), maxSettingsBytes)
	}
	return os.ReadFile(s.Path)
}

// edit applies a change to the file's tree.
func (s Settings) edit(env config.Env, apply func(*document) error) (Change, error) {
	return s.rewrite(env, func(raw []byte) ([]byte, error) {
		d, err := parse(raw)
		if err != nil {
			return nil, fmt.Errorf("%w. Correct it and run this again", err)
		}
		before := d.bytes()
		if err := apply(d); err != nil {
			return nil, err
		}
		onlyLitter := len(d.root.Members) == 0 && (s.Via != User || s.Client != known.Default())
		switch {
		case bytes.Equal(before, d.bytes()):
			return raw, nil
		case onlyLitter && !s.isLink():
			return nil, nil
		}
		return d.bytes(), nil
	})
}

// rewrite gives the file new content, after making a copy of it. nil stands for no file.
func (s Settings) rewrite(env config.Env, apply func([]byte) ([]byte, error)) (Change, error) {
	change := Change{Path: s.Path}
	failed := func(err error) (Change, error) {
		return Change{}, fmt.Errorf("%s was left as it is: %w", s.Path, err)
	}
	before, err := s.readBytes()
	if err != nil {
		return failed(fmt.Errorf("%w. Correct it and run this again", err))
	}
	after, err := apply(before)
	if err != nil {
		return failed(err)
	}
	if bytes.Equal(before, after) {
		return change, nil
	}
	if before != nil && s.Home != "" {
		change.Backup, err = s.backUp(env, before)
		if err != nil {
			return failed(fmt.Errorf("make a copy of it: %w", err))
		}
	}
	if err := s.write(after); err != nil {
		return failed(err)
	}
	change.Changed = true
	return change, nil
}

func (s Settings) isLink() bool {
	_, err := os.Readlink(s.Path)
	return err == nil
}

func (s Settings) write(content []byte) error {
	if s.isLink() {
		// Replacing a link would cut the file off from the user's dotfiles.
		target, err := filepath.EvalSymlinks(s.Path)
		if err != nil {
			return fmt.Errorf("it is a link that leads nowhere: %w", err)
		}
		return textfile.Write(target, content)
	}
	if content != nil {
		return textfile.Write(s.Path, content)
	}
	folder := filepath.Dir(s.Path)
	if folder != s.Home {
		defer datadir.RemoveIfEmpty(folder)
	}
	return os.Remove(s.Path)
}

// backUp keeps the copy in the client's own folder. Settings can hold keys, so
// it belongs neither in a repository nor among carryover's data.
func (s Settings) backUp(env config.Env, raw []byte) (string, error) {
	if err := os.MkdirAll(s.Home, 0o700); err != nil {
		return "", err
	}
	name := fmt.Sprintf("%s.%s-%s-*.bak", filepath.Base(s.Path), s.Via, env.Now().Format("20060102-150405"))
	file, err := os.CreateTemp(s.Home, name)
	if err != nil {
		return "", err
	}
	_, err = file.Write(raw)
	return file.Name(), errors.Join(err, file.Close())
}
