package secret

import "strings"

// A setting says how a value is written, and so how likely it is to be the secret itself.
type setting int

const (
	asLiteral setting = iota // TOKEN=x, --token x, ?token=x
	inQuotes                 // token: "x"
	inCode                   // token: x, where x may be a type or a variable
	endOfLine                // the same with nothing after it, as in YAML
	inProse                  // the token is x
)

// value finds the secret, if it is one, that starts at from.
func value(text string, from int, name string, kind label, how setting) span {
	near := within(text, from)
	if strings.IndexByte("brfuL@", at(text, from)) >= 0 && how == inCode && is(at(text, from+1), quote) { // b"…"
		from++
	}
	if openingQuote(text[from:]) != "" {
		return quotedValue(text, from, name, kind, how)
	}
	stops := ""
	if at(text, from-len(name)-2) == '?' || at(text, from-len(name)-2) == '&' {
		stops = "&#"
	} else if at(text, from-len(name)-2) == ';' || kind != passwordLabel {
		stops = ";,&"
	}
	end := bareEnd(near, from, stops)
	// In a connection string, a password runs to its semicolon through any spaces.
	if stops == ";,&" && kind == passwordLabel && how == asLiteral && !standsIn(near[from:end]) {
		stop := until(near, from, newline|quote, ";=")
		if at(near, stop) == ';' && stop > end {
			return span{from, stop}
		}
	}
	after := at(near, skip(near, end, blank))
	if how == inCode && (after == 0 || after == '#' || is(after, newline)) {
		how = endOfLine
	}
	if !secretValue(near[from:end], name, kind, how) {
		return span{}
	}
	return span{from, bareEnd(text, from, stops)}
}

func quotedValue(text string, from int, name string, kind label, how setting) span {
	near := within(text, from)
	q := openingQuote(text[from:])
	inMarkdown := q == "`" && !strings.HasSuffix(text[:from], "= ")
	from += len(q)
	// The quote that ends `grep "TOKEN=" .env` opens nothing.
	if from >= len(near) || is(text[from], blank) || strings.IndexByte(",)", text[from]) >= 0 {
		return span{}
	}
	end := closingQuote(near, from, q)
	v := near[from:end]
	if kind != passwordLabel && !strings.HasPrefix(near[end:], q) && kinds(v)&blank != 0 { // never closed
		return value(text, from, name, kind, inCode)
	}
	switch {
	case how == asLiteral:
	case inMarkdown && kinds(v)&blank != 0 && !hasSuffixFold(name, "phrase"):
		return span{} // a command
	case inMarkdown: // backticks hold a name or a type as often as a value
		how = endOfLine
	default:
		how = inQuotes
	}
	if !secretValue(v, name, kind, how) {
		return span{}
	}
	return span{from, closingQuote(text, from, q)}
}

func openingQuote(s string) string {
	switch {
	case strings.HasPrefix(s, `"""`), strings.HasPrefix(s, "'''"), strings.HasPrefix(s, "“"), strings.HasPrefix(s, "‘"):
		return s[:3]
	case is(at(s, 0), quote):
		return s[:1]
	case at(s, 0) == '\\' && is(at(s, 1), quote):
		return s[:2]
	}
	return ""
}

func closingQuote(text string, i int, q string) int {
	switch q {
	case "“":
		q = "”"
	case "‘":
		q = "’"
	}
	for ; i < len(text) && !is(text[i], newline) && !strings.HasPrefix(text[i:], q); i++ {
		if text[i] == '\\' && (at(text, i+1) == q[0] || at(text, i+1) == '\\') {
			i++
		}
	}
	return i
}

// bareEnd is the end of a value without quotes, short of the punctuation around it.
func bareEnd(text string, from int, stops string) int {
	end := until(text, from, blank|newline|quote|escape, stops)
	if strings.HasPrefix(text[from:end], mark) {
		return from + len(mark)
	}
	return from + len(strings.TrimRight(text[from:end], ".,;:)]}?"))
}

func secretValue(v, name string, kind label, how setting) bool {
	if standsIn(v) {
		return false
	}
	k := kinds(v)
	switch {
	case kind == weakLabel:
		v = strings.ReplaceAll(v, "%", "") // escapes of an address
		mayBeName := isHash(v) && (len(v) == commitHashLength || k&joiner != 0)
		unlikeName := !only(v, alnum|joiner) || k&letter == letter || generated(v) && !mayBeName
		return (random(v) || generated(v)) && !isPath(v) && (kinds(name)&lower == 0 || unlikeName)
	case isPath(v):
		return false
	case how == asLiteral:
		return !expression(v) && !strings.EqualFold(v, name) || random(v) || only(v, dotted) && kinds(name)&lower == 0 && k&dot == 0
	case how == inQuotes && kind == passwordLabel:
		return k&blank == 0 || !namesSecret(v)
	case how == inQuotes:
		return k&blank == 0 && (len(v) >= 6 && k&digit != 0 || len(v) >= 8 && !only(v, upper|joiner))
	case expression(v), typeName(v), format(v), strings.EqualFold(v, name), k&digit == 0 && namesSecret(v):
		return false
	case kind == tokenLabel:
		return random(v) || generated(v) || len(v) >= 6 && k&digit != 0 && k&letter != 0 && only(v, dotted|base64Sign)
	case how == endOfLine:
		return len(v) >= 3 && k&alnum != 0 && !describes(v) && (len(name) > 4 || k&digit != 0 && k&letter != 0)
	}
	return len(v) >= 4 && k&alnum != 0 && (k&digit != 0 && (len(name) > 4 || k&letter != 0) || strings.ContainsAny(v[1:], "!@#$%^"))
}

// standsIn reports whether v is a reference to a secret, or a gap left for one.
func standsIn(v string) bool {
	if v == "" || strings.HasPrefix(v, mark[:len(mark)-1]) || strings.Trim(v, "*xX.…_-•") == "" && v != "x" {
		return true
	}
	switch v[0] {
	case '$':
		return !is(at(v, 1), digit) && (only(v[1:], upper|digit|joiner) || kinds(v)&digit == 0) ||
			len(v) <= 2 || v[1] == '{' || v[1] == '('
	case '<', '{', '[', '(', '|', '>':
		return true
	case '%', '#':
		return len(v) <= 3 || v[1] == 's' && !is(v[2], alnum) || v[1] == '{' || v[1] == '(' || v[len(v)-1] == '%'
	}
	cutShort := hasSuffixFold(v, "xxxx") || strings.HasSuffix(v, "...") || strings.HasSuffix(v, "…")
	return cutShort || hasPrefixFold(v, "your") && kinds(v)&digit == 0 ||
		len(v) <= 9 && among(v, "true false null nil none undefined yes no on off 0 1 redacted")
}

// expression reports whether v is code that fetches a value: os.Getenv(…), cfg.Token, env["X"].
func expression(v string) bool {
	v = strings.TrimLeft(v, "&*!@:")
	end := skip(v, 0, alnum|joiner|dot)
	if !is(at(v, 0), letter|joiner) || random(v[:end]) {
		return false
	}
	if end < len(v) {
		return strings.IndexByte("([{<", v[end]) >= 0 || strings.HasPrefix(v[end:], "::") || strings.HasPrefix(v[end:], "?.")
	}
	return kinds(v)&(dot|digit) == dot
}

func typeName(v string) bool {
	return among(strings.TrimLeft(v, "&*"), "string str text bytes byte bool boolean int integer number any object char varchar "+
		"int32 int64 uint32 uint64 u32 u64 i32 i64 base64 sha256 sha512 hs256 rs256 oauth2 argon2 argon2id bcrypt pbkdf2 scrypt utf-8 "+
		"base32 base58 base64url sha1 sha384 md5 sha-1 sha-256 sha-512 aes256 aes-256 aes-256-gcm es256 ed25519 uuid4 uuidv4 uuidv7")
}

// format reports whether v says how a secret is made: "base64-encoded", "256-bit", "8-64".
func format(v string) bool {
	i := strings.LastIndexByte(v, '-')
	return i > 0 && (len(v) <= 5 && only(v, digit|joiner) || among(v[i+1:], "encoded decoded signed hashed encrypted salted derived "+
		"based backed scoped protected compatible compliant formatted prefixed generated issued style like only "+
		"bit bits byte bytes char chars character characters digit digits"))
}

func namesSecret(v string) bool {
	return containsFold(v, "password") || containsFold(v, "token") ||
		containsFold(v, "secret") && len(v) > len("secret") && !only(v, lower)
}

func isPath(v string) bool {
	if strings.HasPrefix(v, "./") || strings.HasPrefix(v, "../") || strings.HasPrefix(v, "~/") || strings.Contains(v, "://") {
		return true
	}
	return v[0] == '/' && strings.Count(v, "/") > 1 && !random(v)
}
