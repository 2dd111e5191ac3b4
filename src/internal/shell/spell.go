package shell

import (
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	"mvdan.cc/sh/v3/syntax"

	"carryover/src/internal/secret"
)

// spell fills in the check's text, family and form. It reports false for a command that could not be
// run again: one outside the checkout, or one that depends on the line's own variables.
func (c *call) spell(start, root string) bool {
	c.dir = c.folder(start)
	if c.dir == "" || !within(c.dir, root) {
		return false
	}
	w := writer{start: start, root: root, dir: c.dir, ok: true}
	var text, launcher []string
	// What was prepared before the cd stays before it, and is spelled from the root.
	early := slices.ContainsFunc(c.preludes, func(st *step) bool { return st.folder(start) != c.dir })
	var cd []string
	if c.dir != root {
		cd = []string{"cd", w.quoted(notFlag(relative(root, c.dir))), "&&"}
	}
	for _, st := range c.preludes {
		if early {
			text = append(text, w.prelude(st, root), "&&")
		} else {
			text = append(text, w.prelude(st, c.dir), "&&")
		}
		launcher = append(launcher, w.prelude(st, root))
	}
	if early {
		text = append(text, cd...)
	} else {
		text = append(cd, text...)
	}
	for _, v := range slices.Concat(c.exports, c.vars) {
		text = append(text, w.word(v))
		name, value, _ := strings.Cut(v.value, "=")
		c.option(name, value)
	}
	paced := 0
	for among(programOf(valueAt(c.words, paced)), pacers) && paced < c.start {
		paced += wrapperLength(c.words[paced:])
	}
	for i, v := range c.words[paced:] {
		text = append(text, w.word(v))
		name, value, _ := strings.Cut(v.value, "=")
		if paced+i < c.start && isAssignment(v.value) {
			c.option(name, value)
		} else if paced+i <= c.start && v.value != "env" {
			launcher = append(launcher, text[len(text)-1])
		}
	}
	c.Text, c.Form.Launcher = strings.Join(text, " "), strings.Join(launcher, " ")
	return c.locate(w) && w.ok && len(c.Text) <= maxText && utf8.ValidString(c.Text) && printable(c.Text) == c.Text && !secret.Holds(c.Text)
}

// locate works out the folder that the check covers, and which part of it.
func (c *call) locate(w writer) bool {
	dir := c.dir
	if c.inner != "" {
		dir = resolve(dir, c.inner)
		if dir == "" || !within(dir, w.root) {
			return false
		}
	}
	c.Family = c.name
	if dir != w.root {
		c.Form.Folder = relative(w.root, dir)
		c.Family = c.Form.Folder + ": " + c.name
	}
	for i, v := range c.Form.Scope {
		c.Form.Scope[i] = path.Clean(w.local(v))
		c.Narrow = c.Narrow || !among(c.Form.Scope[i], wide) && !strings.HasSuffix(v, ".sln")
	}
	for i, v := range c.Form.Options {
		c.Form.Options[i] = w.local(v)
	}
	slices.Sort(c.Form.Scope)
	slices.Sort(c.Form.Options)
	return true
}

// A writer spells words so that they work in any copy of the checkout.
type writer struct {
	root, start, dir string // the checkout, where the line started and where the check runs
	ok               bool   // every word so far could be spelled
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
	if isAssignment(local) {
		name, value, _ := strings.Cut(local, "=")
		return name + "=" + w.quoted(value)
	}
	return w.quoted(local)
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
			item = relative(w.dir, slashed(item))
			if item != "." && item != ".." && !strings.HasPrefix(item, "../") {
				item = "./" + item
			}
		}
		next := min(end+1, len(v))
		out.WriteString(item + v[end:next])
		v = v[next:]
	}
	return out.String()
}

// prelude spells a command that prepares the shell, for use in a folder that may not be the one it ran in.
func (w *writer) prelude(st *step, usedIn string) string {
	if among(st.program, "source .") && len(st.words) == 2 {
		file := st.words[1]
		abs := resolve(st.folder(w.start), file.value)
		if !file.expands && within(abs, w.root) {
			return "source " + w.quoted(notFlag(relative(usedIn, abs)))
		}
		w.ok = w.ok && strings.IndexAny(file.value, "/~$") == 0
	}
	var words []string
	for _, v := range st.words {
		words = append(words, w.word(v))
	}
	return strings.Join(words, " ")
}

func notFlag(p string) string {
	if strings.HasPrefix(p, "-") {
		return "./" + p
	}
	return p
}

// quoted refuses a name with control characters, which would need escapes.
func (w *writer) quoted(s string) string {
	q, err := syntax.Quote(s, syntax.LangPOSIX)
	w.ok = w.ok && err == nil
	return q
}
