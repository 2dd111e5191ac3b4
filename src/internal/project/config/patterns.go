package config

import (
	"errors"
	"fmt"
	"path"
	"strings"
	"unicode"

	"github.com/bmatcuk/doublestar/v4"
)

// What people, word processors and chat programs put around and between the entries of a list.
const (
	quotes     = "\"'`“”„‟‘’‚«»‹›「」＂＇"
	bullets    = "-‐‑–—−•◦·"
	separators = ",;|\n，、；"
)

// readPatterns reads exclude entries from text, however their list was typed.
// An entry that could never match is an error, and the others are still returned.
func readPatterns(text string) ([]string, error) {
	var patterns []string
	var problems []error
	for _, entry := range splitList(unbracket(unquote(text))) {
		pattern, err := cleanPattern(entry)
		if err != nil {
			problems = append(problems, err)
			continue
		}
		patterns = append(patterns, pattern)
	}
	return patterns, errors.Join(problems...)
}

// unquote takes off the spaces, quotes and invisible characters around a value.
func unquote(text string) string {
	return strings.TrimFunc(text, func(r rune) bool {
		return unicode.IsSpace(r) || r > unicode.MaxASCII && unicode.Is(unicode.Cf, r) || strings.ContainsRune(quotes, r)
	})
}

// unbracket takes off the brackets around a whole list. Those of [ab]*.[ch] stay.
func unbracket(text string) string {
	pairs := []string{"[]"}
	if strings.ContainsAny(text, separators) { // alone, (admin) is a folder's name
		pairs = append(pairs, "()", "{}")
	}
	for _, pair := range pairs {
		inner, opened := strings.CutPrefix(text, pair[:1])
		inner, closed := strings.CutSuffix(inner, pair[1:])
		if opened && closed && strings.IndexByte(inner, pair[0]) <= strings.IndexByte(inner, pair[1]) {
			return inner
		}
	}
	return text
}

// splitList cuts text into its entries, without their bullets, quotes and comments.
func splitList(text string) []string {
	var entries []string
	add := func(entry string) {
		entry = strings.TrimLeft(unquote(entry), bullets)
		entry = unquote(strings.TrimPrefix(entry, "+ "))
		if entry != "" {
			entries = append(entries, entry)
		}
	}
	for line := range strings.Lines(text) {
		line = withoutComment(line)
		start := 0
		braces := 0
		for i, r := range line {
			switch {
			case r == '{':
				braces++
			case r == '}':
				braces--
			case braces <= 0 && separates(line[start:i], r, line[i+len(string(r)):]):
				add(line[start:i])
				start = i + len(string(r))
			}
		}
		add(line[start:])
	}
	return entries
}

func withoutComment(line string) string {
	line = " " + strings.ReplaceAll(line, "/# ", "/ # ")
	line, _, _ = strings.Cut(line, " #")
	line, _, _ = strings.Cut(line, " // ")
	return line
}

// separates reports whether r stands between two entries. A space or a colon
// can be part of a path, so it does only where one visibly ends or begins.
func separates(before string, r rune, after string) bool {
	if strings.ContainsRune(separators, r) {
		return true
	}
	if r == ':' {
		isDrive := len(strings.TrimLeft(unquote(before), bullets+" ")) == 1
		return !isDrive && !strings.HasPrefix(after, "//")
	}
	if !unicode.IsSpace(r) {
		return false
	}
	ends := strings.TrimRight(before, `/"”“»`) != before
	begins := strings.HasPrefix(after, "*") || strings.HasPrefix(after, "~/") || strings.HasPrefix(after, "./")
	begins = begins || strings.HasPrefix(after, ".env") || strings.HasPrefix(after, "‘") || strings.HasPrefix(after, "'")
	bulleted := strings.TrimLeft(after, bullets) != after
	if strings.HasPrefix(strings.TrimLeft(after, bullets), " ") { // "Work - Clients" is one folder
		bulleted = strings.TrimLeft(before, bullets+" ") != strings.TrimLeft(before, " ")
	}
	return ends || begins || bulleted || strings.HasPrefix(unquote(before), "*.")
}

// cleanPattern spells one entry as it is matched, or says why it can never match.
func cleanPattern(entry string) (string, error) {
	problem := patternProblem(entry)
	if problem != "" {
		return "", fmt.Errorf("the exclude entry %q %s", entry, problem)
	}
	pattern := forwardSlashes(entry)
	for _, home := range []string{"$HOME/", "${HOME}/", "%USERPROFILE%/"} {
		if strings.HasPrefix(pattern, home) {
			pattern = "~/" + pattern[len(home):]
		}
	}
	first, _, nested := strings.Cut(pattern, "/")
	isVariable := nested && first == strings.ToUpper(first) && strings.IndexAny(first, "$%") == 0 && !strings.Contains(first, ".")
	switch {
	case isVariable:
		return "", fmt.Errorf("the exclude entry %q holds a variable, which is not expanded; write the path out", entry)
	case !doublestar.ValidatePattern(pattern):
		return "", fmt.Errorf(`the exclude entry %q has a bracket or brace that is not closed; close it, or put \ before it`, entry)
	case strings.HasPrefix(path.Clean(pattern)+"/", "../"):
		return "", fmt.Errorf("the exclude entry %q leads out of the project; write the whole path, starting with ~ or /", entry)
	}
	return pattern, nil
}

// patternProblem recognises the syntax of other tools.
func patternProblem(entry string) string {
	switch {
	case strings.ContainsFunc(entry, unicode.IsControl):
		return `holds a control character, as \t or \n is between double quotes; write paths with /`
	case strings.HasPrefix(entry, "!"):
		return "starts with !, but there are no exceptions to an exclude; list only what is never recorded"
	case strings.Contains(entry, "://"):
		return "is an address; name the project or its folder"
	case strings.HasPrefix(entry, "^"), strings.HasSuffix(entry, "$"), strings.Contains(entry, `.*\.`):
		return "looks like a regular expression; write a pattern such as payroll/ or *.pem"
	}
	return ""
}

// forwardSlashes reads a Windows path on any system. A backslash before a bracket or brace escapes it.
func forwardSlashes(pattern string) string {
	if !strings.Contains(pattern, `\`) {
		return pattern
	}
	return strings.NewReplacer(`\[`, `\[`, `\]`, `\]`, `\{`, `\{`, `\}`, `\}`, `\ `, " ", `\`, "/").Replace(pattern)
}
