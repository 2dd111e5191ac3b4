package agent

import (
	"errors"
	"io/fs"
	"time"

	"carryover/src/internal/project/config"
)

// Adapter reads one client's transcripts.
type Adapter interface {
	// Name is the client's name on the command line.
	Name() string

	// History lists the transcripts of sessions that may have started in or below the folders, or with nil all of them.
	History(env config.Env, dirs []string) []string
	// Writes reports whether a transcript that opens so is this client's.
	Writes(opening Opening) bool
	// Head reads only the start of a transcript.
	Head(path string) (Head, error)
	// Read gives yield the events of an open transcript, a few at a time, until that returns false.
	Read(t *Transcript, yield func([]Event) bool) error
	// Resume is the command with which a user goes on with a session, or "" if there is none.
	Resume(session string) string
}

// Hooked is the adapter of a client that also calls carryover while a session runs.
type Hooked interface {
	Adapter

	// HookEvents lists the client's events that carryover handles.
	HookEvents() HookEvents
	// Request reads a hook's payload.
	Request(env config.Env, hook Hook, payload Payload) Request

	// LearnCommand is what the user types in the client to have their own session keep the playbook.
	LearnCommand() string
	// LearnFiles give the client that command, by their paths in its own folder. program is the shell word that runs carryover.
	LearnFiles(program string) map[string]string
	// InstructionFiles lists the files that the client gives its model by itself in a
	// checkout, whose repository's first checkout is main. They need not exist.
	InstructionFiles(env config.Env, checkout, main string) []string
	// Instructions reads what the client gives its model at the start of every session in a checkout,
	// whose repository's first checkout is main. A file that may or may not load is left out.
	Instructions(env config.Env, checkout, main string) []InstructionFile
}

// Delegating is the adapter of a client whose subagents' work is not among their session's events.
type Delegating interface {
	// Subagents lists the transcripts of those that worked for a transcript's session.
	Subagents(path string) []string
}

// Installable is the adapter of a client that `carryover install --agent` sets up.
type Installable interface {
	Hooked
	Setup(env config.Env) Setup
}

// Setup says where a client looks for hooks and MCP servers.
type Setup struct {
	// Home is the client's own folder.
	Home string
	// HooksFile is a JSON file whose "hooks" lists commands by event.
	HooksFile string
	Windows   WindowsHooks
	// ServerFile names the MCP server. ServerTable is carryover's table in it, if it is
	// a TOML file of the user's. Without a table the whole file is carryover's.
	ServerFile  string
	ServerTable []string
	// Server is the text of that table or file.
	Server func(program string) string
	// NextStep is what the user has yet to do in the client.
	NextStep string

	// Managed, a pattern of paths under Home, matches when the client installed carryover
	// itself. Uninstall is the client's command that undoes that.
	Managed, Uninstall string
}

// WindowsHooks is how a client that does not use Git Bash runs a hook on Windows.
type WindowsHooks int

// The ways of running a hook.
const (
	InPowerShell WindowsHooks = iota + 1 // the one command goes to PowerShell
	ByOwnCommand                         // commandWindows goes to the session's shell, or else to cmd
)

// Head says where and when a transcript's session began.
type Head struct {
	Dir string
	At  time.Time
	// Parent is the transcript whose events include this one's, as a session's include its subagents'.
	Parent string
}

// UnknownFormat is why a file of JSON that no adapter knows cannot be read.
const UnknownFormat = "its format is unknown: it is not a transcript of any agent that `carryover import --help` lists"

// UnreadableError says why a file as a whole yields no events.
type UnreadableError struct{ Path, Why string }

func (e *UnreadableError) Error() string { return e.Path + ": " + e.Why }

// FaultOfFile reports whether an error says that one transcript cannot be opened or understood.
func FaultOfFile(err error) bool {
	_, cannotOpen := errors.AsType[*fs.PathError](err)
	_, cannotRead := errors.AsType[*UnreadableError](err)
	return cannotOpen || cannotRead
}
