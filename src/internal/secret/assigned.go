package secret

import "strings"

// labelled finds the value that the name text[start:end] announces.
func labelled(text string, start, end int, kind label) span {
	switch kind {
	case schemeLabel:
		return afterScheme(text, end, 12)
	case identifiedLabel:
		return identifiedBy(text, text[start:end], end)
	case argumentLabel:
		return anyArgument(text, end)
	case echoLabel:
		return piped(text, end)
	case pinLabel:
		return pin(text, start, end)
	case phraseLabel:
		return recoveryPhrase(text, end)
	case accountLabel:
		found := account(text, end)
		if found.found() {
			return found
		}
		kind = weakLabel
	case signatureLabel:
		kind = weakLabel
		inQuery := at(text, end) == '=' && strings.IndexByte("?&;", at(text, start-1)) >= 0
		if inQuery {
			kind = tokenLabel
		}
	}
	closed := afterClosers(text, end)
	sign := skip(text, closed, blank)
	typed := afterType(text, sign)
	if typed > 0 {
		sign = typed
	}
	if separator(text[sign:]) > 0 {
		return afterSign(text, span{start, end}, sign, kind)
	}
	found := paired(text, start, end, closed, kind)
	if found.found() {
		return found
	}
	name := text[start:end]
	switch {
	case kind == authLabel || kind == cookieLabel:
		return span{}
	case at(text, end) == '>' && at(text, start-1) == '<':
		return element(text, end+1, name, kind)
	case (at(text, end) == '(' || at(text, end) == '{') && kind == passwordLabel:
		return quotedAfter(text, end+1, name)
	case sign == closed:
		return span{}
	case closed == end && (strings.HasPrefix(name, "--") || name[0] == '-' && kind == passwordLabel && len(name) > 5):
		return afterFlag(text, sign, name, kind)
	}
	return inSentence(text, sign, name, kind)
}

// afterClosers passes the quote, bracket or emphasis that closes a name.
func afterClosers(text string, end int) int {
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
	return i
}

// afterType finds the equals sign of a declaration, `key: string = "x"` or `key[] = "x"`, or returns 0.
func afterType(text string, from int) int {
	near := text[:min(len(text), from+40)]
	sign := until(near, from, newline, "=,;(){}\"`")
	declared := strings.Trim(near[from:sign], ": ")
	if at(near, sign) != '=' || declared == "" || !is(at(text, skip(text, sign+1, blank)), quote) {
		return 0
	}
	isString := containsFold(declared, "str") && strings.Count(declared, " ") <= 2 && at(near, sign-1) == ' '
	if declared[0] == '[' || isString || typeName(declared) {
		return sign
	}
	return 0
}

// afterSign finds the value that the sign at text[sign] gives to a name.
func afterSign(text string, named span, sign int, kind label) span {
	name := text[named.start:named.end]
	signEnd := sign + separator(text[sign:])
	from := skip(text, signEnd, blank)
	if strings.HasPrefix(text[from:], "** ") {
		from += len("** ")
	}
	switch kind {
	case authLabel:
		return authorization(text, from)
	case cookieLabel:
		return cookie(text, from)
	}
	touches := at(text, named.end) == '='
	if touches && from == named.end+1 && literalName(text, named.start, named.end) {
		return value(text, from, name, kind, asLiteral)
	}
	if touches && from > signEnd && kinds(name)&lower == 0 {
		return span{} // "TOKEN= make" sets nothing
	}
	if strings.HasPrefix(text[sign:], ":-") && at(text, named.start-1) == '{' { // ${PASSWORD:-default}
		from++
	}
	if kind == passwordLabel {
		found := phrase(text, from, name, true)
		if found.found() {
			return found
		}
		found = onNextLine(text, from, name)
		if found.found() {
			return found
		}
	}
	return value(text, from, name, kind, inCode)
}

// separator measures the sign between a name and its value; a comparison is none.
func separator(s string) int {
	switch {
	case strings.HasPrefix(s, "=="), strings.HasPrefix(s, "::"):
		return 0
	case strings.HasPrefix(s, ":="), strings.HasPrefix(s, "=>"), strings.HasPrefix(s, "?="):
		return 2
	case strings.HasPrefix(s, "<- "), (strings.HasPrefix(s, "|| ") || strings.HasPrefix(s, "?? ")) && is(at(s, 3), quote):
		return 2
	case strings.HasPrefix(s, "："), strings.HasPrefix(s, "＝"):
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
	near := within(text, from)
	if at(near, from) == '|' || at(near, from) == '>' { // a block of YAML
		from = skip(near, from+1, joiner)
	}
	start := skip(near, from, blank|newline)
	end := until(near, start, blank|newline, ":=")
	if !is(at(near, from), newline) || len(name) <= 4 || !endsLine(text, end) {
		return span{}
	}
	return evident(text, start, name, passwordLabel)
}

func endsLine(text string, i int) bool {
	i = skip(text, i, blank)
	return i == len(text) || is(text[i], newline)
}

func element(text string, from int, name string, kind label) span {
	near := within(text, from)
	end := until(near, from, newline, "<")
	if !strings.HasPrefix(near[end:], "</") || !secretValue(near[from:end], name, kind, asLiteral) {
		return span{}
	}
	return span{from, end}
}

func authorization(text string, from int) span {
	from = skip(text, from, quote|escape)
	end := skip(text, from, letter)
	if among(text[from:end], "Bearer Basic Token Bot ApiKey Key Digest Negotiate NTLM OAuth SSWS Splunk") {
		return afterScheme(text, end, 4)
	}
	return value(text, from, "", tokenLabel, inCode)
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
	near := within(text, from)
	sign := skip(near, from, dotted)
	if sign == from || at(near, sign) != '=' {
		return span{}
	}
	valueEnd := until(near, sign+1, blank|newline|quote, ";")
	if standsIn(near[sign+1 : valueEnd]) {
		return span{}
	}
	return span{from, until(text, from, newline|quote|escape, "")}
}

// manifestLook is how far after "kind: Secret" a field counts as that Secret's data.
const manifestLook = 4096

// base64Field finds the value of "name: dGV4dA==", whose name ends at text[end].
func base64Field(text string, end int) span {
	from := skip(text, end+1, blank|quote)
	stop := skip(text, from, alnum|base64Sign)
	v := text[from:stop]
	isBase64 := len(v) >= 8 && len(v)%4 == 0 && kinds(v)&letter == letter && !readable(v)
	if at(text, end) != ':' || from == end+1 || !isBase64 || !endsLine(text, skip(text, stop, quote)) {
		return span{}
	}
	return span{from, stop}
}
