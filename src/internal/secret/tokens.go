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

// shapes are lenient about length, which services change. A test compares them with gitleaks' rules.
var shapes = [...]shape{
	// Anthropic, OpenAI and the services that copy them
	{"sk-ant-", word, 16}, {"sk-proj-", word, 16}, {"sk-svcacct-", word, 16}, {"sk-admin-", word, 16}, {"sk-", word, 20},
	// Other model hosts
	{"hf_", alnum, 30}, {"gsk_", alnum, 40}, {"xai-", alnum, 40}, {"pplx-", alnum, 40}, {"r8_", alnum, 30},
	{"nvapi-", word, 40}, {"tvly-", word, 24}, {"lsv2_", word, 30}, {"pcsk_", word, 40},
	// GitHub
	{"ghp_", alnum, 20}, {"gho_", alnum, 20}, {"ghu_", alnum, 20}, {"ghs_", word, 20}, {"ghr_", alnum, 20}, {"github_pat_", word, 20},
	// GitLab
	{"glpat-", dotted, 16}, {"gldt-", dotted, 16}, {"glrt-", dotted, 16}, {"glptt-", dotted, 16}, {"glcbt-", dotted, 16},
	{"glffct-", word, 16}, {"glft-", word, 16}, {"glimt-", word, 16}, {"glagent-", word, 16}, {"gloas-", word, 16},
	{"glsoat-", word, 16}, {"GR1348941", word, 16},
	// AWS and Google
	{"AKIA", upper | digit, 16}, {"ASIA", upper | digit, 16}, {"ABIA", upper | digit, 16}, {"ACCA", upper | digit, 16},
	{"A3T", upper | digit, 17}, {"ABSK", alnum | base64Sign, 80}, {"bedrock-api-key-", alnum | base64Sign, 28},
	{"AIza", word, 30}, {"ya29.", dotted, 20}, {"GOCSPX-", word, 20},
	// Slack
	{"xoxb-", word, 10}, {"xoxp-", word, 10}, {"xoxa-", word, 8}, {"xoxr-", word, 8}, {"xoxs-", word, 10},
	{"xoxc-", word, 10}, {"xoxe-", word, 10}, {"xoxe.", word, 30}, {"xoxo-", word, 16}, {"xapp-", word, 12},
	// Stripe, Square and Shopify
	{"sk_live_", alnum, 10}, {"sk_test_", alnum, 10}, {"rk_live_", alnum, 10}, {"rk_test_", alnum, 10},
	{"whsec_", alnum | base64Sign, 20}, {"sq0atp-", word, 20}, {"sq0csp-", word, 20},
	{"shpat_", alnum, 30}, {"shpss_", alnum, 30}, {"shpca_", alnum, 30}, {"shppa_", alnum, 30},
	{"sk_prod_", alnum, 10}, {"rk_prod_", alnum, 10}, {"EAAA", word, 22},
	// Other payments, shipping and travel: Flutterwave, EasyPost, Shippo and Duffel
	{"FLWSECK", word, 16}, {"FLWPUBK", word, 16}, {"EZAK", alnum, 50}, {"EZTK", alnum, 50},
	{"shippo_", word, 40}, {"duffel_", word | base64Sign, 40},
	// Package registries
	{"npm_", alnum, 30}, {"pypi-", word, 40}, {"rubygems_", alnum, 40}, {"dckr_pat_", word, 20},
	{"CLOJARS_", alnum, 50}, {"AKCp", alnum, 60}, {"cmVmd", alnum, 55},
	// 1Password, Vault, age and Doppler
	{"ops_eyJ", alnum | base64Sign, 40}, {"A3-", upper | digit | joiner, 34}, {"s.", alnum, 24},
	{"hvs.", word, 20}, {"hvb.", word, 20}, {"AGE-SECRET-KEY-", alnum, 40},
	{"dp.pt.", alnum, 30}, {"dp.st.", dotted, 30}, {"dp.ct.", alnum, 30}, {"dp.sa.", alnum, 30}, {"dp.scim.", alnum, 30},
	// DigitalOcean, Netlify, Pulumi, Tailscale and CircleCI
	{"dop_v1_", alnum, 40}, {"doo_v1_", alnum, 40}, {"nfp_", alnum, 30}, {"pul-", alnum, 30}, {"tskey-", word, 20}, {"CCIPAT_", word, 30},
	// Supabase, PlanetScale and Databricks
	{"sbp_", alnum, 30}, {"sb_secret_", word, 20}, {"pscale_", dotted | base64Sign, 30}, {"dapi", alnum, 32},
	// Sentry, Grafana and New Relic
	{"sntrys_", word | base64Sign, 30}, {"sntryu_", alnum, 30}, {"glsa_", word, 30}, {"glc_", alnum | base64Sign, 30}, {"NRAK-", alnum, 24},
	{"NRII-", word, 28}, {"NRJS-", alnum, 19},
	// Linear, Notion, Atlassian, Postman, Figma and SendGrid
	{"lin_api_", alnum, 30}, {"ntn_", alnum, 30}, {"secret_", alnum, 40}, {"ATATT", word | base64Sign, 40},
	{"PMAK-", word, 40}, {"figd_", word, 30}, {"SG.", dotted | base64Sign, 40},
	// Other clouds: Alibaba, DigitalOcean's refresh, Heroku, Fly.io, Scalingo, Cloudflare, ClickHouse and Defined Networking
	{"LTAI", alnum, 20}, {"dor_v1_", alnum, 40}, {"HRKU-", word, 30}, {"fo1_", word, 40}, {"fm1a_", alnum | base64Sign, 80},
	{"fm1r_", alnum | base64Sign, 80}, {"fm2_", alnum | base64Sign, 80}, {"tk-us-", word, 40}, {"v1.0-", word, 160},
	{"4b1d", alnum, 38}, {"dnkey-", word | base64Sign, 70},
	// Building and running: Harness, Octopus, Prefect, Infracost, Dynatrace, Sonar, Sourcegraph and SettleMint
	{"pat.", dotted, 60}, {"sat.", dotted, 60}, {"API-", upper | digit, 26}, {"pnu_", alnum, 30}, {"ico-", alnum, 30},
	{"dt0c01.", dotted, 80}, {"squ_", alnum, 36}, {"sqp_", alnum, 36}, {"sqa_", alnum, 36}, {"sgp_", word, 40},
	{"sm_aat_", alnum, 16}, {"sm_pat_", alnum, 16}, {"sm_sat_", alnum, 16},
	// Airtable, Adobe, Frame.io, ReadMe, Typeform, Brevo, Twilio, Facebook, 42 and Hugging Face's organisations
	{"pat", dotted, 79}, {"p8e-", alnum, 30}, {"fio-u-", word | base64Sign, 60}, {"rdme_", alnum, 60}, {"tfp_", dotted | base64Sign, 50},
	{"xkeysib-", word, 60}, {"SK", alnum, 32}, {"EAAM", alnum, 80}, {"EAAC", alnum, 80}, {"s-s4t2", word, 60}, {"api_org_", alnum, 30},
	// JSON Web Token, plain and in base64
	{"eyJ", dotted, 30}, {"ZXlK", word | base64Sign, 40},
}

// token finds a token of a known shape that starts the word, or one of its parts.
func token(text string, start, end int) span {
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
	switch {
	case len(body) < sh.least:
		return false
	case len(sh.prefix) <= 2: // so many names start like this that the rest must tell
		return !inWord && generated(body)
	case len(sh.prefix) <= 4 && !strings.ContainsAny(sh.prefix, "_-") && kinds(sh.prefix)&lower != 0 && readable(body):
		return false
	}
	// Names such as sk-learn-compatible-estimators are short words joined; tokens have an unbroken run.
	if sh.body&joiner != 0 && (inWord || len(sh.prefix) < 6 && sh.prefix[0] != 'x') {
		k := kinds(body)
		jumbled := k&digit != 0 || random(body) || len(sh.prefix) > 4 && k&lower != 0 && !readable(body)
		return longestRun(body) >= 16 || !inWord && k&upper != 0 && jumbled
	}
	return sh.body&joiner == 0 || kinds(body)&(digit|upper) != 0 || longestRun(body) >= 16
}

func longestRun(s string) (longest int) {
	for i := 0; i < len(s); i++ {
		end := skip(s, i, alnum)
		longest = max(longest, end-i)
		i = end
	}
	return longest
}

// markers stand inside a token rather than at its start: Azure, Terraform, MaxMind, OpenShift and Authress.
var markers = [...]string{"Q~", ".atlasv1.", "_mmk", "sha256~", ".acc_", ".acc-"}

// markedToken finds a token around the long word at text[i] by a marker in it. It reads no further back than from.
func markedToken(text string, from, i int) span {
	start := i
	for start > from && (is(text[start-1], dotted) || text[start-1] == '~') {
		start--
	}
	near := within(text, i)
	end := skip(near, i, dotted|base64Sign)
	if strings.IndexByte("|%", at(near, end)) >= 0 && end-i <= 16 && only(near[i:end], digit) { // Facebook's "app id|secret"
		secret := span{end + 1, skip(text, end+1, word)}
		if secret.end-secret.start >= 27 && !readable(text[secret.start:secret.end]) {
			return secret
		}
	}
	for at(near, end) == '~' {
		end = skip(near, end+1, dotted|base64Sign)
	}
	v := strings.TrimRight(text[start:end], ".")
	for _, marker := range markers {
		if len(v) >= 36 && strings.Contains(v, marker) && !readable(v) && kinds(v)&digit != 0 {
			return span{start, start + len(v)}
		}
	}
	return span{}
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
	v := text[start:end]
	if len(v) == 40 && only(v, alnum|base64Sign) && kinds(v)&letter == letter {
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
	n := strings.Index(rest, "--END")
	if n >= 0 {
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
