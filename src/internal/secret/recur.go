package secret

import (
	"slices"
	"strings"
	"unicode"

	"carryover/src/internal/search/words"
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
//   - each short passage as a whole, and the numbers, addresses and codes of any;
//   - the passages' names and other uncommon words, unless the rest of text has them too.
func Values(text string) []string {
	text = strings.ToValidUTF8(text, "\uFFFD")
	var values valueList
	public := withoutPrivate(text)
	values.addSecrets(public, func(v string) bool { return len(v) >= shortestValue && !only(v, lower) })
	passages := privatePassages(text)
	if len(passages) == 0 {
		return values
	}
	// With its label, which may stand before the passage.
	values.addSecrets(withoutTags(text), func(v string) bool {
		holdsIt := func(p span) bool { return strings.Contains(text[p.start:p.end], v) }
		return len(v) >= shortestPrivate && slices.ContainsFunc(passages, holdsIt)
	})
	var uncommon valueList
	for _, p := range passages {
		passage := withoutTags(text[p.start:p.end])
		holdsValue := values.addPassage(passage)
		uncommon.addUncommon(passage, holdsValue)
	}
	for _, w := range uncommon {
		if len(wholeWords(public, w)) == 0 {
			values.add(w)
		}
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

// addPassage reports whether the passage holds a secret, a number or the like.
func (l *valueList) addPassage(passage string) (holdsValue bool) {
	holdsValue = slices.ContainsFunc(*l, func(v string) bool { return strings.Contains(passage, v) })
	whole := strings.Trim(passage, " \t\r\n.\"'`")
	if len(whole) >= shortestPrivate && len(whole) <= longestPassage {
		l.add(whole)
	}
	for w := range strings.FieldsFuncSeq(passage, endsPrivateWord) {
		w = strings.TrimRight(strings.Trim(w, ".,?*"), "/")
		if distinctive(w) {
			l.add(w)
			l.add(strings.Trim(w, "$!")) // an amount, or the end of an exclamation
			holdsValue = true
		}
	}
	return holdsValue
}

// addUncommon adds the words that may be what a passage keeps private: "the wifi is swordfish".
// Beside a value, only names count; the other words merely say what the value is.
func (l *valueList) addUncommon(passage string, holdsValue bool) {
	for w := range strings.FieldsFuncSeq(passage, endsPrivateWord) {
		if len(*l) == maxValues {
			return
		}
		w = strings.Trim(w, ".,?!*")
		initial, _ := runeAt(w, 0)
		if len(w) < shortestPrivate || kinds(w)&digit != 0 || namesSecret(w) || holdsValue && !unicode.IsUpper(initial) {
			continue
		}
		small := strings.ToLower(w)
		if !words.Stop(small) && words.Distinctive(words.Stem(small)) {
			l.add(w)
		}
	}
}

// firstCJK opens the scripts that put no spaces between words.
const firstCJK = 0x2e80

func endsPrivateWord(r rune) bool {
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
	var tags []span
	for tag, _ := nextTag(text, 0); tag.found(); tag, _ = nextTag(text, tag.end) {
		tags = append(tags, tag)
	}
	return replace(text, tags, "")
}

// Hide replaces each occurrence of the values with "[redacted]". A short value,
// or a plain word, counts only where it is a word by itself, but in any letter case.
func Hide(text string, values []string) string {
	// The longest goes first, since it may hold a shorter one.
	for _, v := range slices.SortedFunc(slices.Values(values), func(a, b string) int { return len(b) - len(a) }) {
		switch {
		case v == "":
		case len(v) < shortestValue || plainWord(v):
			text = replace(text, wholeWords(text, v), mark)
		default:
			text = strings.ReplaceAll(text, v, mark)
		}
	}
	return text
}

// wholeWords finds w, in any letter case, where no letter or digit touches it.
func wholeWords(text, w string) (found []span) {
	for i := 0; i < len(text); i++ {
		if text[i]|0x20 != w[0]|0x20 || !hasPrefixFold(text[i:], w) {
			continue
		}
		if !is(at(text, i-1), alnum) && !is(at(text, i+len(w)), alnum) {
			found = append(found, span{i, i + len(w)})
			i += len(w) - 1
		}
	}
	return found
}
