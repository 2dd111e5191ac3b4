package shell

import (
	"slices"
	"strings"

	"carryover/src/internal/secret"
)

// destroyers delete, overwrite, stop or take over, whatever their arguments.
const destroyers = "rm rmdir unlink shred dd mkfs truncate rimraf del sudo doas su kill pkill killall shutdown reboot dropdb eval"

// destructiveUses are the arguments with which other programs destroy or publish.
var destructiveUses = [...]struct{ programs, words string }{
	{"find", "-delete rm"},
	{"xargs", "rm kill"},
	{"rsync", "--delete"},
	{"docker podman docker-compose", "rm rmi prune push down kill"},
	{"kubectl helm", "apply delete install upgrade uninstall"},
	{"terraform tofu pulumi cdk", "apply destroy up deploy"},
	{"cargo uv poetry twine gem dotnet", "publish upload push yank"},
	{"vercel netlify fly flyctl wrangler firebase gcloud serverless", "deploy --prod"},
	{"prisma manage.py rails artisan", "reset flush db:drop db:reset migrate:fresh db:wipe"},
	{"goreleaser gh", "release"},
}

func (st *step) destructive() bool {
	args := st.args()
	if among(st.program, destroyers) || st.fed && among(st.program, "sh bash zsh") {
		return true
	}
	if st.program == "git" {
		args = st.gitArgs()
		verb := valueAt(args, 0)
		forced := among(verb, "reset checkout branch stash") && hasAny(args, "--hard -- . -f -D drop clear")
		return forced || among(verb, "push clean restore rm")
	}
	for _, use := range destructiveUses {
		if among(st.program, use.programs) && hasAny(args, use.words) {
			return true
		}
	}
	t := taskRunnerOf(st.program)
	if t == nil {
		return false
	}
	names, _ := t.split(args)
	return slices.ContainsFunc(names, func(name string) bool {
		return name == "release" || slices.ContainsFunc(partsOf(name), func(part string) bool { return among(part, dangerousTasks) })
	})
}

// setsSecret reports whether the step sets a variable that is named like a credential, to anything.
func (st *step) setsSecret() bool {
	named := func(w word) bool { return isAssignment(w.value) && secret.Holds(nameOf(w.value)+"=a1b2c3") }
	return slices.ContainsFunc(st.vars, named) || slices.ContainsFunc(st.words, named)
}

// gitArgs are the arguments of git from its subcommand on.
func (st *step) gitArgs() []word {
	args := st.args()
	return args[skipFlags(args, 0, "-C -c --git-dir --work-tree"):]
}

// readers only print, whatever their arguments.
const readers = "ls cat head tail wc grep egrep fgrep pwd echo printf which type whoami id uname stat file du df diff cmp cut tr " +
	"nl tac basename dirname realpath readlink printenv true false test [ [[ sleep jq column od hexdump strings ps lsof " +
	"md5sum sha256sum shasum cd pushd popd"

// carefulReaders only print when they have one of the verbs, if there are any, and none of the other words.
var carefulReaders = [...]struct{ program, verbs, unless string }{
	{"find", "", "-delete -exec -execdir -ok -okdir -fprint -fprint0 -fprintf -fls"},
	{"fd", "", "-x -X --exec --exec-batch"},
	{"rg", "", "--pre"},
	{"tree", "", "-o"},
	{"command", "-v -V", ""},
	{"go", "version env list doc", "-w -u"},
	{"npm", "ls list view outdated", ""},
	{"pip", "list show freeze", ""},
	{"cargo", "tree metadata", ""},
	{"mise", "ls tasks current which", "add edit run r"},
	{"docker", "ps images logs inspect", ""},
}

// ReadOnly reports whether a line surely changes neither the project's files nor its environment.
// A check counts as such, although it may fill a cache or a build folder.
func (l Line) ReadOnly() bool {
	s := l.script
	return s != nil && !s.writes && !slices.ContainsFunc(s.steps, func(st *step) bool { return !st.readOnly() })
}

// Prepares reports whether a line may have installed, started, generated or checked out something,
// so that a check which failed before it may now pass as it is. What only sets up the line's own
// shell does not count: that is part of the checks which follow it.
func (l Line) Prepares() bool {
	s := l.script
	return s == nil || slices.ContainsFunc(s.steps, func(st *step) bool {
		records := st.program == "git" && among(valueAt(st.gitArgs(), 0), "add commit fetch")
		return len(st.words) > 0 && !st.isPrelude() && !among(st.program, "set tee") && !records && !st.readOnly()
	})
}

func (st *step) readOnly() bool {
	args := st.args()
	switch {
	case len(st.words) > 0 && st.words[st.start].expands:
		return false
	case st.start > 0 || strings.Contains(valueAt(st.words, 0), "/"):
		// A wrapper may install things, and ./cat may be anything.
		return !st.destructive() && recognise(st) != nil
	case st.program == "sort":
		return !slices.ContainsFunc(args, func(w word) bool { return isFlag(w.value) && strings.Contains(w.value, "o") })
	case among(st.program, readers), len(args) == 1 && args[0].value == "--version", st.program == "env" && len(args) == 0:
		return true
	case st.program == "git":
		return gitReads(st.gitArgs())
	case st.program == "sed":
		return len(args) > 1 && args[0].value == "-n" && strings.Trim(args[1].value, "0123456789,$p;") == "" &&
			!slices.ContainsFunc(args[2:], func(w word) bool { return isFlag(w.value) })
	case st.program == "uniq":
		return skipFlags(args, 0, "") >= len(args)-1
	case st.program == "gh":
		return among(valueAt(args, 1), "view list diff status checks") && valueAt(args, 0) != "api"
	}
	for _, r := range carefulReaders {
		if r.program == st.program && (r.verbs == "" || among(valueAt(args, 0), r.verbs)) {
			return !hasAny(args, r.unless)
		}
	}
	return !st.destructive() && recognise(st) != nil
}

func gitReads(args []word) bool {
	verb := valueAt(args, 0)
	switch verb {
	case "branch", "remote", "tag":
		return !slices.ContainsFunc(args[1:], func(w word) bool { return !among(w.value, "-a -r -v -vv -l --list --all --show-current") })
	case "stash", "worktree":
		return among(valueAt(args, 1), "list show")
	case "config":
		return hasAny(args, "--get --list -l")
	default:
		const reading = "status diff log show blame grep rev-parse rev-list ls-files ls-tree cat-file " +
			"describe merge-base shortlog check-ignore"
		return among(verb, reading) && !hasAny(args, "--output")
	}
}
