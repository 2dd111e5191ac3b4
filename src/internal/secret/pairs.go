package secret

import "strings"

// paired finds the value of the name text[start:end] where no sign joins the two. Any quote around the
// name ends at closed.
func paired(text string, start, end, closed int, kind label) span {
	name := text[start:end]
	from := valueField(text, end)
	sure := true
	if from == 0 && closed > end {
		from, sure = nextArgument(text, start, closed)
	}
	switch {
	case from == 0:
		return span{}
	case kind == authLabel:
		return authorization(text, from)
	case kind == cookieLabel:
		return cookie(text, from)
	case text[from-1] == '>' && text[from-2] != '=':
		return element(text, from, name, kind)
	}
	// In a form, {label: "Password", value: "password"} names a field.
	next := skip(text, from, quote)
	if !sure || namesSecret(text[next:skip(within(text, next), next, word)]) {
		return evident(text, from, name, kind)
	}
	return value(text, from, name, kind, inCode)
}

// valueField returns where the value starts when a name and its value are two fields, or 0:
// "name: X\n value: y", `key="X" value="y"`, "<name>X</name><value>y", "--name X --value y".
func valueField(text string, end int) int {
	near := within(text, end)
	i := end
	for i < len(near) {
		c := near[i]
		switch {
		case c == '\\':
			i = skipEscape(near, i)
		case c == '<' && at(near, i+1) == '/':
			i = skip(near, i+2, word)
		case is(c, blank|newline|quote), c == ',', c == '<', c == '>':
			i++
		default:
			return afterField(near, i)
		}
	}
	return 0
}

func afterField(text string, start int) int {
	end := skip(text, start, word)
	inPropertyList := strings.HasPrefix(text[start-1:], "<string>")
	if !inPropertyList && !among(text[start:end], "value --value ParameterValue stringValue defaultValue") {
		return 0
	}
	sign := skip(text, end, quote|escape|blank)
	n := separator(text[sign:])
	switch {
	case n > 0:
		return skip(text, sign+n, blank)
	case at(text, end) == '>':
		return end + 1
	case text[start] == '-':
		return skip(text, end, blank)
	}
	return 0
}

// nextArgument returns where the quoted text after a quoted name starts, or 0: define('X', 'y').
// It is surely the name's value only in a call that sets something, or after a flag.
func nextArgument(text string, start, comma int) (from int, sure bool) {
	from = skip(text, comma+1, blank|newline)
	if at(text, comma) != ',' || openingQuote(text[from:]) == "" {
		return 0, false
	}
	before := text[max(0, start-64):start]
	open := strings.LastIndexByte(before, '(')
	if open < 0 || !only(before[open+1:], dotted|quote|escape|blank) {
		return from, strings.HasPrefix(text[start:], "--")
	}
	callee := before[strings.LastIndexAny(before[:open], " \t\n.>:(")+1 : open]
	sets := hasPrefixFold(callee, "set") || hasPrefixFold(callee, "put")
	return from, sets || hasSuffixFold(callee, "env") || among(callee, "define header")
}

// quotedAfter finds the quoted password that follows its name with no sign between, as in SQL.
// Prose quotes other things there, so the keyword must be in capitals, the statement end, or the value tell.
func quotedAfter(text string, from int, keyword string) span {
	if at(text, from) == 'N' {
		from++
	}
	q := openingQuote(text[from:])
	if q == "" || q == "`" {
		return span{}
	}
	end := closingQuote(within(text, from), from+len(q), q)
	if only(keyword, upper) || at(text, end+len(q)) == ';' {
		return value(text, from, "", passwordLabel, inQuotes)
	}
	return evident(text, from, "", passwordLabel)
}

// identifiedBy finds the password of "IDENTIFIED [WITH plugin] BY 'x'".
func identifiedBy(text, keyword string, from int) span {
	near := within(text, from)
	from = skip(near, from, blank|newline)
	if hasPrefixFold(near[from:], "with ") {
		from = skip(near, skip(near, from+len("with "), word|quote), blank)
	}
	if !hasPrefixFold(near[from:], "by ") {
		return span{}
	}
	from = skip(near, from+len("by "), blank)
	found := quotedAfter(text, from, keyword)
	if found.found() || !only(keyword, upper) || hasPrefixFold(near[from:], "password") {
		return found
	}
	return value(text, from, "", passwordLabel, inProse)
}

// account finds the password that follows a user's name: "creds: a:x", "login with a / x", login("a", "x").
func account(text string, from int) span {
	near := within(text, from)
	from = skip(near, from, quote|blank)
	from = skip(near, from+separator(near[from:]), blank)
	verb := skip(near, from, letter)
	if at(near, verb) == ' ' && among(near[from:verb], "is are with as") {
		from = verb + 1
	}
	called := at(near, from) == '('
	if called {
		from++
	}
	user := skip(near, from, quote)
	end := skip(near, user, dotted)
	if at(near, end) == '@' {
		end = skip(near, end+1, dotted)
	}
	sign := skip(near, end, quote|blank)
	from = skip(near, sign+1, blank)
	c := at(near, sign)
	switch {
	case end == user:
	case c == ',' && called && is(at(near, from), quote), c == ':' && from == end+1, c == '/' && sign > end && from > sign+1:
		return evident(text, from, "", passwordLabel)
	case c == '/':
		// Without spaces, it is more often a path or a branch.
		found := evident(near, from, "", passwordLabel)
		v := text[found.start:found.end]
		if kinds(v)&(dot|base64Sign|joiner) == 0 && !only(v, lower|digit) {
			return found
		}
	}
	return span{}
}

// evident finds a value only if it looks like a secret by itself, for places where a name says little.
func evident(text string, from int, name string, kind label) span {
	if from >= len(text) {
		return span{}
	}
	found := value(within(text, from), from, name, kind, inProse)
	v := text[found.start:found.end]
	k := kinds(v)
	if len(v) < 6 || k&letter == 0 || k&blank != 0 || k&digit == 0 && !strings.ContainsAny(v[1:], "!#$%^&*") || typeName(v) || format(v) {
		return span{}
	}
	return value(text, from, name, kind, inProse)
}
