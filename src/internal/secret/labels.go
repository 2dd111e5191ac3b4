package secret

import "strings"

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
	argumentLabel   // a command that takes a password without a flag
	echoLabel
	pinLabel
	phraseLabel // the words that restore a wallet or an account
)

// An ending names a secret when it ends a word. A whole one must also start a part of the word:
// DB_PASS is a password, bypass is not.
type ending struct {
	text  string
	whole bool
	label label
}

// Of the endings that fit a word, the first counts.
var endings = [...]ending{
	{"htpasswd", true, argumentLabel}, {"add_user", true, argumentLabel}, {"to-securestring", false, argumentLabel},
	{"requirepass", true, passwordLabel}, {"masterauth", true, passwordLabel}, {"storepass", false, passwordLabel},
	{"keypass", false, passwordLabel}, {"sshpass", true, passwordLabel}, {"psk", true, passwordLabel},
	{"net", true, argumentLabel}, {"echo", true, echoLabel}, {"printf", true, echoLabel},
	{"pin", true, pinLabel}, {"mnemonic", true, phraseLabel},
	{"passwort", false, passwordLabel}, {"kennwort", false, passwordLabel}, {"wachtwoord", false, passwordLabel},
	{"passe", true, passwordLabel}, {"mdp", true, passwordLabel}, {"senha", true, passwordLabel}, {"contrasena", true, passwordLabel},
	{"parola", true, passwordLabel}, {"haslo", true, passwordLabel}, {"heslo", true, passwordLabel}, {"sifre", true, passwordLabel},
	{"salasana", true, passwordLabel}, {"passord", true, passwordLabel}, {"adgangskode", true, passwordLabel},
	{"sandi", true, passwordLabel}, {"clave", true, weakLabel}, {"chave", true, weakLabel}, {"chiave", true, weakLabel},
	{"password", false, passwordLabel}, {"passwd", false, passwordLabel}, {"passphrase", false, passwordLabel},
	{"passcode", false, passwordLabel}, {"pass", true, passwordLabel}, {"pwd", true, passwordLabel}, {"pw", true, passwordLabel},
	{"phrase", true, phraseLabel}, {"secret", false, tokenLabel}, {"token", false, tokenLabel}, {"apikey", false, tokenLabel},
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

// plainKeys are the kinds of key that only look like credentials.
const plainKeys = "public pub publishable cache idempotency primary foreign partition sort dedup row object host"

// labelAt is what the word text[start:end] says about a value beside it.
func labelAt(text string, start, end int) label {
	w := text[start:end]
	for _, e := range theSieves().endings[w[len(w)-1]&31] {
		n := len(w) - len(e.text)
		if n < 0 || w[n]|0x20 != e.text[0] || !hasSuffixFold(w, e.text) {
			continue
		}
		if e.whole && n > 0 && !is(w[n-1], joiner) && (!is(w[n], upper) || is(w[n-1], upper)) {
			continue
		}
		return refine(text, span{start, end}, e.text, e.label)
	}
	return noLabel
}

// refine weighs what stands before an ending that has several meanings: the
// start of its name, or else the word before.
func refine(text string, name span, ending string, kind label) label {
	w := text[name.start:name.end]
	stem := strings.TrimRight(w[:len(w)-len(ending)], "_-")
	alone := len(w) == len(ending)
	if alone {
		stem = wordBefore(text, name.start)
	}
	innocent := false
	switch ending {
	case "key":
		return keyLabel(stem)
	case "pass":
		// "--- PASS: TestX", "first-pass", "checks pass", but not "user bob pass x".
		isVerb := alone && stem != "" && !among(stem, "db admin root user my the wifi ssh smtp ftp and") && !afterUserName(text, name.start)
		innocent = w == "PASS" && !strings.HasPrefix(text[name.end:], "=") || isVerb ||
			among(stem, "first second third single one two multi render all tests test must should")
	case "pwd":
		innocent = w == "PWD" && at(text, name.start-1) != ';' // the shell's own
	case "passe":
		innocent = !hasSuffixFold(stem, "de") && !hasSuffixFold(stem, "palavra")
	case "phrase":
		innocent = !among(stem, "seed recovery secret backup mnemonic")
	case "net":
		innocent = !strings.HasPrefix(text[name.end:], " user ") && !strings.HasPrefix(text[name.end:], " use ")
	case "sshpass":
		innocent = w != "SSHPASS"
	}
	if innocent {
		return noLabel
	}
	return kind
}

func keyLabel(stem string) label {
	for plain := range strings.SplitSeq(plainKeys, " ") {
		if hasSuffixFold(stem, plain) {
			return noLabel
		}
	}
	for _, kind := range secretKeys {
		if hasSuffixFold(stem, kind) {
			return tokenLabel
		}
	}
	return weakLabel
}

// wordBefore is the word that one space parts from text[i:], or "".
func wordBefore(text string, i int) string {
	if at(text, i-1) != ' ' {
		return ""
	}
	start := i - 1
	for i-start < 32 && is(at(text, start-1), word) {
		start--
	}
	return text[start : i-1]
}

// afterUserName reports whether text[i:] follows "user bob" or "login: bob".
func afterUserName(text string, i int) bool {
	before := strings.TrimRight(text[max(0, i-48):i], " ,/")
	name := strings.LastIndexByte(before, ' ') + 1
	before = strings.TrimRight(before[:name], " :=")
	return among(before[strings.LastIndexAny(before, " \n")+1:], "user username login")
}

// qualifiers follow a label in a name without changing what it holds: API_KEY_PROD, password2.
const qualifiers = "prod production dev development staging stage test live local old new value plain raw b64 base64 hex " +
	"admin root ro rw ci v primary secondary confirmation"

// afterQualifiedLabel finds the value of a name whose label is not its end.
func afterQualifiedLabel(text string, start, end int) span {
	name := text[start:end]
	if only(name, letter) {
		return span{}
	}
	name = strings.TrimRight(name, "0123456789_-")
	cut := strings.LastIndexAny(name, "_-")
	if cut > 0 && among(name[cut+1:], qualifiers) {
		name = name[:cut]
	}
	if len(name) < 3 || len(name) == end-start {
		return span{}
	}
	kind := labelAt(text, start, start+len(name))
	if kind == accountLabel {
		kind = weakLabel
	}
	if kind != passwordLabel && kind != tokenLabel && kind != weakLabel || strings.EqualFold(name, "pass") {
		return span{}
	}
	found := labelled(text, start, end, kind)
	if found.found() {
		return found
	}
	return nearby(text, end, kind)
}
