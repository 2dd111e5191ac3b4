package install

import (
	"fmt"
	"os/exec"
	"strings"

	"github.com/tailscale/hujson"

	"carryover/src/internal/agent/known"
	"carryover/src/internal/project/config"
)

const pluginID = "carryover@carryover"

// Installation is how carryover is installed, as seen from one project.
type Installation struct {
	Ways     []Settings // the file that holds the hooks, or enables the plugin
	Problems []string   // each with its next step
}

// String is a short answer such as "plugin, user settings", or "none".
func (i Installation) String() string {
	var names []string
	for _, way := range i.Ways {
		switch {
		case way.Client != known.Default():
			names = append(names, way.Client.Name())
		case way.Via == Plugin:
			names = append(names, string(Plugin))
		default:
			names = append(names, string(way.Via)+" settings")
		}
	}
	if names == nil {
		return "none"
	}
	return strings.Join(names, ", ")
}

// Find reads the settings that apply in the project whose folder is root.
func Find(env config.Env, root string) Installation {
	var found Installation
	var pluginOnIn, hooksOffIn string
	for _, s := range AllSettings(env, root) {
		d, err := s.read()
		if err != nil {
			found.problem("%s cannot be read: %v. Correct it.", s.Path, err)
			continue
		}
		pluginOnIn = s.override(pluginOnIn, member(member(d.root, "enabledPlugins"), pluginID))
		hooksOffIn = s.override(hooksOffIn, member(d.root, "disableAllHooks"))
		found.addHooks(env, s, d)
	}
	if pluginOnIn != "" {
		found.Ways = append([]Settings{{Via: Plugin, Path: pluginOnIn, Client: known.Default()}}, found.Ways...)
	}
	if hooksOffIn != "" {
		found.problem(`%s sets "disableAllHooks", so nothing is learned or recalled. Remove that setting.`, hooksOffIn)
	}
	for _, other := range Agents(env) {
		found.add(env, other)
	}
	if found.Ways == nil {
		found.problem("No hooks are installed. Install the plugin, or run `carryover install`.")
	}
	return found
}

// add notes another agent, if carryover is installed in it.
func (i *Installation) add(env config.Env, other Agent) {
	s := other.settings()
	if other.IsManaged() {
		s.Via = Plugin
		i.Ways = append(i.Ways, s)
		return
	}
	d, err := s.read()
	if err == nil { // an agent that the user never meant to connect may have any file
		i.addHooks(env, s, d)
	}
}

// override returns the file in which a switch is on, given the weaker file in
// which it was on so far and its value in this one.
func (s Settings) override(onIn string, value hujson.ValueTrimmed) string {
	switch text(value) {
	case "true":
		return s.Path
	case "false":
		return ""
	}
	return onIn
}

// addHooks notes a file if it has hooks of ours, and any of them that is missing or cannot run.
func (i *Installation) addHooks(env config.Env, s Settings, d *document) {
	commands := s.ourCommands(env, d)
	if len(commands) == 0 {
		return
	}
	i.Ways = append(i.Ways, s)
	repair := "install --force"
	switch {
	case s.Via == Project:
		repair = "init --force"
	case s.Via == Local:
		repair = "install --local --force"
	case s.Client != known.Default():
		repair += " --agent " + s.Client.Name()
	}
	for _, e := range s.Client.HookEvents() {
		program := s.programOf(env, commands[e.Name])
		if program == "" {
			i.problem("%s has no %s hook. Run `carryover %s`.", s.Path, e.Name, repair)
			return
		}
		_, err := exec.LookPath(program)
		if err == nil {
			continue
		}
		if s.Via == Project {
			i.problem("The hooks in %s do nothing until carryover is on PATH. Put it there.", s.Path)
		} else {
			i.problem("The hooks in %s call %s, which is gone. Run `carryover %s`.", s.Path, program, repair)
		}
		return
	}
}

func (i *Installation) problem(format string, args ...any) {
	i.Problems = append(i.Problems, fmt.Sprintf(format, args...))
}
