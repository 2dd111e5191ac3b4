package secret

import "strings"

// A flagStyle says how a command's secret follows its flag.
type flagStyle int

const (
	separate flagStyle = iota // -p secret
	attached                  // -psecret
	withUser                  // -u user:secret
)

// A command takes a secret after a flag that means something else to other programs.
type command struct {
	names, flags string
	style        flagStyle
}

var commands = [...]command{
	{"curl", "-u --user -U --proxy-user", withUser},
	{"http https httpie", "-a --auth", withUser},
	{"smbclient rpcclient", "-U --user", withUser},
	{"mysql mysqldump mysqladmin mariadb mariadb-dump 7za 7zz 7z unrar rar", "-p", attached},
	{"sshpass login mongo mongosh mongodump mongorestore cqlsh useradd", "-p", separate},
	{"redis-cli valkey-cli", "-a", separate},
	{"sqlcmd bcp zip unzip mosquitto_pub mosquitto_sub ipmitool", "-P", separate}, //nolint:misspell // a program's name
	{"ldapsearch ldapadd ldapmodify ldapwhoami add-generic-password add-internet-password", "-w", separate},
	{"openssl", "-k", separate},
	{"ssh-keygen", "-N -P", separate},
	{"secret secrets secretsmanager", "-b --body --value --secret-string --data-value", separate}, // gh, az, aws
}

func (c *command) hasFlag(flag string) bool {
	return strings.Contains(c.flags, flag) && among(flag, c.flags) // the first minds letter case, the second whole words
}

// afterFlag finds the secret after the flag text[start:end].
func (c *command) afterFlag(text string, start, end int) span {
	flag := text[start:end]
	from := skip(text, end, blank)
	if at(text, end) == '=' {
		from++
	}
	short := flag[:min(len(flag), 2)]
	switch {
	case c.style == attached && c.hasFlag(short):
		return value(text, start+len(short), "", passwordLabel, asLiteral)
	case c.style == separate && c.hasFlag(flag):
		mapsPort := is(at(text, from), digit) && at(text, skip(text, from, digit)) == ':' // docker run mongo -p 27017:27017
		if mapsPort || at(text, from) == '-' {
			return span{}
		}
		return value(text, from, "", passwordLabel, asLiteral)
	case c.style != withUser:
		return span{}
	case c.hasFlag(flag), len(flag) <= 5 && short != "--" && hasSuffixFold(flag, "u"): // -su
		return afterUser(text, from)
	case c.hasFlag(short):
		return afterUser(text, start+len(short))
	case flag == "-b", flag == "--cookie":
		return cookie(text, from)
	}
	return span{}
}

// anyArgument finds a password among the arguments of a command that takes it without a flag.
func anyArgument(text string, from int) span {
	var last span
	c := cursor{text: within(text, from), span: span{from, from}}
	for n := 0; n < 5 && c.advance(); n++ {
		v := text[c.start:c.end]
		if strings.HasPrefix(text[c.start-1:], mark) {
			return span{}
		}
		if chosen(v) || generated(v) {
			last = c.span
		}
	}
	return last
}

// piped finds what echo hands to a command that reads a secret from its input.
func piped(text string, from int) span {
	near := within(text, from)
	line := near[from:until(near, from, newline, "")]
	_, reader, _ := strings.Cut(line, "| ")
	from = skip(text, from, blank)
	if strings.HasPrefix(text[from:], "-n ") {
		from += len("-n ")
	}
	if strings.Contains(reader, "chpasswd") {
		return afterUser(text, from)
	}
	for _, sign := range [...]string{
		"sudo -S", "--password-stdin", "--with-token", "passwd --stdin", "--passphrase-fd", "secret set", "secret put",
		"secret create", "secrets create", "secrets versions add",
	} {
		if strings.Contains(reader, sign) {
			return value(text, from, "", passwordLabel, asLiteral)
		}
	}
	return span{}
}

// afterUser finds the password of "user:password".
func afterUser(text string, from int) span {
	near := within(text, from)
	ends := blank | newline | quote
	if at(near, from) == '=' {
		from++
	}
	if is(at(near, from), quote) {
		from++
		ends = newline | quote
	}
	colon := until(near, from, ends, ":%")
	if is(at(near, colon), quote) && at(near, colon+1) == ':' { // "bob":x
		colon++
		ends |= blank
	}
	if at(near, colon) != ':' && (at(near, colon) != '%' || colon == from) { // Samba writes user%password
		return span{}
	}
	if ends&blank != 0 && is(at(near, colon+1), quote) { // bob:'x y'
		return value(text, colon+1, "", passwordLabel, asLiteral)
	}
	if standsIn(near[colon+1 : until(near, colon+1, ends, "")]) {
		return span{}
	}
	return span{colon + 1, until(text, colon+1, ends, "")}
}

// afterFlag finds the value of "--password x", but not the next word of "the --password flag".
func afterFlag(text string, from int, name string, kind label) span {
	next := text[from:skip(text, from, word)]
	isSwitch := strings.HasPrefix(name, "--no-") || strings.HasPrefix(name, "--ask-") || strings.HasPrefix(name, "--with-")
	isProse := among(next, "flag flags option argument parameter is was and or to for in on with when if as instead the a")
	if at(text, from) == '-' || isSwitch || isProse {
		return span{}
	}
	return value(text, from, name, kind, asLiteral)
}
