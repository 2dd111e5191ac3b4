package secret

import "strings"

// IsDump reports whether text holds a pasted file of credentials, such as a .env or the output of env.
// Such a list also holds secrets that no rule knows, so it is refused whole.
//
// A dump is a run of settings, one a line, of which two hold secrets; or one does, among five or more
// environment variables.
func IsDump(text string) bool {
	if strings.IndexByte(text, '\n') < 0 {
		return false
	}
	var withSecret, variables int
	for line := range strings.Lines(withoutPrivate(text)) {
		line = strings.Trim(line, " \t\r\n\uFEFF")
		if is(at(line, 0), digit) { // a listing with line numbers
			line = strings.TrimLeft(line[skip(line, 0, digit):], " \t:|→")
		}
		if line == "" || strings.IndexByte("#;[]{}", line[0]) >= 0 {
			continue
		}
		name := settingName(line)
		if name == "" {
			withSecret = 0
			variables = 0
			continue
		}
		if kinds(name)&lower == 0 {
			variables++
		}
		if Holds(line) {
			withSecret++
		}
		if withSecret >= 2 || withSecret == 1 && variables >= 5 {
			return true
		}
	}
	return false
}

// settingName is the name in a line such as `export A=b`, `"a": "b",` or `a = b`, or "" for prose.
func settingName(line string) string {
	for _, prefix := range [...]string{"export ", "declare -x ", "set ", "- ", "//"} {
		line = strings.TrimPrefix(line, prefix)
	}
	if strings.HasPrefix(line, "machine ") {
		return "machine" // .netrc
	}
	start := skip(line, 0, quote)
	end := skip(line, start, dotted)
	sign := skip(line, end, quote|blank)
	from := skip(line, sign+1, blank)
	switch {
	case at(line, sign) == '=', at(line, sign) == '/':
	case at(line, sign) != ':':
		return ""
	case !is(at(line, from), quote) && until(line, from, blank, "") < len(line):
		return "" // "Note: a sentence"
	}
	return line[start:end]
}
