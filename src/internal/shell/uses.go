package shell

import (
	"slices"
	"strings"
)

// Elided stands in a Use for a message, a script or another text that belongs to one run.
const Elided = "…"

// A Use is a command without what differs each time that it is used for the same thing.
type Use struct {
	// Name is the program with its subcommand: "gh pr diff".
	Name string
	// Start is what starts the program: preludes, variables, wrappers, and last the program as written.
	Start []string
	// Arguments are the other words. Texts are Elided, and ids are N.
	Arguments []string
	// Route is the argument that names an endpoint, if the program is a web client.
	Route string
	// Plumbing marks the programs that move about, print and filter, such as cd, cat and jq.
	Plumbing bool
	// Changes is false if it surely changes nothing. Destructive says that it deletes, overwrites or publishes.
	Changes, Destructive bool
}

const (
	// nestedPrograms have subcommands of two words, and so do any program's nestedVerbs.
	nestedPrograms = "gh glab aws az gcloud"
	nestedVerbs    = "run compose stash worktree mod"
	// plainPrograms have no subcommands, and neither do readers.
	plainPrograms = "sed awk find fd rg sort uniq tee xargs rm mv cp mkdir touch chmod ln tar date curl wget node perl ruby kill pkill"
	webClients    = "gh glab curl wget http xh"
	longestWord   = 100
)

// Uses returns the commands of the line in order, each behind its wrappers.
func (l Line) Uses() []Use {
	if l.script == nil {
		return nil
	}
	var uses []Use
	for _, st := range l.script.steps {
		if strings.TrimSpace(st.program) != "" && len(st.words) > 0 && !st.isPrelude() && st.program != "set" {
			uses = append(uses, st.use())
		}
	}
	return uses
}

func (st *step) use() Use {
	u := Use{
		Plumbing: among(st.program, readers) || among(st.program, "sed awk sort uniq tee"),
		Changes:  !st.readOnly(), Destructive: st.destructive(),
	}
	for _, prelude := range st.preludes {
		u.Start = append(u.Start, strings.Join(valuesOf(prelude.words), " ")+" &&")
	}
	for _, w := range slices.Concat(st.exports, st.vars, st.words[:st.start+1]) {
		u.Start = append(u.Start, general(w.value))
	}
	args := st.args()
	if st.program == "git" {
		args = st.gitArgs()
	}
	verbs := subcommandLength(st.program, args)
	u.Name = strings.Join(append([]string{general(st.program)}, valuesOf(args[:verbs])...), " ")
	for _, w := range args[verbs:] {
		argument := general(w.value)
		if u.Route == "" && among(st.program, webClients) && isRoute(u.Name, w.value) {
			u.Route = generalRoute(w.value)
			argument = u.Route
		}
		u.Arguments = append(u.Arguments, argument)
	}
	return u
}

func subcommandLength(program string, args []word) int {
	if among(program, readers) || among(program, plainPrograms) || !isVerb(valueAt(args, 0)) {
		return 0
	}
	if (among(program, nestedPrograms) || among(args[0].value, nestedVerbs)) && args[0].value != "api" && isVerb(valueAt(args, 1)) {
		return 2
	}
	return 1
}

func isVerb(s string) bool {
	return s != "" && len(s) <= 30 && isLetter(s[0]) && strings.Trim(s, "abcdefghijklmnopqrstuvwxyz0123456789-_:") == "" && !isHash(s)
}

func general(s string) string {
	if isFlag(s) || isAssignment(s) {
		name, value, joined := strings.Cut(s, "=")
		if joined && len(name) <= longestWord && !strings.ContainsAny(name, " \n") {
			return name + "=" + generalValue(value)
		}
	}
	return generalValue(s)
}

func generalValue(s string) string {
	switch {
	case len(s) > longestWord || strings.ContainsAny(s, " \t\n`"):
		return Elided
	case isHash(s), len(s) > 1 && isNumber(s):
		return "N"
	}
	return s
}

func isRoute(name, s string) bool {
	if isFlag(s) || len(s) > 2*longestWord || strings.ContainsAny(s, " \t\n") {
		return false
	}
	return strings.HasSuffix(name, " api") && strings.Contains(s, "/") || !strings.Contains(name, " ") && strings.Contains(s, "://")
}

// generalRoute is an endpoint without its query and its ids.
func generalRoute(route string) string {
	route, _, _ = strings.Cut(route, "?")
	parts := strings.Split(strings.Trim(route, "/"), "/")
	for i, part := range parts {
		if part != "" && (isNumber(part) || isHash(part) || part[0] == '$') {
			parts[i] = "N"
		}
	}
	return strings.Join(parts, "/")
}
