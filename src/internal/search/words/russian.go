package words

import (
	"strings"

	"github.com/blevesearch/snowballstem"
	"github.com/blevesearch/snowballstem/russian"
)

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
