package words

import (
	"slices"
	"strings"
	"unicode/utf8"
)

// shortestStart is the least of a clipped phrase, in bytes, that still gives it away.
const shortestStart = 12

// Blank puts mark wherever text says what phrase says, give or take case,
// punctuation, inflection and filler, or where clipping has left only its
// start. A longer name, path or command that contains it stays whole. It also
// returns the passages that it took out.
func Blank(text, phrase, mark string) (blanked string, passages []string) {
	phrase = strings.TrimSuffix(phrase, "…")
	if phrase == "" {
		return text, nil
	}
	replace := func(passage string) {
		before := text
		text = ReplacePassages(text, len(passage), mark, func(s string) bool { return s == passage })
		if text != before {
			passages = append(passages, passage)
		}
	}
	replace(phrase)
	for _, passage := range rewordings(text, phrase) {
		replace(passage)
	}
	parts := strings.Split(text, "…")
	for _, clipped := range parts[:len(parts)-1] {
		start := clippedStart(clipped, phrase)
		if start != "" {
			replace(start + "…")
		}
	}
	return text, passages
}

// ReplacePassages puts mark in place of each passage of size bytes that stands alone and matches.
func ReplacePassages(text string, size int, mark string, matches func(passage string) bool) string {
	var kept strings.Builder
	from := 0
	for start := range text {
		end := start + size
		if start >= from && end <= len(text) && standsAlone(text[:start], text[end:]) && matches(text[start:end]) {
			kept.WriteString(text[from:start] + mark)
			from = end
		}
	}
	return kept.String() + text[from:]
}

// standsAlone reports whether what lies between two texts is no part of a longer word, path or quoted command.
func standsAlone(before, after string) bool {
	if strings.HasSuffix(before, "`") && strings.HasPrefix(after, " ") && strings.Count(before, "`")%2 == 1 {
		return false
	}
	left, size := utf8.DecodeLastRuneInString(before)
	if strings.ContainsRune(`/\-_.`, left) {
		left, _ = utf8.DecodeLastRuneInString(before[:len(before)-size])
	}
	right, size := utf8.DecodeRuneInString(after)
	if strings.ContainsRune(`/\-_.:@`, right) {
		right, _ = utf8.DecodeRuneInString(after[size:])
	}
	joins := func(r rune) bool { return wordRune(r) && !unspaced(r) }
	return !joins(left) && !joins(right)
}

// rewordings lists the passages of text that have the phrase's meaningful words, in order.
func rewordings(text, phrase string) []string {
	wanted := statement(phrase)
	tokens := statement(strings.ReplaceAll(text, "…", "   ")) // as many bytes, so the positions hold
	var passages []string
	for len(wanted) > 0 {
		at := find(tokens, wanted, func(a, b token) bool { return a.term == b.term })
		if at < 0 {
			break
		}
		passages = append(passages, text[tokens[at].start:tokens[at+len(wanted)-1].end])
		tokens = tokens[at+len(wanted):]
	}
	return slices.Compact(passages)
}

func clippedStart(clipped, phrase string) string {
	for n := min(len(phrase), len(clipped)); n >= shortestStart; n-- {
		end := clipped[len(clipped)-n:]
		if strings.EqualFold(end, phrase[:n]) {
			return end
		}
	}
	return ""
}
