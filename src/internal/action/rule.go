package action

import (
	"path"
	"slices"
	"strings"

	"carryover/src/internal/words"
)

const (
	// ruleWords is how much of a rule is read. A longer text is an account, and would match anything.
	ruleWords = 60
	// punctuation may stand around a word without being part of it.
	punctuation = "`\"'“”‘’()[],;:!?"
)

// OfRule names every action, program and kind of file that a rule speaks of.
func OfRule(text string) []string {
	fields := strings.Fields(text)
	fields = fields[:min(len(fields), ruleWords)]
	plain := make([]string, len(fields))
	for i, field := range fields {
		plain[i] = strings.ToLower(strings.TrimRight(strings.Trim(field, punctuation), punctuation+"."))
	}
	var names []string
	for i := 0; i < len(plain); i++ {
		name, length := At(plain[i:])
		names = add(names, name)
		names = add(names, fileNamed(plain[i]))
		if mayBeProgram(fields, plain, i) {
			names = add(names, Program(path.Base(plain[i])))
		}
		i += max(0, length-1)
	}
	return names
}

// mayBeProgram errs towards too many: a word that is no program is never run.
func mayBeProgram(fields, plain []string, i int) bool {
	word := plain[i]
	if word == "" || word[0] == '-' || words.Stop(word) {
		return false
	}
	quoted := strings.HasPrefix(fields[i], "`")
	beforeFlag := i+1 < len(plain) && len(plain[i+1]) > 1 && plain[i+1][0] == '-'
	return quoted || beforeFlag || words.Distinctive(words.Stem(word))
}

// fileNamed names the files that a word stands for: a base name, an ending or a folder.
func fileNamed(word string) string {
	switch {
	case strings.Contains(word, "://"):
		return ""
	case strings.HasSuffix(word, "/"), strings.HasSuffix(word, "/*"), strings.HasSuffix(word, "/**"):
		return "folder:" + path.Base(strings.TrimRight(word, "/*"))
	}
	base := path.Base(word)
	star := strings.LastIndex(base, "*")
	if star >= 0 && strings.Contains(base[star:], ".") {
		return "file:*" + base[star+1:]
	}
	if strings.HasPrefix(base, ".") && len(base) > 1 {
		return "file:*" + base
	}
	if strings.Contains(base, "/") || base != word || !words.SourceFile(base) && !wellKnownFile(base) {
		return "" // a whole path is tied to its memory as a file
	}
	return "file:" + base
}

func wellKnownFile(base string) bool {
	return slices.Contains([]string{"makefile", "dockerfile", "justfile", "gemfile", "jenkinsfile"}, base)
}

// OfFile names every way in which a rule may speak of a file, given by its path in the project.
func OfFile(file string) []string {
	file = strings.ToLower(file)
	base := path.Base(file)
	names := []string{"file:" + base}
	for i, r := range base {
		if r == '.' || r == '_' || r == '-' {
			names = add(names, "file:*"+base[i:])
		}
	}
	for folder := range strings.SplitSeq(path.Dir(file), "/") {
		if folder != "." && folder != "" {
			names = add(names, "folder:"+folder)
		}
	}
	for word := range words.Split(file) {
		if word == "test" || word == "tests" || word == "spec" {
			names = add(names, Test)
		}
	}
	return names
}
