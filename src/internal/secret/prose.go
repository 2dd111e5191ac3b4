package secret

import "strings"

// maxBetween is how many words may stand between "the password for" and its "is".
const maxBetween = 10

// inSentence finds the value in "the password is x", "password for admin: x" and "password x".
func inSentence(text string, from int, name string, kind label) span {
	isVerb := strings.EqualFold(name, "pass") && !afterUserName(text, from-len("pass ")) // "the pass in 20ms"
	if isVerb && !strings.HasPrefix(text[from:], "is ") {
		return span{}
	}
	if kind == passwordLabel {
		found := quotedAfter(text, from, name)
		if found.found() {
			return found
		}
	}
	near := within(text, from)
	w, i := nextWord(near, from)
	linked := links(w)
	// The further a value is from its name, the more it must look like a secret.
	doubtful := len(name) <= 4 && kind == passwordLabel
	if among(w, "for of on in at") {
		doubtful = doubtful || among(w, "in at")
		for n := 0; n < maxBetween && !linked && w != "" && strings.IndexByte(".?!;", w[len(w)-1]) < 0; n++ {
			w, i = nextWord(near, i)
			linked = links(w) && w != "to" || strings.HasSuffix(w, ":")
			doubtful = doubtful || n >= 4 || w == "was"
			if w != "to" {
				continue
			}
			found := evident(near, i, name, kind)
			if found.found() && kinds(near[i:found.end])&(dot|base64Sign) == 0 {
				return found
			}
		}
	}
	if !linked {
		return withoutVerb(text, from, name, kind)
	}
	again, after := nextWord(near, i)
	if again == "now" || again == "still" || again == "just" {
		i = after
	}
	if kind == passwordLabel && w != "to" && !doubtful {
		found := lastWord(near, i)
		if found.found() {
			return found
		}
		found = phrase(text, i, name, false)
		if found.found() {
			return found
		}
	}
	// Backticks in prose hold names far more often than values.
	if at(near, i) == '`' {
		i++
	}
	if doubtful {
		return evident(text, i, name, kind)
	}
	return value(text, i, name, kind, inProse)
}

// nextWord is the word at text[i:], and where the one after it starts.
func nextWord(text string, i int) (w string, next int) {
	end := until(text, i, blank|newline, "")
	return text[i:end], skip(text, end, blank)
}

// withoutVerb accepts only what could not be a word: .netrc, or "use password hunter2".
func withoutVerb(text string, from int, name string, kind label) span {
	near := within(text, from)
	start := skip(near, from, quote)
	v := near[start:bareEnd(near, start, "")]
	k := kinds(v)
	isPassword := len(v) >= 6 && k&digit != 0 && k&letter != 0 && k&(joiner|dot|base64Sign) == 0 || chosen(v)
	isVariable := kinds(name)&(lower|joiner) == joiner && kind == tokenLabel && chosen(v) // setx API_TOKEN x
	if random(v) && k&letter == letter || kind == passwordLabel && isPassword || isVariable {
		return value(text, from, name, kind, inProse)
	}
	return span{}
}

// pin finds the digits of "my PIN is 4821". In small letters, a pin is more often a chip's or a version's.
func pin(text string, start, end int) span {
	c := cursor{text: within(text, end), span: span{end, end}}
	if !strings.HasSuffix(text[start:end], "PIN") && !among(wordBefore(text, start), "my card sim") {
		return span{}
	}
	for n := 0; n < 3 && c.advance(); n++ {
		v := text[c.start:c.end]
		if c.linked && len(v) >= 4 && len(v) <= 8 && only(v, digit) {
			return c.span
		}
	}
	return span{}
}

// recoveryPhrase finds the twelve or more plain words that restore a wallet.
func recoveryPhrase(text string, from int) span {
	c := cursor{text: within(text, from), span: span{from, from}}
	var found span
	count := 0
	for c.advance() {
		w := text[c.start:c.end]
		if count == 0 && w == "is" {
			continue
		}
		if len(w) < 3 || len(w) > 8 || !only(w, lower) || among(w, "the and for with") {
			break
		}
		if count == 0 {
			found.start = c.start
		}
		found.end = c.end
		count++
	}
	if count < 12 {
		return span{}
	}
	return found
}

// grammar are words that a remark about a password has, and a generated phrase has not.
const grammar = "a an the is are was be been not no never only must should can cannot will may has have in on at of for to from by with " +
	"and or if when as it its this that see use ask same none any too very least"

// phrase finds a password of several plain words, which run to the end of the line or the sentence.
// After "passphrase:" only a first word of grammar speaks against it.
func phrase(text string, from int, name string, signed bool) span {
	near := within(text, from)
	least := 4
	lenient := false
	if hasSuffixFold(name, "passphrase") {
		least = 3
		lenient = signed
	}
	for i, n := from, 1; len(name) > 4; n++ {
		end := skip(near, i, word)
		w := near[i:end]
		if w == "" || (n == 1 || !lenient) && among(w, grammar) || !lenient && !only(w, lower) ||
			n == 1 && (typeName(w) || describes(w) && w != "correct") {
			break
		}
		c := at(text, end)
		if endsLine(text, end) || (c == '.' || c == ',') && (endsLine(text, end+1) || text[end+1] == ' ') {
			if n < least {
				break
			}
			return span{from, end}
		}
		if at(near, end) != ' ' {
			break
		}
		i = end + 1
	}
	return span{}
}

func links(w string) bool { return w == "is" || w == "is:" || w == "was" || w == "to" }

// lastWord finds a password of letters alone: it ends the sentence and says nothing about a password.
func lastWord(text string, from int) span {
	end := skip(text, from, word)
	v := text[from:end]
	after := at(text, end)
	if after == '.' || after == ',' {
		after = at(text, end+1)
		if is(after, blank) {
			after = 0
		}
	}
	if len(v) < 4 || after != 0 && !is(after, newline) || describes(v) || standsIn(v) || typeName(v) || namesSecret(v) {
		return span{}
	}
	return span{from, end}
}

// describes reports whether v is what a sentence says about a password: "required", "missing", "wrong".
func describes(v string) bool {
	for _, ending := range [...]string{"ed", "ing", "ble", "ive", "al", "ent", "ary", "ory", "less"} {
		if hasSuffixFold(v, ending) && only(v, letter|joiner) {
			return true
		}
	}
	return among(v, "wrong right correct incorrect valid invalid empty blank weak strong short long set unset fine okay good bad "+
		"safe unsafe secure insecure known unknown hidden shown gone lost kept here there below above plaintext plain "+
		"random old new stale same reset private public clear read written given taken broken mismatch error")
}
