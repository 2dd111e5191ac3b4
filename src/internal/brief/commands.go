package brief

import (
	"cmp"
	"slices"
	"strings"

	"carryover/src/internal/memory"
	"carryover/src/internal/shell"
)

const (
	packCommands = 4
	// settledSessions is in how many sessions a command has been used once a project is no longer young.
	settledSessions = 3
)

// usual is a command in its most general verified form, with the variants that it stands for.
type usual struct {
	Hit
	check shell.Check
	// others are the sessions in which its variants were first used.
	others []string
}

func (u usual) sessions() int { return max(u.Sessions, len(u.others)) }

// usualCommands folds verified commands to their general forms, those used in the most sessions first.
// A one-off stays only in a young project, and a narrow one only while nothing else serves its purpose.
func usualCommands(commands []Hit) []Hit {
	all := fold(commands)
	slices.SortStableFunc(all, func(a, b usual) int { return cmp.Compare(b.sessions(), a.sessions()) })
	young := len(all) > 0 && all[0].sessions() < settledSessions
	var kept []shell.Check
	var firsts, further []Hit
	for _, u := range all {
		serves := func(c shell.Check) bool { return c.Purpose == u.check.Purpose }
		served := slices.ContainsFunc(kept, serves)
		servedHere := slices.ContainsFunc(kept, func(c shell.Check) bool { return serves(c) && c.Form.Folder == u.check.Form.Folder })
		oneOff := u.sessions() < 2 && u.Source == memory.ByRule
		if oneOff && !young || u.Narrow && servedHere {
			continue
		}
		kept = append(kept, u.check)
		if served {
			further = append(further, u.Hit)
		} else {
			firsts = append(firsts, u.Hit)
		}
	}
	return append(firsts, further...)
}

// fold puts each command under the most general and most used one that makes it needless.
func fold(commands []Hit) []usual {
	slices.SortStableFunc(commands, func(a, b Hit) int { return cmp.Compare(b.Sessions, a.Sessions) })
	general := slices.DeleteFunc(slices.Clone(commands), func(h Hit) bool { return h.Narrow })
	variants := slices.DeleteFunc(commands, func(h Hit) bool { return !h.Narrow })
	var all []usual
	for _, h := range append(general, variants...) {
		var check shell.Check
		checks := shell.Parse(h.Text).Planned("/", "/")
		if len(checks) > 0 {
			check = checks[0]
		}
		i := slices.IndexFunc(all, func(earlier usual) bool { return check.Text != "" && covers(earlier.check, check, h) })
		if i < 0 {
			all = append(all, usual{Hit: h, check: check, others: []string{h.SessionID}})
		} else if all[i].check.Family == check.Family && !slices.Contains(all[i].others, h.SessionID) {
			all[i].others = append(all[i].others, h.SessionID)
		}
	}
	return all
}

// covers reports whether an earlier check makes the check of memory h needless.
func covers(earlier, check shell.Check, h Hit) bool {
	sameJob := earlier.Form.Job == check.Form.Job
	if h.Narrow && earlier.Purpose == check.Purpose && (sameJob || earlier.Form.Folder == check.Form.Folder) {
		return true
	}
	// Habit, with a variable or a long flag such as a build tag, earns a variant its place.
	needsOption := slices.ContainsFunc(check.Form.Options, func(option string) bool {
		return len(option) > 2 && !slices.Contains(earlier.Form.Options, option)
	})
	if earlier.Family == check.Family && (h.Sessions < 2 || !needsOption) {
		return true
	}
	onceInADeepFolder := h.Count == 1 && strings.Contains(check.Form.Folder, "/")
	return sameJob && earlier.Form.Folder == "" && earlier.Form.Launcher == check.Form.Launcher && onceInADeepFolder
}
