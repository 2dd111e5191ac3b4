package secret

import "strings"

// inSentence finds the value in "the password is x", "password for admin: x" and "password x".
func inSentence(text string, start, from int, name string, kind label) span {
	if kind == weakLabel && hasSuffixFold(text[:start], "api ") {
		kind = tokenLabel
	}
	if kind == passwordLabel && len(name) <= 4 {
		return span{} // "tests pass in 20ms"
	}
	near := text[:min(len(text), from+maxLook)]
	next := func(i int) (string, int) {
		end := until(near, i, blank|newline, "")
		return near[i:end], skip(near, end, blank)
	}
	w, i := next(from)
	linked := links(w)
	if w == "for" || w == "of" || w == "on" {
		for n := 0; n < 4 && !linked; n++ {
			w, i = next(i)
			linked = w == "is" || strings.HasSuffix(w, ":")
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
	if kind == passwordLabel && w != "to" {
		if found := lastWord(near, i); found.found() {
			return found
		}
	}
	// Backticks in prose hold names far more often than values.
	if at(near, i) == '`' {
		i++
	}
	return value(text, i, name, kind, inProse)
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
