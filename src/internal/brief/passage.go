package brief

import (
	"path"
	"slices"
	"strings"

	"carryover/src/internal/search/words"
	"carryover/src/internal/session"
)

// passageChars is the most of an earlier turn that one line gives.
const passageChars = 330

// passage is the run of whole sentences in a text that has most of the terms, and how many it has.
func passage(text string, terms []string) (best string, held int) {
	sentences := statements(text)
	found := make([][]string, len(sentences))
	for i, sentence := range sentences {
		found[i] = termsIn(sentence, terms)
	}
	held = -1
	for start := range sentences {
		if start > 0 && len(found[start]) == 0 {
			continue
		}
		end, length := start+1, len(sentences[start])
		for end < len(sentences) && length+len(sentences[end]) < passageChars {
			length += len(sentences[end]) + 1
			end++
		}
		together := slices.Concat(found[start:end]...)
		slices.Sort(together)
		count := len(slices.Compact(together))
		if count > held {
			best, held = strings.Join(sentences[start:end], " "), count
		}
	}
	return best, held
}

// statements are the sentences of a text, without the numbers of its lists, its questions, and an end that was cut.
func statements(text string) []string {
	all := session.Sentences(text)
	var whole []string
	for _, sentence := range all {
		number := strings.TrimRight(sentence, ".0123456789")
		if len(sentence)-len(number) == 2 && (number == "" || strings.HasSuffix(number, ": ") || strings.HasSuffix(number, ". ")) {
			sentence = strings.TrimSpace(number)
		}
		if sentence != "" && !strings.HasSuffix(sentence, "…") && !strings.HasSuffix(sentence, "?") {
			whole = append(whole, sentence)
		}
	}
	if len(whole) == 0 {
		return all
	}
	return whole
}

func termsIn(text string, terms []string) (found []string) {
	for word := range words.Split(text) {
		at := slices.IndexFunc(terms, func(term string) bool { return words.StemsTo(word, term) })
		if at >= 0 && !slices.Contains(found, terms[at]) {
			found = append(found, terms[at])
		}
	}
	return found
}

// turnLine words an earlier turn by what was asked, and the part of its outcome that has the terms.
func (r *request) turnLine(h Hit, terms []string) string {
	turn := h.Turn()
	text := Quote(turn.Prompt, 200)
	if turn.Outcome != "" {
		answer, _ := passage(turn.Outcome, terms)
		text = Quote(turn.Prompt, 110) + " → " + Quote(answer, passageChars)
	}
	about := ""
	if len(h.Files) > 0 {
		about = " on " + Quote(path.Base(h.Files[0]), 40)
	}
	return "- " + label(h) + about + ": " + text + " " + tag(h, r.Now)
}
