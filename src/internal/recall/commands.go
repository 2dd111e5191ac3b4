package recall

import (
	"slices"
	"strings"

	"carryover/src/internal/shell"
)

// generalCommands keeps the commands that each add something to those before
// them. A one-off variant stays only while nothing else serves its purpose.
func generalCommands(commands []Hit) []Hit {
	general := slices.DeleteFunc(slices.Clone(commands), func(h Hit) bool { return h.Narrow })
	variants := slices.DeleteFunc(commands, func(h Hit) bool { return !h.Narrow })
	var kept []shell.Check
	return slices.DeleteFunc(append(general, variants...), func(h Hit) bool {
		checks := shell.Parse(h.Text).Planned("/", "/")
		if len(checks) == 0 {
			return false
		}
		if slices.ContainsFunc(kept, func(earlier shell.Check) bool { return covers(earlier, checks[0], h) }) {
			return true
		}
		kept = append(kept, checks[0])
		return false
	})
}

// covers reports whether an earlier check makes the check of memory h needless.
func covers(earlier, check shell.Check, h Hit) bool {
	sameJob := earlier.Form.Job == check.Form.Job
	if h.Narrow && earlier.Purpose == check.Purpose && (sameJob || earlier.Form.Folder == check.Form.Folder) {
		return true
	}
	// Habit, with a variable or a long flag such as a build tag, earns a variant its place.
	habitual := h.Count > 1 && slices.ContainsFunc(check.Form.Options, func(option string) bool { return len(option) > 2 })
	if earlier.Family == check.Family && !habitual {
		return true
	}
	onceInADeepFolder := h.Count == 1 && strings.Contains(check.Form.Folder, "/")
	return sameJob && earlier.Form.Folder == "" && earlier.Form.Launcher == check.Form.Launcher && onceInADeepFolder
}
