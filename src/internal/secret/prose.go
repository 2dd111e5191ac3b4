package secret

import (
	"cmp"
	"strings"
)

// maxBetween is how many words may stand between "the password for" and its "is".
const maxBetween = 10

// inSentence finds the value in "the password is x", "password for admin: x" and "password x".
func inSentence(text string, start, from int, name string, kind label) span {
	if kind == weakLabel && hasSuffixFold(text[:start], "api ") {
		kind = tokenLabel
	}
	if kind == passwordLabel {
		if strings.EqualFold(name, "pass") {
			return span{} // "tests pass in 20ms"
		}
		if found := quotedAfter(text, from, name); found.found() {
			return found
		}
	}
	near := text[:min(len(text), from+maxLook)]
	next := func(i int) (string, int) {
		end := until(near, i, blank|newline, "")
		return near[i:end], skip(near, end, blank)
	}
	w, i := next(from)
	linked := links(w)
	// The further a value is from its name, the more it must look like a secret.
	doubtful := len(name) <= 4 && kind == passwordLabel
	if among(w, "for of on in at") {
		doubtful = doubtful || among(w, "in at")
		for n := 0; n < maxBetween && !linked && w != "" && strings.IndexByte(".?!;", w[len(w)-1]) < 0; n++ {
			w, i = next(i)
			linked = links(w) && w != "to" || strings.HasSuffix(w, ":")
			doubtful = doubtful || n >= 4 || w == "was"
			if w == "to" {
				if found := telling(near, i, name, kind); found.found() && kinds(near[i:found.end])&(dot|base64Sign) == 0 {
					return found
				}
			}
		}
	}
	if !linked {
		// Without a verb, only what could not be a word counts: .netrc, or "use password hunter2".
		v := near[from:bareEnd(near, from, "")]
		if random(v) && kinds(v)&letter == letter || kind == passwordLabel && len(v) >= 6 && kinds(v)&digit != 0 && kinds(v)&letter != 0 && kinds(v)&(joiner|dot|base64Sign) == 0 {
			return value(text, from, name, kind, inProse)
		}
		return span{}
	}
	if again, after := next(i); again == "now" || again == "still" || again == "just" {
		i = after
	}
	if kind == passwordLabel && w != "to" && !doubtful {
		if found := cmp.Or(lastWord(near, i), phrase(text, i, name, false)); found.found() {
			return found
		}
	}
	// Backticks in prose hold names far more often than values.
	if at(near, i) == '`' {
		i++
	}
	if doubtful {
		return telling(text, i, name, kind)
	}
	return value(text, i, name, kind, inProse)
}

// grammar are words that a remark about a password has, and a generated phrase has not.
const grammar = "a an the is are was be been not no never only must should can cannot will may has have in on at of for to from by with " +
	"and or if when as it its this that see use ask same none any too very least"

// phrase finds a password of several plain words, which run to the end of the line or the sentence.
// After "passphrase:" only a first word of grammar speaks against it.
func phrase(text string, from int, name string, signed bool) span {
	near := text[:min(len(text), from+maxLook)]
	least, lenient := 4, false
	if hasSuffixFold(name, "passphrase") {
		least, lenient = 3, signed
	}
	for i, n := from, 1; len(name) > 4; n++ {
		end := skip(near, i, word)
		w := near[i:end]
		if w == "" || (n == 1 || !lenient) && among(w, grammar) || !lenient && !only(w, lower) ||
			n == 1 && (typeName(w) || describes(w) && w != "correct") {
			break
		}
		if c := at(text, end); endsLine(text, end) || (c == '.' || c == ',') && (endsLine(text, end+1) || text[end+1] == ' ') {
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
	v, after := text[from:end], at(text, end)
	if after == '.' || after == ',' {
		if after = at(text, end+1); is(after, blank) {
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
