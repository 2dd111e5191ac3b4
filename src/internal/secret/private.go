package secret

import "strings"

const maxTag = 256

// withoutPrivate removes <private> elements. One that is never closed runs to the end of the text.
func withoutPrivate(text string) string {
	var out strings.Builder
	kept, depth := 0, 0
	var searched, closed bool
	for i := 0; ; {
		n := strings.IndexByte(text[i:], '<')
		if n < 0 {
			break
		}
		start := i + n
		size, step := privateTag(text[start:])
		i = start + max(size, 1)
		if size == 0 || depth+step < 0 {
			continue
		}
		// "<private key>" stands for a value, unless something closes it.
		if step > 0 && hasSuffixFold(text[start:i], " key>") {
			if !searched {
				searched, closed = true, closesPrivate(text[i:])
			}
			if !closed {
				continue
			}
		}
		if depth == 0 {
			out.WriteString(text[kept:start])
		}
		depth += step
		kept = i
	}
	if kept == 0 {
		return text
	}
	if depth == 0 {
		out.WriteString(text[kept:])
	}
	return out.String()
}

func closesPrivate(text string) bool {
	for i := range len(text) {
		if text[i] == '<' {
			if _, step := privateTag(text[i:]); step < 0 {
				return true
			}
		}
	}
	return false
}

// privateTag measures the tag that s starts with; step is 1 when it opens and -1 when it closes.
func privateTag(s string) (size, step int) {
	s = s[:min(len(s), maxTag)]
	i, step := skip(s, 1, blank), 1
	if at(s, i) == '/' {
		i, step = skip(s, i+1, blank), -1
	}
	if !hasPrefixFold(s[i:], "private") {
		return 0, 0
	}
	i += len("private")
	if at(s, i) == '>' {
		return i + 1, step
	}
	// "a < private && b > c" is a comparison.
	if !is(at(s, i), blank|newline) {
		return 0, 0
	}
	attributes, _, closed := strings.Cut(s[i:], ">")
	spaced := is(s[1], blank) && strings.TrimSpace(attributes) != ""
	if spaced || !closed && !strings.Contains(attributes, "=") {
		return 0, 0
	}
	return min(i+len(attributes)+1, len(s)), step
}
