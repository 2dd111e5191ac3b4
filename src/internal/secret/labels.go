package secret

import (
	"cmp"
	"strings"
)

// A label is what a name says about the value that follows it.
type label int

const (
	noLabel       label = iota
	passwordLabel       // a person chose the value, so it can look like anything
	tokenLabel          // a machine made the value
	weakLabel           // the name has innocent uses too: only a random value counts
	schemeLabel         // Bearer
	authLabel           // Authorization
	cookieLabel
	accountLabel    // a user and a password, or else as weakLabel
	signatureLabel  // a credential in an address, or else as weakLabel
	identifiedLabel // SQL's IDENTIFIED BY
)

// endings name a secret when they end a word. A whole one must also start a part of the word:
// DB_PASS is a password, bypass is not. The first match counts.
var endings = [...]struct {
	text  string
	whole bool
	label label
}{
	{"password", false, passwordLabel}, {"passwd", false, passwordLabel}, {"passphrase", false, passwordLabel},
	{"passcode", false, passwordLabel}, {"pass", true, passwordLabel}, {"pwd", true, passwordLabel}, {"pw", true, passwordLabel},
	{"secret", false, tokenLabel}, {"token", false, tokenLabel}, {"apikey", false, tokenLabel},
	{"key", true, weakLabel}, {"key_base", true, tokenLabel}, {"key-data", true, tokenLabel},
	{"private_key_id", true, tokenLabel},
	{"credential", false, accountLabel}, {"credentials", false, accountLabel}, {"creds", true, accountLabel},
	{"auth", true, accountLabel}, {"login", true, accountLabel}, {"identified", true, identifiedLabel},
	{"pat", true, weakLabel}, {"salt", true, weakLabel}, {"sig", true, signatureLabel}, {"signature", true, signatureLabel},
	{"bearer", true, schemeLabel}, {"authorization", true, authLabel}, {"cookie", true, cookieLabel},
}

// secretKeys are the kinds of key that are credentials, unlike a sort key or a cache key.
var secretKeys = [...]string{
	"api", "access", "secret", "private", "account", "auth", "signing", "encryption", "master", "license",
	"client", "subscription", "app", "service", "role",
}

func labelOf(w string) label {
	last := w[len(w)-1] | 0x20
	for i := range endings {
		e := &endings[i]
		n := len(w) - len(e.text)
		if e.text[len(e.text)-1] != last || n < 0 || w[n]|0x20 != e.text[0] || !hasSuffixFold(w, e.text) {
			continue
		}
		if e.whole && n > 0 && !is(w[n-1], joiner) && (!is(w[n], upper) || is(w[n-1], upper)) {
			continue
		}
		return refine(w, strings.TrimRight(w[:n], "_-"), e.text, e.label)
	}
	return noLabel
}

// refine weighs the start of a name whose ending has several meanings.
func refine(w, stem, ending string, l label) label {
	switch ending {
	case "key":
		if hasSuffixFold(stem, "public") || hasSuffixFold(stem, "publishable") {
			return noLabel
		}
		for _, kind := range secretKeys {
			if hasSuffixFold(stem, kind) {
				return tokenLabel
			}
		}
	case "pass", "pwd":
		// "--- PASS: TestX", "first-pass", and the shell's own PWD.
		if w == "PASS" || w == "PWD" || among(stem, "first second third single one two multi render all tests test must should") {
			return noLabel
		}
	}
	return l
}

// labelled finds the value that the name text[start:end] announces.
func labelled(text string, start, end int, kind label) span {
	name := text[start:end]
	switch kind {
	case schemeLabel:
		return afterScheme(text, end, 12)
	case identifiedLabel:
		return identifiedBy(text, name, end)
	case accountLabel:
		if found := account(text, end); found.found() {
			return found
		}
		kind = weakLabel
	case signatureLabel:
		if kind = weakLabel; at(text, end) == '=' && strings.IndexByte("?&;", at(text, start-1)) >= 0 {
			kind = tokenLabel
		}
	}
	i := end
	if at(text, i) == '\\' && is(at(text, i+1), quote) {
		i++
	}
	if is(at(text, i), quote) {
		i++
	}
	if i > end && at(text, i) == ']' || strings.HasPrefix(text[i:], "**") {
		i = len(text) - len(strings.TrimLeft(text[i:], "]*"))
	}
	gap := skip(text, i, blank)
	n := separator(text[gap:])
	from := skip(text, gap+n, blank)
	if n > 0 && strings.HasPrefix(text[from:], "** ") {
		from += 3
	}
	if n == 0 {
		if found := paired(text, start, end, i, kind); found.found() {
			return found
		}
	}
	switch {
	case n > 0 && kind == authLabel:
		return authorization(text, from)
	case n > 0 && kind == cookieLabel:
		return cookie(text, from)
	case kind == authLabel || kind == cookieLabel:
		return span{}
	case n > 0:
		how := inCode
		if tight := from == end+1 && text[end] == '='; tight && literalName(text, start, end) {
			how = asLiteral
		} else if text[gap] == '=' && gap == end && from > gap+n && kinds(name)&lower == 0 {
			return span{} // "TOKEN= make" sets nothing
		}
		if kind == passwordLabel && how == inCode {
			if found := cmp.Or(phrase(text, from, name, true), onNextLine(text, from, name)); found.found() {
				return found
			}
		}
		return value(text, from, name, kind, how)
	case at(text, end) == '>' && at(text, start-1) == '<':
		return element(text, end+1, name, kind)
	case at(text, end) == '(' && kind == passwordLabel:
		return quotedAfter(text, end+1, name)
	case gap == i:
		return span{}
	case strings.HasPrefix(name, "--") && i == end:
		return afterFlag(text, gap, name, kind)
	}
	return inSentence(text, start, gap, name, kind)
}

// separator measures the sign between a name and its value; a comparison is none.
func separator(s string) int {
	switch {
	case strings.HasPrefix(s, "=="), strings.HasPrefix(s, "::"):
		return 0
	case strings.HasPrefix(s, ":="), strings.HasPrefix(s, "=>"), strings.HasPrefix(s, "?="):
		return 2
	case strings.HasPrefix(s, "："):
		return len("：")
	case at(s, 0) == '=', at(s, 0) == ':':
		return 1
	}
	return 0
}

// literalName reports whether "name=" is a variable, a flag or part of an address, where the value
// cannot be the name of something else.
func literalName(text string, start, end int) bool {
	before := at(text, start-1)
	return kinds(text[start:end])&lower == 0 || text[start] == '-' || before == '?' || before == '&' || before == ';'
}

// onNextLine finds a password that has the line below its name to itself.
func onNextLine(text string, from int, name string) span {
	near := text[:min(len(text), from+maxLook)]
	if at(near, from) == '|' || at(near, from) == '>' { // a block of YAML
		from = skip(near, from+1, joiner)
	}
	start := skip(near, from, blank|newline)
	end := until(near, start, blank|newline, ":=")
	if !is(at(near, from), newline) || len(name) <= 4 || !endsLine(text, end) {
		return span{}
	}
	return telling(text, start, name, passwordLabel)
}

func endsLine(text string, i int) bool {
	i = skip(text, i, blank)
	return i == len(text) || is(text[i], newline)
}

func element(text string, from int, name string, kind label) span {
	near := text[:min(len(text), from+maxLook)]
	end := until(near, from, newline, "<")
	if !strings.HasPrefix(near[end:], "</") || !secretValue(near[from:end], name, kind, asLiteral) {
		return span{}
	}
	return span{from, end}
}

func authorization(text string, from int) span {
	from = skip(text, from, quote|escape)
	end := skip(text, from, letter)
	if among(text[from:end], "Bearer Basic Token Bot ApiKey Key Digest Negotiate NTLM OAuth") {
		return afterScheme(text, end, 4)
	}
	return value(text, from, "", weakLabel, inCode)
}

// afterScheme finds the credential after "Bearer" and its like.
func afterScheme(text string, from, least int) span {
	start := skip(text, from, blank)
	end := skip(text, start, dotted|base64Sign)
	v := strings.TrimRight(text[start:end], ".")
	if start == from || len(v) < least || standsIn(v) || plainWord(v) {
		return span{}
	}
	if least > 4 && kinds(v)&digit == 0 && !random(v) {
		return span{}
	}
	return span{start, start + len(v)}
}

func cookie(text string, from int) span {
	from = skip(text, from, quote|escape)
	near := text[:min(len(text), from+maxLook)]
	sign := skip(near, from, dotted)
	if sign == from || at(near, sign) != '=' || standsIn(near[sign+1:until(near, sign+1, blank|newline|quote, ";")]) {
		return span{}
	}
	return span{from, until(text, from, newline|quote|escape, "")}
}
