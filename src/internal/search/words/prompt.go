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
		case "ok", "okay", "k", "kk", "y", "yes", "yeah", "yep", "yup", "sure", "no", "nope", "n", "fine", "good", "great", "nice",
			"cool", "perfect", "excellent", "awesome", "thanks", "thank", "thx", "ty", "you", "please", "pls", "go", "on", "ahead",
			"for", "it", "do", "that", "this", "continue", "proceed", "carry", "keep", "going", "next", "again", "try", "retry",
			"resume", "done", "lgtm", "looks", "sounds", "to", "me", "let", "lets", "s", "and", "then", "now", "right", "alright",
			"all", "so", "work", "job", "very", "much", "hi", "hello", "hey", "got", "agreed", "correct",
			"好", "好的", "继续", "はい", "続けて", "oui", "ja", "sí", "si", "weiter", "merci", "danke", "gracias":
		default:
			if len(word) > 1 {
				return false
			}
		}
	}
	return true
}

const maxPaths = 500

// Paths lists the words of text that could be paths: those with a slash or a dot inside.
func Paths(text string) []string {
	var paths []string
	for word := range strings.FieldsFuncSeq(text, endsPath) {
		if !strings.ContainsAny(word, "./") || strings.Contains(word, "://") {
			continue
		}
		word = withoutUnspacedWords(word)
		word = strings.TrimRight(strings.TrimPrefix(word, "@"), ".:!?")
		drive := min(len("C:"), len(word))
		lineNumber := strings.IndexAny(word[drive:], ":#")
		if lineNumber >= 0 {
			word = word[:drive+lineNumber]
		}
		if !strings.ContainsAny(word, "./") || !strings.ContainsFunc(word, unicode.IsLetter) {
			continue
		}
		word = strings.TrimPrefix(word, "./")
		if len(paths) < maxPaths && !slices.Contains(paths, word) {
			paths = append(paths, word)
		}
	}
	return paths
}

// endsPath reports whether r is a space or punctuation that stands around a path, in any script.
func endsPath(r rune) bool {
	if r > unicode.MaxASCII {
		return unicode.IsSpace(r) || unicode.IsPunct(r) && r != '・' || strings.ContainsRune("＜＞＝｜｀", r)
	}
	return unicode.IsSpace(r) || strings.ContainsRune("`'\"()[]{}<>,;=|", r)
}

// withoutUnspacedWords takes a path out of a sentence in a script that has no
// spaces: 修改src/a.go的注释. A path's own names, as in 文档/说明.md, stay.
func withoutUnspacedWords(word string) string {
	trimmed := strings.TrimRightFunc(word, unspaced)
	if len(path.Ext(trimmed)) > 1 {
		word = trimmed
	}
	trimmed = strings.TrimLeftFunc(word, unspaced)
	if strings.IndexAny(trimmed, "./") > 2 {
		word = trimmed
	}
	return word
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
	return slices.Contains([]string{
		"go", "py", "js", "jsx", "ts", "tsx", "mjs", "rs", "java", "kt", "cs", "rb", "php", "swift", "c", "h", "cc", "cpp", "sh", "sql",
		"md", "json", "yaml", "yml", "toml", "html", "css", "scss", "vue", "svelte", "proto", "tf", "xml", "lock", "mod",
		"txt", "cfg", "ini",
	}, ext)
}
