package install

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"carryover/src/internal/agent"
	"carryover/src/internal/agent/known"
	"carryover/src/internal/project/config"
	"carryover/src/internal/project/datadir"
)

// hookedFlag is in every server entry that Add writes.
const hookedFlag = `"--hooked"`

var errDiffers = errors.New("it has a carryover server that differs from this program's; add --force to replace its command")

// Agent is a client other than the default, in which carryover is installed for every project or not at all.
type Agent struct {
	agent.Setup
	Client agent.Hooked
}

// Agents lists the other clients that can call carryover's hooks.
func Agents(env config.Env) (agents []Agent) {
	for _, client := range known.Hooked() {
		installable, ok := client.(agent.Installable)
		if !ok {
			continue
		}
		setup := installable.Setup(env)
		if runtime.GOOS != "windows" {
			setup.Windows = 0
		}
		agents = append(agents, Agent{setup, client})
	}
	return agents
}

func (a Agent) settings() Settings { return a.file(a.HooksFile) }

func (a Agent) file(path string) Settings {
	s := Settings{Via: User, Path: path, Client: a.Client, Windows: a.Windows}
	if a.ServerTable != nil { // otherwise the files are carryover's alone
		s.Home = a.Home
	}
	return s
}

// IsManaged reports whether the client installed carryover itself, as a plugin or an extension.
func (a Agent) IsManaged() bool {
	matches, _ := fs.Glob(os.DirFS(a.Home), a.Managed) // the pattern is ours, and valid
	return len(matches) > 0
}

// Add writes the MCP server, the hooks and the learn command, and returns the files that it changed.
func (a Agent) Add(env config.Env, force bool) ([]Change, error) {
	serverProgram := program(env)
	if a.Windows != 0 {
		serverProgram = startable(serverProgram)
	}
	withServer := func(before []byte) ([]byte, error) {
		wanted := a.Server(serverProgram)
		switch {
		case a.ServerTable != nil:
			return withTable(before, a.ServerTable, wanted, force)
		case before != nil && string(before) != wanted && !force:
			return nil, errDiffers
		}
		return []byte(wanted), nil
	}
	// Nothing is written unless both files can be.
	before, err := a.file(a.ServerFile).readBytes()
	if err == nil {
		_, err = withServer(before)
	}
	if err != nil {
		return nil, fmt.Errorf("%s was left as it is: %w", a.ServerFile, err)
	}
	hooks, err := a.settings().Add(env, force)
	if err != nil {
		return nil, err
	}
	server, err := a.file(a.ServerFile).rewrite(env, withServer)
	if err != nil {
		return made(hooks), err
	}
	command, err := writeLearnFiles(env, a.Home, a.Client.LearnFiles(shellWord(program(env))))
	return append(made(hooks, server), command...), err
}

// Remove undoes Add. What the client installed is the client's to remove.
func (a Agent) Remove(env config.Env) ([]Change, error) {
	if a.ServerTable == nil && a.IsManaged() {
		return nil, nil
	}
	command, commandErr := removeLearnFiles(env, a.Home, a.Client)
	hooks, hooksErr := a.settings().Remove(env)
	server, serverErr := a.file(a.ServerFile).rewrite(env, func(before []byte) ([]byte, error) {
		switch {
		case !bytes.Contains(before, []byte(hookedFlag)): // the user wrote this entry
			return before, nil
		case a.ServerTable == nil:
			return nil, nil
		}
		return withoutTable(before, a.ServerTable)
	})
	server.OfServer = true
	return append(made(hooks, server), command...), errors.Join(hooksErr, serverErr, commandErr)
}

// RemoveAll takes carryover out of the settings that apply in a project: of one client, or with nil of all.
// It goes on past a file that it cannot change.
func RemoveAll(env config.Env, root string, only agent.Hooked) (changes []Change, err error) {
	for _, settings := range AllSettings(env, root) {
		if only == nil || only == settings.Client {
			command, commandErr := removeLearnFiles(env, filepath.Dir(settings.Path), settings.Client)
			hooks, hooksErr := settings.Remove(env)
			changes = append(changes, hooks)
			changes = append(changes, command...)
			err = errors.Join(err, hooksErr, commandErr)
		}
	}
	for _, other := range Agents(env) {
		if only == other.Client || only == nil && other.mentionsUs() {
			removed, failure := other.Remove(env)
			changes = append(changes, removed...)
			err = errors.Join(err, failure)
		}
	}
	return made(changes...), err
}

// mentionsUs reports whether the agent's files name carryover. If not, uninstall skips them, and any errors in them.
func (a Agent) mentionsUs() bool {
	return slices.ContainsFunc([]string{a.HooksFile, a.ServerFile}, func(path string) bool {
		content, _ := a.file(path).readBytes() // what cannot be read cannot be changed either
		return bytes.Contains(content, []byte("carryover"))
	})
}

// UninstallCommand is how the client removes carryover when it is installed as a plugin.
func (s Settings) UninstallCommand(env config.Env) string {
	installable, ok := s.Client.(agent.Installable)
	if ok {
		return installable.Setup(env).Uninstall
	}
	return "claude plugin uninstall " + pluginID
}

func made(changes ...Change) []Change {
	return slices.DeleteFunc(changes, func(c Change) bool { return !c.Changed })
}

// AddLearnCommand gives the default client its learn command. Only a project's shared settings get one of their own:
// any other names a path on this machine, and the client has no folder of commands that git ignores.
func (s Settings) AddLearnCommand(env config.Env) ([]Change, error) {
	if s.Via == Project {
		return writeLearnFiles(env, filepath.Dir(s.Path), s.Client.LearnFiles("carryover"))
	}
	return writeLearnFiles(env, s.Home, s.Client.LearnFiles(shellWord(program(env))))
}

// shellWord quotes a path only if it needs that, since a model may drop quotes that do nothing.
func shellWord(path string) string {
	if unquote(path) == path {
		return path
	}
	return quote(path)
}

// writeLearnFiles leaves alone a file that the user wrote, or has made their own.
// One without a text is removed, with the folders below the client's own that held nothing else.
func writeLearnFiles(env config.Env, folder string, files map[string]string) (changes []Change, err error) {
	for _, name := range slices.Sorted(maps.Keys(files)) {
		change, failure := Settings{Path: filepath.Join(folder, name)}.rewrite(env, func(before []byte) ([]byte, error) {
			switch {
			case before != nil && !bytes.Contains(before, []byte(strings.TrimSpace(agent.InstalledMark))):
				return before, nil
			case files[name] == "":
				return nil, nil
			}
			return []byte(files[name]), nil
		})
		for dir := path.Dir(name); change.Changed && files[name] == "" && dir != "."; dir = path.Dir(dir) {
			datadir.RemoveIfEmpty(filepath.Join(folder, dir))
		}
		change.OfCommand = true
		changes = append(changes, change)
		err = errors.Join(err, failure)
	}
	return made(changes...), err
}

func removeLearnFiles(env config.Env, folder string, client agent.Hooked) ([]Change, error) {
	files := client.LearnFiles("")
	for name := range files {
		files[name] = ""
	}
	return writeLearnFiles(env, folder, files)
}
