package secret

import "strings"

// What a value looks like by itself, whatever stands around it.

const commitHashLength = 40

// random reports whether v has a long run that keeps changing between digits,
// capitals and small letters, more often than camelCase does.
func random(v string) bool {
	if len(v) < 16 || !only(v, dotted|base64Sign) {
		return false
	}
	var changes, digits int
	for i := 1; i < len(v); i++ {
		a := classes[v[i-1]] & alnum
		b := classes[v[i]] & alnum
		if a != 0 && b != 0 && a != b && (a != upper || b != lower) {
			changes++
		}
		if b == digit {
			digits++
		}
	}
	return changes*4 >= len(v) || digits >= 3 && changes*6 >= len(v) && longestRun(v) >= 12
}

// generated is stricter than random: v cannot be a name, a path or an assignment.
func generated(v string) bool {
	if len(v) < 16 || strings.Contains(strings.TrimRight(v, "="), "=") || isFileName(v) {
		return false
	}
	if isHash(v) {
		return len(v) >= 20 && kinds(v)&letter != 0 && kinds(v)&digit != 0
	}
	if kinds(v)&letter != letter && strings.Contains(v, "/") {
		return false
	}
	return random(v) && longestRun(v) >= 12 && !readable(v)
}

// readable reports whether v is mostly words, as an identifier is.
func readable(v string) bool {
	inWords := 0
	for i := 0; i < len(v); i++ {
		end := skip(v, i, lower)
		if end-i >= 3 && end-i <= 16 && strings.ContainsAny(v[i:end], "aeiouy") {
			inWords += end - i
		}
		i = end
	}
	if kinds(v)&upper == 0 { // among small letters and digits, long runs come by chance
		return inWords*10 > len(v)*6 && longestRun(v) < 12 || inWords == len(v)
	}
	return inWords*10 > len(v)*6
}

// isHash reports whether v is hexadecimal, as a hash or a UUID is.
func isHash(v string) bool { return strings.Trim(v, "0123456789abcdefABCDEF-") == "" }

// chosen reports whether v looks like a password that a person chose: hunter22, Winter2026!, p@ssword.
func chosen(v string) bool {
	k := kinds(v)
	if len(v) < 6 || k&letter == 0 || k&blank != 0 || strings.IndexByte("-/~@", v[0]) >= 0 || strings.ContainsAny(v, "=:") {
		return false
	}
	hasSymbol := strings.ContainsAny(v[1:len(v)-1], "!#$%^&*@") || k&digit != 0 && strings.ContainsAny(v, "!#$%^&*")
	switch {
	case standsIn(v), typeName(v), format(v), isFileName(v), isPath(v):
		return false
	case hasSymbol:
		return true
	case k&digit == 0, k&(dot|base64Sign) != 0, isQuantity(v):
		return false
	case k&joiner != 0 && k&letter != letter: // test_oauth2 and DB2_HOST are names, tiger-lily-42 is not
		return !strings.Contains(v, "_") && k&lower != 0 && is(v[len(v)-1], digit) && is(v[len(v)-2], digit)
	}
	return !isHash(v) || len(v) > 12 || len(v) == 6
}

// isQuantity reports whether v is a number with a unit, or a version: 1200ms, v2beta1.
func isQuantity(v string) bool {
	unit := v[skip(v, 0, digit):]
	return len(unit) < len(v) && among(unit, "ms s sec min h d px rem kb mb gb bit bits chars") || v[0] == 'v' && is(v[1], digit)
}

// isFileName reports whether v ends as a file, a host or a mail address does.
func isFileName(v string) bool {
	v, _, _ = strings.Cut(v, ":") // a line or a port
	i := strings.LastIndexByte(v, '.')
	return i > 0 && len(v)-i <= 8 && len(v)-i >= 2 && only(v[i+1:], lower)
}

// plainWord reports whether v could be a word of a sentence.
func plainWord(v string) bool { return len(v) < 16 && only(v[1:], lower) && is(v[0], letter) }
