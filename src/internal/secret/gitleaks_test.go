package secret

import (
	"cmp"
	"math"
	"math/rand/v2"
	"regexp"
	"regexp/syntax"
	"strings"
	"testing"
	"unicode"

	"github.com/pelletier/go-toml/v2"
	gitleaks "github.com/zricethezav/gitleaks/v8/config"
)

// Only tests import gitleaks. The package that holds its rules runs about a
// millisecond of start-up code, which every hook would pay for.

type gitleaksRule struct {
	ID, Regex   string
	Keywords    []string
	Entropy     float64
	SecretGroup int
}

// example writes a random text that an expression matches.
func example(out *strings.Builder, re *syntax.Regexp, r *rand.Rand) {
	least, most := 1, 1
	switch re.Op {
	case syntax.OpLiteral:
		for _, c := range re.Rune {
			if re.Flags&syntax.FoldCase != 0 {
				c = unicode.ToLower(c)
			}
			out.WriteRune(c)
		}
	case syntax.OpCharClass:
		var choices []rune
		for i := 0; i < len(re.Rune); i += 2 {
			for c := max(re.Rune[i], ' '); c <= min(re.Rune[i+1], '~'); c++ {
				choices = append(choices, c)
			}
		}
		if len(choices) == 0 {
			choices = re.Rune
		}
		out.WriteRune(choices[r.IntN(len(choices))])
	case syntax.OpAnyChar, syntax.OpAnyCharNotNL:
		out.WriteByte(mixed[r.IntN(len(mixed))])
	case syntax.OpAlternate:
		example(out, re.Sub[r.IntN(len(re.Sub))], r)
		return
	case syntax.OpQuest:
		least = 0
	case syntax.OpStar:
		least, most = 0, 12
	case syntax.OpPlus:
		least, most = 8, 16
	case syntax.OpRepeat:
		least, most = re.Min, re.Max
		if most < 0 {
			most = least + 20
		}
	}
	for range least + r.IntN(most-least+1) {
		for _, sub := range re.Sub {
			example(out, sub, r)
		}
	}
}

// typed narrows what gitleaks allows around a secret, such as any run of quotes and signs, to what people type.
var typed = strings.NewReplacer(
	`[\w.-]{0,50}?`, `(?:|my_)`,
	`(?:[ \t\w.-]{0,20})`, `(?:|_token|_api_key|_secret|_client_id|-key|\.auth| key|_prod)`,
	`[\s'"]{0,3}`, `(?:| |")`,
	`(?:=|>|:{1,3}=|\|\||:|=>|\?=|,)[\x60'"\s=]{0,5}`, `(?:=|= "|: |: "|:= "|=> ')`,
	`hooks.slack.com`, `hooks\.slack\.com`,
	`[ A-Z0-9_-]{0,100}`, `(?:| RSA| EC| OPENSSH| PGP) `,
	`[\s\S-]{64,}?KEY`, `\n[A-Za-z0-9+/]{64}\n-----END PRIVATE KEY`,
	`\/\\_+\-\r\n]`, `/+]`,
	`new-york-times,`, `nytimes`,
	`xoxe.xox`, `xoxe\.xox`,
	`(?:https?://)?`, `https://`,
	`(?:.*?|.*?(?:[\r\n]{1,2}.*?){1,5})[ \t\n\r]`, ` -s `,
	`(?:.*|.*(?:[\r\n]{1,2}.*){1,5})[ \t\n\r]`, ` -s `,
	`\b(ey[a-zA-Z0-9]{17,}`, `\b(eyJ[a-zA-Z0-9]{17,}`, // {" in base64
	`\/\\_-]`, `_-]`,
)

// reported makes texts in which gitleaks would report a secret by this rule, and maps each to its secret.
func (rule gitleaksRule) reported(t *testing.T, count int, r *rand.Rand) map[string]string {
	shape, err := syntax.Parse(typed.Replace(strings.TrimPrefix(rule.Regex, "(?i)")), syntax.Perl)
	if err != nil {
		t.Fatal(err)
	}
	original := regexp.MustCompile(rule.Regex)
	texts := map[string]string{}
	for try := 0; try < 10*count && len(texts) < count; try++ {
		var out strings.Builder
		example(&out, shape, r)
		match := original.FindStringSubmatch(out.String())
		if match == nil {
			continue
		}
		// Where a rule names no group, gitleaks reports the first that matched.
		secret := cmp.Or(match[min(max(rule.SecretGroup, 1), len(match)-1):]...)
		if len(secret) < 8 { // a mere part of the token, such as its prefix
			secret = match[0]
		}
		if entropy(secret) > rule.Entropy {
			texts[out.String()] = secret
		}
	}
	return texts
}

// entropy is Shannon's, in bits for each byte.
func entropy(s string) (bits float64) {
	for i := range len(s) {
		bits -= math.Log2(float64(strings.Count(s, s[i:i+1]))/float64(len(s))) / float64(len(s))
	}
	return bits
}

// survives reports whether 12 characters in a row of a secret's second half are left.
func survives(secret, redacted string) bool {
	size := min(len(secret), 12)
	for i := min(len(secret)/2, len(secret)-size); i+size <= len(secret); i++ {
		if strings.Contains(redacted, secret[i:i+size]) {
			return true
		}
	}
	return false
}

func TestWhatGitleaksReportsIsRedacted(t *testing.T) {
	var config struct{ Rules []gitleaksRule }
	if err := toml.Unmarshal([]byte(gitleaks.DefaultConfig), &config); err != nil {
		t.Fatal(err)
	}
	r := rand.New(rand.NewPCG(1, 2))
	var rules, covered int
	for _, rule := range config.Rules {
		if rule.Regex == "" { // it judges a file by its name
			continue
		}
		rules++
		texts := rule.reported(t, 20, r)
		var missed []string
		for text, secret := range texts {
			if survives(secret, Redact("I have "+text+" here")) {
				missed = append(missed, text)
			}
		}
		if len(texts) > 0 && len(missed) == 0 {
			covered++
		} else {
			t.Logf("%s: %d of %d missed: %.100q", rule.ID, len(missed), len(texts), missed[:min(len(missed), 2)])
		}
	}
	t.Logf("%d of %d rules are covered in every example", covered, rules)
	if rules < 200 || covered*100 < rules*95 {
		t.Error("that is under 95%")
	}
}
