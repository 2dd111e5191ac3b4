package secret

import (
	"slices"
	"strings"
	"unicode"
)

const (
	shortestValue   = 6 // bytes, of a value that is looked for even inside a word
	shortestPrivate = 4
	longestPassage  = 80
	maxValues       = 96
)

// Values returns what must not be repeated from text, so that Hide can find it
// again where nothing announces it. It stops at 96 values, in this order:
//   - the secrets that Redact would replace, but for those that could be
//     ordinary text: under six bytes, or a word in small letters;
//   - all secrets inside <private> passages;
//   - each short passage as a whole, and the distinctive words of any.
func Values(text string) []string {
	text = strings.ToValidUTF8(text, "\uFFFD")
	var values valueList
	values.addSecrets(withoutPrivate(text), func(v string) bool { return len(v) >= shortestValue && !only(v, lower) })
	passages := privatePassages(text)
	if len(passages) == 0 {
		return values
	}
	// With its label, which may stand before the passage.
	values.addSecrets(withoutTags(text), func(v string) bool {
		holdsIt := func(p span) bool { return strings.Contains(text[p.start:p.end], v) }
		return len(v) >= shortestPrivate && slices.ContainsFunc(passages, holdsIt)
	})
	for _, passage := range passages {
		values.addPassage(withoutTags(text[passage.start:passage.end]))
	}
	return values
}

type valueList []string

func (l *valueList) add(v string) {
	if len(*l) < maxValues && !strings.Contains(mark, v) && !slices.Contains(*l, v) {
		*l = append(*l, strings.Clone(v))
	}
}

func (l *valueList) addSecrets(text string, wanted func(string) bool) {
	s := scanner{text: text}
	for at := s.next(); at.found() && len(*l) < maxValues; at = s.next() {
		if wanted(text[at.start:at.end]) {
			l.add(text[at.start:at.end])
		}
	}
}

func (l *valueList) addPassage(passage string) {
	whole := strings.Trim(passage, " \t\r\n.\"'`")
	if len(whole) >= shortestPrivate && len(whole) <= longestPassage {
		l.add(whole)
	}
	for w := range strings.FieldsFuncSeq(passage, endsPrivateWord) {
		w = strings.TrimRight(strings.Trim(w, ".,?*"), "/")
		if distinctive(w) {
			l.add(w)
			l.add(strings.Trim(w, "$!")) // an amount, or the end of an exclamation
		}
	}
}

func endsPrivateWord(r rune) bool {
	const firstCJK = 0x2e80
	return unicode.IsSpace(r) || r >= firstCJK || strings.ContainsRune("\"'`“”‘’«»()[]{}<>|;:=€£", r)
}

// distinctive reports whether a word of a private passage is a value rather
// than language: a number, an address, a code or a password.
func distinctive(w string) bool {
	isYear := len(w) == 4 && only(w, digit) && (strings.HasPrefix(w, "19") || strings.HasPrefix(w, "20"))
	if len(w) < shortestPrivate || isYear || typeName(w) {
		return false
	}
	isHost := strings.Count(w, ".") >= 2 && len(w) > 8
	return kinds(w)&digit != 0 || strings.Contains(w[1:], "@") || isHost || chosen(w) || random(w) || longestRun(w) >= 20
}

func withoutTags(text string) string {
	var out strings.Builder
	kept := 0
	for tag, _ := nextTag(text, 0); tag.found(); tag, _ = nextTag(text, tag.end) {
		out.WriteString(text[kept:tag.start])
		kept = tag.end
	}
	out.WriteString(text[kept:])
	return out.String()
}

// Hide replaces each occurrence of the values with "[redacted]". A short value,
// or a plain word, counts only where it is a word by itself.
func Hide(text string, values []string) string {
	// The longest goes first, since it may hold a shorter one.
	for _, v := range slices.SortedFunc(slices.Values(values), func(a, b string) int { return len(b) - len(a) }) {
		switch {
		case v == "" || !strings.Contains(text, v):
		case len(v) < shortestValue || plainWord(v):
			text = hideWord(text, v)
		default:
			text = strings.ReplaceAll(text, v, mark)
		}
	}
	return text
}

func hideWord(text, w string) string {
	var out strings.Builder
	for from := 0; ; {
		n := strings.Index(text[from:], w)
		if n < 0 {
			return out.String() + text[from:]
		}
		start := from + n
		end := start + len(w)
		out.WriteString(text[from:start])
		if is(at(text, start-1), alnum) || is(at(text, end), alnum) {
			out.WriteString(w)
		} else {
			out.WriteString(mark)
		}
		from = end
	}
}
