package secret

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

const maxTag = 256

// withoutPrivate removes <private> elements. One that is never closed runs to the end of the text.
func withoutPrivate(text string) string { return replace(text, privatePassages(text), "") }

// privatePassages finds the outermost <private> elements, with their tags.
func privatePassages(text string) []span {
	var passages []span
	depth := 0
	spare := -1 // closing tags ahead that only a doubtful tag can have opened; counted when first needed
	for tag, step := nextTag(text, 0); tag.found(); tag, step = nextTag(text, tag.end) {
		if step > 0 && doubtfulTag(text, tag) {
			if spare < 0 {
				spare = max(0, spareClosers(text, tag.end)-depth)
			}
			if spare == 0 {
				continue
			}
			spare--
		}
		if step > 0 && depth == 0 {
			passages = append(passages, span{tag.start, len(text)})
		}
		if step < 0 && depth == 1 {
			passages[len(passages)-1].end = tag.end
		}
		depth = max(0, depth+step)
	}
	return passages
}

// doubtfulTag reports whether an opening tag means something else unless it is closed: the
// placeholder <private key>, the type List<Private>, the component <Private />, or `<private>` as a quotation.
func doubtfulTag(text string, tag span) bool {
	written := text[tag.start:tag.end]
	before := at(text, tag.start-1)
	after := at(text, tag.end)
	isType := strings.HasPrefix(written, "<Private") && (is(before, word) || before == ':') && !is(after, alnum) && after < utf8.RuneSelf
	isComponent := strings.HasPrefix(written, "<Private") && strings.HasSuffix(written, "/>")
	return isType || isComponent || before == '`' && after == '`' || hasSuffixFold(written, " key>")
}

// spareClosers counts the closing tags in text[from:] that no sure opening tag there accounts for.
func spareClosers(text string, from int) int {
	var spare, depth int
	for tag, step := nextTag(text, from); tag.found(); tag, step = nextTag(text, tag.end) {
		switch {
		case step > 0 && doubtfulTag(text, tag):
		case step < 0 && depth == 0:
			spare++
		default:
			depth += step
		}
	}
	return spare
}

func nextTag(text string, from int) (tag span, step int) {
	for {
		n := strings.IndexByte(text[from:], '<')
		if n < 0 {
			return span{}, 0
		}
		from += n
		size, step := privateTag(text[from:])
		if size > 0 {
			return span{from, from + size}, step
		}
		from++
	}
}

// privateTag measures the tag that s starts with; step is 1 when it opens and -1 when it closes.
func privateTag(s string) (size, step int) {
	s = s[:min(len(s), maxTag)]
	i := skip(s, 1, blank)
	step = 1
	if at(s, i) == '/' {
		i = skip(s, i+1, blank)
		step = -1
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

// HasPrivateProse reports whether a <private> passage is more than one value. Hide finds a value again, but prose can be reworded.
func HasPrivateProse(text string) bool {
	return slices.ContainsFunc(privatePassages(text), func(p span) bool {
		return strings.ContainsFunc(strings.TrimSpace(withoutTags(text[p.start:p.end])), func(r rune) bool {
			return unicode.IsSpace(r) || r >= firstCJK
		})
	})
}
