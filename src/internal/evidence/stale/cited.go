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

var namePattern = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[\w.~/-]*\w(/|\()?`) })

// cited finds names by their shape. It may take too much for one, since only what the checkout once had can be gone.
func cited(text string) (names []name) {
	add := func(n name) {
		if len(names) < mostCited && !slices.ContainsFunc(names, func(other name) bool { return other.text == n.text }) {
			names = append(names, n)
		}
	}
	for i, span := range strings.Split(text, "`") {
		inBackquotes := i%2 == 1
		if inBackquotes {
			for _, task := range shell.Parse(span).Tasks() {
				definition := `(^|[ "'{,@])` + regexp.QuoteMeta(task.Name) + `["']?( [^:]*)?:`
				add(name{text: task.Runner + " " + task.Name, pattern: definition, within: task.DefinedIn})
			}
		}
		for _, match := range namePattern().FindAllString(span, -1) {
			word := strings.TrimPrefix(strings.TrimRight(match, "(/"), "./")
			switch {
			case strings.ContainsAny(word[:1], "/~-"):
			case strings.Contains(match, "/"):
				add(name{text: word})
			case strings.ContainsAny(match, "_(.") || inBackquotes && match == span:
				// Prose goes on naming what the code has lost.
				within := []string{":!*.md", ":!*.rst", ":!.carryover"}
				add(name{text: word, pattern: `(^|[^[:alnum:]_])` + regexp.QuoteMeta(word) + `($|[^[:alnum:]_])`, within: within})
			}
		}
	}
	return names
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
