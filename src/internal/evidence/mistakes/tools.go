package mistakes

import (
	"slices"
	"strings"

	"carryover/src/internal/agent"
	"carryover/src/internal/memory"
	"carryover/src/internal/secret"
	"carryover/src/internal/shell"
)

// toolComplaint reads the error of a tool. It is a short message, and often JSON that takes several lines.
func toolComplaint(output string) shell.Complaint {
	const longestError = 4000
	if len(output) > longestError || secret.IsDump(output) {
		return shell.Complaint{Blame: shell.OnAnyOther}
	}
	output = strings.NewReplacer("<tool_use_error>", "", "</tool_use_error>", "").Replace(secret.Redact(output))
	first, _, _ := strings.Cut(strings.TrimSpace(output), "\n")
	end := strings.TrimSpace(first)
	if strings.TrimRight(end, ":[{") != end { // the reason follows
		first = output
	}
	line := memory.Clip(memory.OneLine(first), 200)
	complaint := shell.Complaint{Blame: shell.OnAnyOther, Line: line, Signature: shell.SignatureOf(line)}
	lower := strings.ToLower(line)
	wrongCall := containsAny(lower, "valid", "required", "must ", "expected", "unknown ", "unrecognized", "unsupported", "missing",
		"not allowed", "exceeds", "malformed", "received ", "no such tool")
	if wrongCall && !containsAny(lower, "unknown error", "token expired", "authenticat", "timed out") {
		complaint.Blame = shell.OnUsage
	}
	return complaint
}

// blamed are those of the arguments whose name or value the error has.
func (f failure) blamed(arguments []agent.Argument) []agent.Argument {
	named := namesIn(f.Complaint.Line)
	return slices.DeleteFunc(slices.Clone(arguments), func(a agent.Argument) bool {
		return !slices.Contains(named[1:], a.Name) && !slices.Contains(named[1:], a.Value)
	})
}

func (f failure) toolAlone() (account, bool) {
	blamed := f.blamed(f.Arguments)
	text := code(f.Tool) + " fails here with " + listed(blamed) + " " + f.quotedError() + "."
	return account{Text: text, Certainty: uncured, Lasts: true}, f.Complaint.Blame == shell.OnUsage && len(blamed) == 1
}

// toolCuredBy words the arguments with which the same call worked.
func (f failure) toolCuredBy(later *Attempt) (account, bool) {
	removed, added := without(f.Arguments, later.Arguments), without(later.Arguments, f.Arguments)
	another := len(removed) > 1 && len(removed) == len(f.Arguments)
	if later.Tool != f.Tool || another {
		return account{}, false
	}
	cure := account{Certainty: certain, Lasts: true}
	blamed := f.blamed(slices.Concat(removed, added))
	replaced := namedIn(removed, added)
	switch {
	case len(blamed) > 0:
		if len(namedIn(added, blamed)) > 0 || len(added) > 1 {
			added = namedIn(added, blamed)
		}
		removed = namedIn(removed, blamed)
	case len(replaced) > 0:
		removed, added = replaced, namedIn(added, replaced)
	}
	if f.Complaint.Blame != shell.OnUsage || len(removed)+len(added) == 0 || len(removed)+len(added) > mostChanged {
		return account{}, true
	}
	failed, worked := "with "+listed(removed), "with "+listed(added)
	if len(removed) == 0 {
		failed = "without " + code(added[0].Name)
	}
	if len(added) == 0 {
		worked = "without that"
	}
	cure.Text = code(f.Tool) + " fails here " + failed + " " + f.quotedError() + "; it works " + worked + "."
	return cure, true
}

// namedIn are the arguments that have the name of one of the others.
func namedIn(arguments, others []agent.Argument) []agent.Argument {
	return slices.DeleteFunc(slices.Clone(arguments), func(a agent.Argument) bool {
		return !slices.ContainsFunc(others, func(other agent.Argument) bool { return other.Name == a.Name })
	})
}

func listed(arguments []agent.Argument) string {
	var all []string
	for _, a := range arguments {
		all = append(all, code(a.Name+":", a.Value))
	}
	return strings.Join(all, " and ")
}
