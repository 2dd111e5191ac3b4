package secret

import "strings"

// shortFlagPrograms are those that shortFlag knows.
const shortFlagPrograms = "curl mysql mysqldump mysqladmin mariadb sshpass login mongo mongosh redis-cli sqlcmd"

// shortFlag finds a password after a flag that means one only to this program.
func shortFlag(program, text string, start, end int) span {
	flag, from := text[start:end], skip(text, end, blank)
	switch program {
	case "curl":
		if flag == "--user" || flag == "--proxy-user" || len(flag) <= 5 && at(flag, 1) != '-' && hasSuffixFold(flag, "u") {
			return afterUser(text, from)
		}
		if strings.HasPrefix(flag, "-u") {
			return afterUser(text, start+2)
		}
		if flag == "-b" || flag == "--cookie" {
			return cookie(text, from)
		}
		return span{}
	case "mysql", "mysqldump", "mysqladmin", "mariadb":
		if !strings.HasPrefix(flag, "-p") {
			return span{}
		}
		return value(text, start+2, "", passwordLabel, asLiteral)
	case "redis-cli":
		if flag != "-a" {
			return span{}
		}
	case "sqlcmd":
		if flag != "-P" {
			return span{}
		}
	default:
		// "docker run mongo -p 27017:27017" maps a port.
		if flag != "-p" || is(at(text, from), digit) && at(text, skip(text, from, digit)) == ':' {
			return span{}
		}
	}
	return value(text, from, "", passwordLabel, asLiteral)
}

// afterUser finds the password of "user:password".
func afterUser(text string, from int) span {
	near := text[:min(len(text), from+maxLook)]
	ends := blank | newline | quote
	if at(near, from) == '=' {
		from++
	}
	if is(at(near, from), quote) {
		from, ends = from+1, newline|quote
	}
	colon := until(near, from, ends, ":")
	if at(near, colon) != ':' {
		return span{}
	}
	if standsIn(near[colon+1 : until(near, colon+1, ends, "")]) {
		return span{}
	}
	return span{colon + 1, until(text, colon+1, ends, "")}
}

// afterFlag finds the value of "--password x", but not the next word of "the --password flag".
func afterFlag(text string, from int, name string, kind label) span {
	next := text[from:skip(text, from, word)]
	if at(text, from) == '-' || strings.HasPrefix(name, "--no-") || strings.HasPrefix(name, "--ask-") || strings.HasPrefix(name, "--with-") ||
		among(next, "flag flags option argument parameter is was and or to for in on with when if as instead the a") {
		return span{}
	}
	return value(text, from, name, kind, asLiteral)
}
