package secret

import "strings"

// A shape is a kind of token that can be told by its first characters.
type shape struct {
	prefix string
	body   class
	least  int // characters after the prefix
}

const (
	shortestToken = 14
	dotted        = word | dot
)

var shapes = [...]shape{
	{"sk-ant-", word, 16},                                                      // Anthropic
	{"sk-proj-", word, 16}, {"sk-svcacct-", word, 16}, {"sk-admin-", word, 16}, // OpenAI
	{"sk-", word, 20},                                                                                      // OpenAI and the services that copy it
	{"ghp_", alnum, 20}, {"gho_", alnum, 20}, {"ghu_", alnum, 20}, {"ghs_", word, 20}, {"ghr_", alnum, 20}, // GitHub
	{"github_pat_", word, 20},
	{"glpat-", dotted, 16}, {"gldt-", dotted, 16}, {"glrt-", dotted, 16}, {"glptt-", dotted, 16}, // GitLab
	{"AKIA", upper | digit, 16}, {"ASIA", upper | digit, 16}, {"ABIA", upper | digit, 16}, // AWS
	{"AIza", word, 30}, {"ya29.", dotted, 20}, {"GOCSPX-", word, 20}, // Google
	{"xoxb-", word, 10}, {"xoxp-", word, 10}, {"xoxa-", word, 10}, {"xoxr-", word, 10}, {"xoxs-", word, 10}, // Slack
	{"xoxc-", word, 10}, {"xoxe-", word, 10}, {"xapp-", word, 16},
	{"sk_live_", alnum, 10}, {"sk_test_", alnum, 10}, {"rk_live_", alnum, 10}, {"rk_test_", alnum, 10}, // Stripe
	{"whsec_", alnum | base64Sign, 20},
	{"npm_", alnum, 30},
	{"pypi-", word, 40},
	{"rubygems_", alnum, 40},
	{"hf_", alnum, 30},                             // Hugging Face
	{"eyJ", dotted, 30},                            // JSON Web Token
	{"SG.", dotted, 40},                            // SendGrid
	{"dop_v1_", alnum, 40}, {"doo_v1_", alnum, 40}, // DigitalOcean
	{"dckr_pat_", word, 20},                                             // Docker
	{"shpat_", alnum, 30}, {"shpss_", alnum, 30}, {"shpca_", alnum, 30}, // Shopify
	{"hvs.", word, 20}, {"hvb.", word, 20}, // Vault
	{"AGE-SECRET-KEY-", alnum, 40},              // age
	{"lin_api_", alnum, 30},                     // Linear
	{"ntn_", alnum, 30}, {"secret_", alnum, 40}, // Notion
	{"gsk_", alnum, 40},                           // Groq
	{"xai-", alnum, 40},                           // xAI
	{"pplx-", alnum, 40},                          // Perplexity
	{"r8_", alnum, 30},                            // Replicate
	{"sbp_", alnum, 30}, {"sb_secret_", word, 20}, // Supabase
	{"sntrys_", word | base64Sign, 30}, {"sntryu_", alnum, 30}, // Sentry
	{"glsa_", word, 30}, {"glc_", alnum | base64Sign, 30}, // Grafana
	{"ATATT", word | base64Sign, 40}, // Atlassian
	{"PMAK-", word, 40},              // Postman
	{"tskey-", word, 20},             // Tailscale
	{"dapi", alnum, 32},              // Databricks
	{"nfp_", alnum, 30},              // Netlify
	{"figd_", word, 30},              // Figma
}

// token finds a token of a known shape that starts the word, or one of its parts.
func token(text string, start, end int) span {
	// After %20 or %3D the token starts two characters into the word.
	if at(text, start-1) == '%' && is(text[start], digit) && end-start > 2 {
		start += 2
	}
	starts := &theSieves().starts
	for i := start; i < end && i+3 <= len(text); i = skip(text, skip(text, i, alnum), joiner) {
		if !starts.has(text[i:]) {
			continue
		}
		for n := range shapes {
			sh := &shapes[n]
			if sh.prefix[0] == text[i] && sh.starts(text[i:], i > start) {
				stop := skip(text, i+len(sh.prefix), sh.body)
				return span{i, i + len(strings.TrimRight(text[i:stop], "."))}
			}
		}
	}
	return botToken(text, start, end)
}

func (sh *shape) starts(s string, inWord bool) bool {
	body, ok := strings.CutPrefix(s[:min(len(s), maxLook)], sh.prefix)
	if !ok {
		return false
	}
	body = body[:skip(body, 0, sh.body)]
	if len(body) < sh.least {
		return false
	}
	// Names such as sk-learn-compatible-estimators are short words joined; tokens have an unbroken run.
	if sh.body&joiner != 0 && (inWord || len(sh.prefix) < 6 && sh.prefix[0] != 'x') {
		k := kinds(body)
		return longestRun(body) >= 16 || !inWord && k&digit != 0 && k&upper != 0
	}
	return sh.body&joiner == 0 || kinds(body)&(digit|upper) != 0 || longestRun(body) >= 16
}

func longestRun(s string) (longest int) {
	for i := 0; i < len(s); i++ {
		end := skip(s, i, alnum)
		longest, i = max(longest, end-i), end
	}
	return longest
}

// botToken finds the secret half of Telegram's "123456789:AA…".
func botToken(text string, start, end int) span {
	if end-start == 35 && strings.HasPrefix(text[start:], "AA") && at(text, start-1) == ':' && is(at(text, start-2), digit) {
		return span{start, end}
	}
	return span{}
}

// awsSecret finds forty characters of base64 in both cases, which no commit hash is.
func awsSecret(text string, start int) span {
	end := until(text[:min(len(text), start+41)], start, ^(alnum | base64Sign), ",;=")
	if v := text[start:end]; len(v) == 40 && only(v, alnum|base64Sign) && kinds(v)&letter == letter {
		return span{start, end}
	}
	return span{}
}

// pemBlock finds a private key from its "-----BEGIN", which is text[start:end]. Without an END line
// the block runs for as long as the text looks like its body.
func pemBlock(text string, start, end int) span {
	title, _, ok := strings.Cut(text[end:min(len(text), end+64)], "----")
	if !ok || !strings.Contains(title, "PRIVATE KEY") {
		return span{}
	}
	body := skip(text, end+len(title), joiner)
	// The search stops at the next block, which keeps many unclosed ones linear.
	rest, _, _ := strings.Cut(text[body:], "--BEGIN")
	if n := strings.Index(rest, "--END"); n >= 0 {
		stop := skip(text, body+n+len("--END"), upper|digit|blank)
		return span{start, skip(text, stop, joiner)}
	}
	stop := body
	for i := body; i < body+len(rest); {
		from := skip(text, i, blank|newline|quote)
		if at(text, from) == '\\' {
			i = skipEscape(text, from)
			continue
		}
		i = skip(text, from, alnum|base64Sign)
		switch {
		case strings.HasPrefix(text[from:], "Proc-Type:"), strings.HasPrefix(text[from:], "DEK-Info:"):
			i = until(text, from, newline|escape, "")
		case i-from < 16 && (i == from || stop == body || !is(at(text, i), newline|escape) && i < len(text)):
			return bodyOrNone(start, body, stop)
		}
		stop = i
	}
	return bodyOrNone(start, body, stop)
}

// bodyOrNone spares a header that prose or code only mentions.
func bodyOrNone(start, body, stop int) span {
	if stop == body {
		return span{}
	}
	return span{start, stop}
}
