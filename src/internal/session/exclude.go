package session

import (
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"carryover/src/internal/agent"
	"carryover/src/internal/search/words"
)

// touchesExcluded reports whether an event may have brought the content of an excluded path into its turn.
func (r *Reducer) touchesExcluded(e agent.Event) bool {
	if r.Excluded == nil {
		return false
	}
	if e.Dir != "" && r.covers("", e.Dir) {
		return true
	}
	call := e.Call
	switch {
	case call == nil:
		told := e.Kind == agent.Prompt || e.Kind == agent.Plan || e.Kind == agent.Report || e.Kind == agent.Notice
		return told && r.namesPath(e.Dir, e.Text+"\n"+e.Pasted)
	case r.reachesAny(e.Dir, call.Paths):
		return true
	case call.Asked == agent.Command:
		return r.commandTouches(e.Dir, call)
	case call.Asked == agent.Report:
		return r.namesInAnyWord(e.Dir, strings.Join(call.Arguments, "\n")) || r.namesPath(e.Dir, e.Text)
	}
	return r.namesPath(e.Dir, strings.Join(call.Arguments, "\n")) || r.quotesFile(e.Dir, call.Output)
}

func (r *Reducer) commandTouches(dir string, call *agent.Call) bool {
	line := call.Line()
	checks := line.Planned(r.Folders(dir))
	paths := line.Paths()
	for _, check := range checks { // in "go build", build is no folder
		paths = slices.DeleteFunc(paths, func(p string) bool { return slices.Contains(strings.Fields(check.Form.Job), p) })
	}
	if r.reachesAny(dir, paths) {
		return true
	}
	// A commit's message is judged apart, and a check's output names the files of every library that it ran.
	return len(checks) == 0 && r.quotesFile(dir, call.Output)
}

// reachesAny reports whether any of a tool's paths is excluded: as it is written, or where its pattern or links lead.
func (r *Reducer) reachesAny(dir string, paths []string) bool {
	for _, written := range paths {
		if r.covers(dir, written) {
			return true
		}
		if !filepath.IsAbs(written) {
			written = filepath.Join(dir, written)
		}
		matches := []string{written}
		// A lone * lists a folder, and more than a few could walk the whole disk.
		stars := strings.Count(written, "*")
		if stars > 0 && stars <= 3 && written != filepath.Join(dir, "*") {
			matches, _ = filepath.Glob(written) // a word that is no pattern matches nothing
		}
		for _, match := range matches {
			target, err := filepath.EvalSymlinks(match)
			if err == nil && r.covers("", target) {
				return true
			}
		}
	}
	return false
}

// quotesFile reports whether an output shows lines of an excluded file, as grep, diff and head do.
func (r *Reducer) quotesFile(dir, output string) bool {
	last := ""
	for row := range strings.Lines(output) {
		file, _, found := strings.Cut(row, ":")
		for _, lead := range []string{"+++ b/", "--- a/", "==> "} {
			if name, heads := strings.CutPrefix(strings.TrimSpace(row), lead); heads {
				file, found = strings.TrimSuffix(name, " <=="), true
			}
		}
		if !found || file == last || !strings.ContainsAny(file, `./\`) || strings.Contains(file, "  ") || len(file) > MaxLine {
			continue
		}
		last = file
		if r.covers(dir, file) {
			return true
		}
	}
	return false
}

// namesPath reports whether text mentions an excluded path in a way that can only be a path:
// with a slash or a dot, in backquotes, or next to the word "folder".
func (r *Reducer) namesPath(dir, text string) bool {
	if r.Excluded == nil {
		return false
	}
	paths := words.Paths(text)
	before := ""
	for word := range strings.FieldsSeq(text) {
		bare := strings.TrimFunc(word, unicode.IsPunct)
		switch {
		case strings.Count(word, "`") == 2:
			paths = append(paths, strings.Split(word, "`")[1])
		case saysFolder(bare):
			paths = append(paths, strings.TrimFunc(before, unicode.IsPunct))
		case saysFolder(before):
			paths = append(paths, bare)
		}
		before = word
	}
	return slices.ContainsFunc(paths, func(p string) bool { return r.covers(dir, p) || r.covers(r.Checkout.Root, p) })
}

func saysFolder(word string) bool { return word == "folder" || word == "directory" || word == "dir" }

// namesInAnyWord is namesPath, but also takes a plain word for a path: "update payroll".
func (r *Reducer) namesInAnyWord(dir, text string) bool {
	if r.Excluded == nil {
		return false
	}
	plain := strings.FieldsFunc(text, func(c rune) bool { return !unicode.IsLetter(c) && !unicode.IsDigit(c) && c != '-' && c != '_' })
	slices.Sort(plain)
	return r.namesPath(dir, text) || slices.ContainsFunc(slices.Compact(plain), r.Excluded)
}

// covers reports whether a path, as seen from dir, is excluded.
func (r *Reducer) covers(dir, file string) bool {
	if file == "" {
		return false
	}
	if strings.HasPrefix(file, "~") {
		return r.Excluded(file)
	}
	if dir == "" {
		dir = r.Checkout.Root
	}
	rel, inside := r.Checkout.Rel(dir, file)
	if inside {
		return rel != "." && r.Excluded(rel)
	}
	return r.Excluded(file) || !filepath.IsAbs(file) && r.Excluded(filepath.Join(dir, file))
}
