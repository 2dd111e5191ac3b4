package textfile

import "strings"

// Frontmatter parts a Markdown text into the YAML between its two lines of ---
// and the body after them. The first of those must be the text's first line.
// Without both, the whole text is the body.
func Frontmatter(text string) (header, body string, found bool) {
	first, rest, _ := strings.Cut(text, "\n")
	if !isFence(first) {
		return "", text, false
	}
	end := 0
	for line := range strings.Lines(rest) {
		if isFence(line) {
			return rest[:end], rest[end+len(line):], true
		}
		end += len(line)
	}
	return "", text, false
}

func isFence(line string) bool { return strings.TrimRight(line, " \t\u00a0\n") == "---" }
