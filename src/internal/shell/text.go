package shell

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// A writer spells words so that they work in any copy of the checkout.
type writer struct {
	root, dir string
	ok        bool // every word so far could be spelled
}

func (w *writer) word(v word) string {
	w.ok = w.ok && v.portable && v.source != ""
	local := w.local(v.value)
	if local == v.value {
		w.ok = w.ok && (w.root == "/" || !holdsPath(v.value, w.root))
		return v.source
	}
	if v.source == v.value { // without quotes, so a pattern must stay one
		return local
	}
	if v.expands {
		return w.local(v.source)
	}
	if name, value, ok := strings.Cut(local, "="); ok && isAssignment(local) {
		return name + "=" + quoted(value)
	}
	return quoted(local)
}

// holdsPath reports whether v still names root, as part of a longer text that local cannot rewrite.
func holdsPath(v, root string) bool {
	return strings.Contains(v, root+"/") && !strings.HasPrefix(v, ".") && strings.Contains(" "+v, " "+root+"/")
}

// local makes the checkout's absolute paths relative: a whole word, a flag's value, or items of a list.
func (w *writer) local(v string) string {
	if hasDrive(v) && within(slashed(v), w.root) {
		v = slashed(v)
	}
	if w.root == "/" || !strings.Contains(v, w.root) {
		return v
	}
	var out strings.Builder
	for v != "" {
		end := strings.IndexAny(v, `=:,"`)
		if end < 0 {
			end = len(v)
		}
		item := v[:end]
		if within(item, w.root) {
			// The ./ keeps a program a path, and a Go package from being looked for in the standard library.
			if item = relative(w.dir, slashed(item)); item != "." && item != ".." && !strings.HasPrefix(item, "../") {
				item = "./" + item
			}
		}
		next := min(end+1, len(v))
		out.WriteString(item + v[end:next])
		v = v[next:]
	}
	return out.String()
}

// activation spells "source FILE", which ran in one folder, for use in another.
func (w *writer) activation(words []word, ranIn, usedIn string) string {
	if len(words) != 2 || ranIn == "" {
		w.ok = false
		return ""
	}
	file := words[1]
	if abs := resolve(ranIn, file.value); !file.expands && within(abs, w.root) {
		return "source " + quoted(notFlag(relative(usedIn, abs)))
	}
	w.ok = w.ok && file.portable && (ranIn == usedIn || strings.IndexAny(file.value, "/~$") == 0)
	return "source " + file.source
}

func notFlag(p string) string {
	if strings.HasPrefix(p, "-") {
		return "./" + p
	}
	return p
}

// quoted fails only for a NUL, which no shell can pass on and which spell then refuses.
func quoted(s string) string {
	q, err := syntax.Quote(s, syntax.LangBash)
	if err != nil {
		return s
	}
	return q
}
