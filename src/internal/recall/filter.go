package recall

import (
	"cmp"
	"strings"

	"carryover/src/internal/memory"
	"carryover/src/internal/store"
	"carryover/src/internal/workspace"
)

// FilterWords are a filter as someone typed it. What is empty filters nothing.
type FilterWords struct {
	Kinds, Status, Since, File, Session string
}

// ReadFilter reads a typed filter. Kinds are separated by commas.
func ReadFilter(w *workspace.Workspace, typed FilterWords) (f store.Filter, err error) {
	f.Session = typed.Session
	for name := range strings.FieldsFuncSeq(typed.Kinds, func(r rune) bool { return r == ',' }) {
		kind, bad := memory.ParseKind(name)
		f.Kinds, err = append(f.Kinds, kind), cmp.Or(err, bad)
	}
	if typed.File != "" {
		f.File = w.FilePath(typed.File)
	}
	if err == nil && typed.Status != "" && !strings.EqualFold(typed.Status, "all") {
		f.Status, err = memory.ParseStatus(typed.Status)
	}
	if err == nil && typed.Since != "" {
		f.Since, err = ParseSince(typed.Since, w.Env.Now())
	}
	return f, err
}
