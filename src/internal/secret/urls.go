package secret

import "strings"

// webhooks are addresses whose remaining path is the credential.
var webhooks = [...]string{
	"hooks.slack.com/services/", "hooks.slack.com/workflows/", "hooks.slack.com/triggers/",
	"discord.com/api/webhooks/", "discordapp.com/api/webhooks/",
	"hooks.zapier.com/hooks/catch/", "outlook.office.com/webhook/",
}

// inURL finds the credential in the address that follows "://" at start.
func inURL(text string, start int) span {
	for _, hook := range webhooks {
		if strings.HasPrefix(text[start:], hook) {
			return urlPath(text, start+len(hook))
		}
	}
	near := text[:min(len(text), start+2*maxLook)]
	host := near[start:until(near, start, blank|newline|quote, "/")]
	if strings.HasSuffix(host, ".webhook.office.com") {
		return urlPath(text, start+len(host)+1)
	}
	user, afterUser, hasColon := strings.Cut(host, ":")
	sign := strings.LastIndexByte(host, '@')
	switch {
	case sign >= 0 && (!hasColon || sign < len(user)):
		if tokenAsUser(host[:sign]) {
			return span{start, start + sign}
		}
		return span{}
	case !hasColon || strings.HasPrefix(host, "["):
		return span{}
	case sign >= 0 && !strings.ContainsAny(host[sign:], ".:"):
		// What looks like a bare host name may be the middle of a password that holds both @ and /.
		rest := near[start:until(near, start, blank|newline|quote, ",")]
		later := strings.LastIndexByte(rest, '@')
		if later > sign && rest[later-1] != '/' {
			sign = later
		}
	case sign < 0:
		// A password may hold a slash that nobody escaped; what follows a port is a path.
		if is(at(afterUser, 0), digit) && !is(at(afterUser, skip(afterUser, 0, digit)), letter) || afterUser == "" {
			return span{}
		}
		sign = strings.IndexByte(near[start:until(near, start, blank|newline|quote, "")], '@')
	}
	from := start + len(user) + 1
	if tokenAsUser(user) && sign > 0 {
		return span{start, start + sign}
	}
	if start+sign <= from || standsIn(text[from:start+sign]) {
		return span{}
	}
	return span{from, start + sign}
}

// tokenAsUser reports whether the user of an address is longer, without a break, than a name would be.
func tokenAsUser(user string) bool {
	if len(user) < 20 || standsIn(user) {
		return false
	}
	run := longestRun(user)
	return random(user) || run >= 32 || run >= 20 && kinds(user)&digit != 0
}

func urlPath(text string, start int) span {
	if start >= len(text) {
		return span{}
	}
	end := skip(text, start, word|base64Sign)
	if at(text, end) == '@' {
		end = skip(text, end+1, word|base64Sign)
	}
	if end-start < 12 {
		return span{}
	}
	return span{start, end}
}

// beforeHost finds the password of a MySQL address, "user:password@tcp(host)", which has no scheme.
func beforeHost(text string, start, colon int) span {
	near := text[:min(len(text), colon+64)]
	if text[start:colon] == "thin" { // jdbc:oracle:thin:user/password@host
		slash := skip(near, colon+1, word)
		end := until(near, slash, blank|newline|quote, "@")
		if at(near, slash) == '/' && at(near, end) == '@' && !standsIn(near[slash+1:end]) {
			return span{slash + 1, end}
		}
	}
	if at(text, start-1) == ':' {
		return span{}
	}
	end := until(near, colon+1, blank|newline|quote, "(")
	password, ok := strings.CutSuffix(near[colon+1:end], "@tcp")
	if !ok || at(near, end) != '(' || standsIn(password) {
		return span{}
	}
	return span{colon + 1, colon + 1 + len(password)}
}
