package words

import (
	"cmp"
	"strings"
	"sync"

	"github.com/blevesearch/snowballstem"
	"github.com/blevesearch/snowballstem/english"
	"github.com/blevesearch/snowballstem/russian"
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

// irregular maps the forms that no suffix rule reaches, so that "what did we choose" finds "we chose".
var irregular = sync.OnceValue(func() map[string]string {
	return map[string]string{
		"began": "begin", "begun": "begin", "broke": "break", "broken": "break", "brought": "bring", "built": "build",
		"bought": "buy", "caught": "catch", "children": "child", "chose": "choose", "chosen": "choose", "came": "come",
		"drew": "draw", "drawn": "draw", "felt": "feel", "found": "find", "forgot": "forget", "forgotten": "forget",
		"froze": "freeze", "frozen": "freeze", "gave": "give", "given": "give", "got": "get", "gotten": "get", "grew": "grow",
		"grown": "grow", "hid": "hide", "hidden": "hide", "held": "hold", "hung": "hang", "indices": "index", "kept": "keep",
		"knew": "know", "known": "know", "lost": "lose", "made": "make", "meant": "mean", "met": "meet", "paid": "pay",
		"ran": "run", "rebuilt": "rebuild", "rewrote": "rewrite", "rewritten": "rewrite", "said": "say", "saw": "see",
		"seen": "see", "sent": "send", "shown": "show", "spent": "spend", "took": "take", "taken": "take", "taught": "teach",
		"thought": "think", "threw": "throw", "thrown": "throw", "told": "tell", "wrote": "write", "written": "write",
	}
})

func regular(word string) string { return cmp.Or(irregular()[word], word) }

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

// isRussian reports whether a lower-case word has only letters of the Russian alphabet.
func isRussian(word string) bool {
	for _, r := range word {
		if r < 'а' || r > 'я' {
			return false
		}
	}
	return word != ""
}

func russianStem(word string) string {
	// Twice, because a form without an ending is cut further than the others:
	// системы gives систем, and систем gives сист.
	for range 2 {
		env := snowballstem.NewEnv(word)
		russian.Stem(env)
		if len(env.Current()) < len("баз") {
			break
		}
		word = env.Current()
	}
	return withoutFleetingVowel(word)
}

// withoutFleetingVowel drops the vowel that only some forms of a noun have:
// ошибок beside ошибки, настроек beside настройки.
func withoutFleetingVowel(stem string) string {
	letters := []rune(stem)
	n := len(letters)
	if n < 5 || !strings.ContainsRune("ое", letters[n-2]) || !strings.ContainsRune("кц", letters[n-1]) {
		return stem
	}
	if strings.ContainsRune("аеиоуыэюя", letters[n-3]) {
		return string(letters[:n-2]) + "й" + string(letters[n-1])
	}
	return string(letters[:n-2]) + string(letters[n-1])
}

func russianStop(word string) bool {
	switch word {
	case "а", "бы", "был", "была", "были", "было", "в", "во", "вы", "где", "для",
		"до", "же", "за", "и", "из", "или", "к", "как",
		"когда", "ли", "мы", "на", "не", "но", "о", "об", "он", "она",
		"они", "от", "по", "почему", "при", "с", "со", "так", "то",
		"ты", "у", "что", "чтобы", "это", "я":
		return true
	}
	return false
}
