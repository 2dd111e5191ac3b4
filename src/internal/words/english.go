package words

import (
	"strings"

	"github.com/blevesearch/snowballstem"
	"github.com/blevesearch/snowballstem/english"
)

// Stem reduces a lower-case word to its term.
func Stem(word string) string {
	if isRussian(word) {
		return russianStem(word)
	}
	word = regular(word)
	if len(word) < 4 || strings.ContainsFunc(word, func(r rune) bool { return r < 'a' || r > 'z' }) {
		return word
	}
	env := snowballstem.NewEnv(word)
	english.Stem(env)
	return env.Current()
}

// Stop reports whether a lower-case word says nothing about a text's subject.
// "go" is kept, being a language. A switch costs nothing at start-up.
func Stop(word string) bool {
	switch word {
	case "a", "about", "after", "again", "all", "also", "am", "an", "and", "any", "are", "aren", "as", "at",
		"be", "because", "been", "before", "being", "both", "but", "by", "can", "could", "couldn", "d",
		"did", "didn", "do", "does", "doesn", "doing", "don", "during", "each", "for", "from",
		"had", "has", "hasn", "have", "haven", "having", "he", "her", "here", "hers", "him", "his", "how",
		"i", "if", "in", "into", "is", "isn", "it", "its", "just", "let", "lets", "ll", "m", "me", "might", "my",
		"no", "nor", "not", "now", "of", "on", "or", "our", "ours", "please", "re", "s", "shall", "she",
		"should", "shouldn", "so", "some", "such", "t", "than", "that", "the", "their", "theirs", "them",
		"then", "there", "these", "they", "this", "those", "to", "too", "us", "ve", "very",
		"was", "wasn", "we", "were", "weren", "what", "when", "where", "which", "while", "who", "whom",
		"whose", "why", "will", "with", "would", "wouldn", "you", "your", "yours":
		return true
	}
	return russianStop(word)
}

// regular maps the irregular forms that no suffix rule reaches, so that "what
// did we choose" finds "we chose".
func regular(word string) string {
	switch word {
	case "began", "begun":
		return "begin"
	case "broke", "broken":
		return "break"
	case "brought":
		return "bring"
	case "built":
		return "build"
	case "bought":
		return "buy"
	case "caught":
		return "catch"
	case "children":
		return "child"
	case "chose", "chosen":
		return "choose"
	case "came":
		return "come"
	case "drew", "drawn":
		return "draw"
	case "felt":
		return "feel"
	case "found":
		return "find"
	case "forgot", "forgotten":
		return "forget"
	case "froze", "frozen":
		return "freeze"
	case "gave", "given":
		return "give"
	case "got", "gotten":
		return "get"
	case "grew", "grown":
		return "grow"
	case "hid", "hidden":
		return "hide"
	case "held":
		return "hold"
	case "hung":
		return "hang"
	case "indices":
		return "index"
	case "kept":
		return "keep"
	case "knew", "known":
		return "know"
	case "lost":
		return "lose"
	case "made":
		return "make"
	case "meant":
		return "mean"
	case "met":
		return "meet"
	case "paid":
		return "pay"
	case "ran":
		return "run"
	case "rebuilt":
		return "rebuild"
	case "rewrote", "rewritten":
		return "rewrite"
	case "said":
		return "say"
	case "saw", "seen":
		return "see"
	case "sent":
		return "send"
	case "shown":
		return "show"
	case "spent":
		return "spend"
	case "took", "taken":
		return "take"
	case "taught":
		return "teach"
	case "thought":
		return "think"
	case "threw", "thrown":
		return "throw"
	case "told":
		return "tell"
	case "wrote", "written":
		return "write"
	}
	return word
}

// StemsTo reports whether a lower-case word has the given term. It is far
// quicker than Stem when the answer is no.
func StemsTo(word, term string) bool {
	word = regular(word)
	rewritten := 2 // a stem's last two letters can be rewritten
	if isRussian(term) {
		rewritten = len("ок")
	}
	shared := max(1, len(term)-rewritten)
	return len(word) >= shared && len(term) > 0 && word[:shared] == term[:shared] && Stem(word) == term
}
