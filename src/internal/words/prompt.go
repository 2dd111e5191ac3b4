package words

import (
	"path"
	"slices"
	"strings"
	"unicode"
)

// Trivial reports whether a prompt only nods or nudges: "ok", "yes please", "go on".
func Trivial(prompt string) bool {
	if len(prompt) > 80 {
		return false
	}
	for word := range strings.FieldsFuncSeq(strings.ToLower(prompt), func(r rune) bool { return !wordRune(r) }) {
		switch word {
		case "ok", "okay", "k", "kk", "y", "yes", "yeah", "yep", "yup", "sure", "no", "nope", "n", "fine", "good", "great", "nice", "cool", "perfect",
			"excellent", "awesome", "thanks", "thank", "thx", "ty", "you", "please", "pls", "go", "on", "ahead", "for", "it", "do", "that", "this",
			"continue", "proceed", "carry", "keep", "going", "next", "again", "try", "retry", "resume", "done", "lgtm", "looks", "sounds", "to", "me",
			"let", "lets", "s", "and", "then", "now", "right", "alright", "all", "so", "work", "job", "very", "much", "hi", "hello", "hey", "got", "agreed", "correct",
			"好", "好的", "继续", "はい", "続けて", "oui", "ja", "sí", "si", "weiter", "merci", "danke", "gracias":
		default:
			if len(word) > 1 {
				return false
			}
		}
	}
	return true
}

// Paths lists the words of text that could be paths: those with a slash or a dot inside.
func Paths(text string) []string {
	var paths []string
	for word := range strings.FieldsFuncSeq(text, func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune("`'\"()[]{}<>,;=|", r) }) {
		if !strings.ContainsAny(word, "./") || strings.Contains(word, "://") {
			continue
		}
		word = strings.TrimRight(strings.TrimPrefix(word, "@"), ".:!?")
		if at := strings.IndexAny(word[min(2, len(word)):], ":#"); at >= 0 {
			word = word[:at+2] // a line number
		}
		if strings.ContainsAny(word, "./") && strings.ContainsFunc(word, unicode.IsLetter) && len(paths) < 500 && !slices.Contains(paths, strings.TrimPrefix(word, "./")) {
			paths = append(paths, strings.TrimPrefix(word, "./"))
		}
	}
	return paths
}

// SourceFile reports whether a word from Paths surely names something inside a
// project, rather than a host, a version, "and/or" or Node.js.
func SourceFile(word string) bool {
	ext := strings.TrimPrefix(path.Ext(word), ".")
	switch {
	case strings.HasPrefix(word, "/"), strings.HasPrefix(word, "~"), strings.Contains(word, ".."), strings.Contains(word, "*"):
		return false
	case strings.HasSuffix(word, "/"):
		return true
	case !strings.Contains(word, "/") && unicode.IsUpper(rune(word[0])) && ext == "js":
		return false
	}
	return slices.Contains([]string{"go", "py", "js", "jsx", "ts", "tsx", "mjs", "rs", "java", "kt", "cs", "rb", "php", "swift", "c", "h", "cc", "cpp", "sh", "sql",
		"md", "json", "yaml", "yml", "toml", "html", "css", "scss", "vue", "svelte", "proto", "tf", "xml", "lock", "mod", "txt", "cfg", "ini"}, ext)
}
