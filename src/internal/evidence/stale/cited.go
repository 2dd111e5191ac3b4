package stale

import (
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"carryover/src/internal/project/gitlog"
	"carryover/src/internal/shell"
)

// mostCited bounds the searches that one entry can ask for.
const mostCited = 12

// name is a path, an identifier or a task that an entry cites.
type name struct {
	text string
	// pattern finds it in the files that within selects. A path has none.
	pattern string
	within  []string
}

var (
	// In prose a name ends where another script begins, since not every language puts a space there.
	wordInProse = wordOf(`\w\p{Latin}`)
	wordInCode  = wordOf(`\w\pL\pM`)
	// identifier is the last part of a word, if its shape sets it apart from a file's ending: rates.legacy_rate, Rates.get( or oldTable.
	identifier = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[^.]*(_|\(|\p{Ll}\p{Lu})[^.]*$`) })
)

func wordOf(letters string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[` + letters + `.~/-]*[` + letters + `][/(]?`) })
}

// cited finds names by their shape. It may take too much for one, since only what the checkout once had can be gone.
func cited(text string) (names []name) {
	add := func(n name) {
		outside := strings.IndexAny(n.text, "/~-") == 0
		known := slices.ContainsFunc(names, func(other name) bool { return other.text == n.text })
		if n.text != "" && !outside && !known && len(names) < mostCited {
			names = append(names, n)
		}
	}
	for i, span := range strings.Split(text, "`") {
		inBackquotes := i%2 == 1
		word := wordInProse
		if inBackquotes {
			word = wordInCode
			for _, task := range shell.Parse(span).Tasks() {
				definition := `(^|[ "'{,@])` + regexp.QuoteMeta(task.Name) + `["']?( [^:]*)?:`
				add(name{text: task.Runner + " " + task.Name, pattern: definition, within: task.DefinedIn})
			}
		}
		if inBackquotes && strings.Contains(span, "/") {
			add(name{text: bare(span)}) // a path may hold brackets and spaces
		}
		for _, match := range word().FindAllString(span, -1) {
			member := identifier().FindString(match)
			switch {
			case strings.Contains(match, "/"):
				add(name{text: bare(match)})
			case member != "" && (inBackquotes || strings.ContainsAny(member, "_(")):
				add(wordInFiles(member)) // its definition does not spell out what qualifies it
			case strings.ContainsAny(match, "_.") || inBackquotes && (match == span || strings.HasSuffix(span, "::"+match)):
				add(wordInFiles(match))
			}
		}
	}
	return names
}

func bare(word string) string { return strings.TrimPrefix(strings.TrimRight(word, "(/"), "./") }

// wordInFiles is a name that is looked for in the code, and not in prose, which goes on naming what the code has lost.
func wordInFiles(word string) name {
	word = bare(word)
	pattern := `(^|[^[:alnum:]_])` + regexp.QuoteMeta(word) + `($|[^[:alnum:]_])`
	return name{text: word, pattern: pattern, within: []string{":!*.md", ":!*.rst", ":!.carryover"}}
}

// code answers whether a commit has a name, and asks git each question once.
type code struct {
	gitlog.Repository
	files   map[string][]string
	answers map[[2]string]bool
}

func (c *code) has(commit string, n name) (found bool, err error) {
	found, asked := c.answers[[2]string{commit, n.text}]
	if asked {
		return found, nil
	}
	if c.files[commit] == nil {
		c.files[commit], err = c.Files(commit)
		if err != nil {
			return false, err
		}
	}
	// A path may be given from any folder.
	part := "/" + path.Clean(n.text) + "/"
	found = slices.ContainsFunc(c.files[commit], func(file string) bool { return strings.Contains("/"+file+"/", part) })
	if !found && n.pattern != "" {
		found, err = c.Matches(commit, n.pattern, n.within)
	}
	c.answers[[2]string{commit, n.text}] = found
	return found, err
}
