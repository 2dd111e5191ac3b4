package project

import (
	"cmp"
	"path"
	"path/filepath"
	"strings"
	"unicode"

	"carryover/src/internal/project/config"
	"carryover/src/internal/project/textfile"
)

// sshHostName is the host for which an alias stands in the user's ssh settings.
// They are read here because the library for them would slow the start of every hook.
func sshHostName(env config.Env, alias string) string {
	env.Dir = filepath.Join(env.Home, ".ssh")
	name := hostNameIn(env, env.Abs("config"), alias, 0)
	if name == "" {
		return alias
	}
	return strings.ToLower(strings.ReplaceAll(name, "%h", alias))
}

// hostNameIn returns the first HostName that applies to alias in a file, or "".
func hostNameIn(env config.Env, file, alias string, depth int) (name string) {
	text, _ := textfile.Read(file, maxConfigBytes)
	applies := true
	for line := range strings.Lines(text) {
		words := strings.FieldsFunc(line, func(r rune) bool { return unicode.IsSpace(r) || r == '=' || r == '"' })
		if len(words) < 2 {
			continue
		}
		keyword := strings.ToLower(words[0])
		switch {
		case keyword == "host":
			applies = matchesHost(words[1:], alias)
		case keyword == "match":
			applies = false // its conditions can run commands
		case keyword == "hostname" && applies:
			name = cmp.Or(name, words[1])
		case keyword == "include" && applies && depth < maxIncludeDepth:
			for _, glob := range words[1:] {
				files, _ := filepath.Glob(env.Abs(glob))
				for _, included := range files {
					name = cmp.Or(name, hostNameIn(env, included, alias, depth+1))
				}
			}
		}
	}
	return name
}

func matchesHost(patterns []string, alias string) bool {
	matched := false
	for _, pattern := range patterns {
		pattern, negated := strings.CutPrefix(strings.ToLower(pattern), "!")
		fits, _ := path.Match(pattern, alias)
		if fits && negated {
			return false
		}
		matched = matched || fits
	}
	return matched
}
