package model_test

import (
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"carryover/src/internal/model"
	"carryover/src/internal/model/modeltest"
	"carryover/src/internal/project/textfile"
)

const day = 24 * time.Hour

var allowLogin = variables{"CARRYOVER_SUMMARIZER_API_KEY_ENV": "claude-login"}

// after is a time in seconds since 1970, counted from the clock of world.
func after(d time.Duration) string {
	return fmt.Sprint(time.Date(2026, 3, 1, 12, 0, 0, 0, time.UTC).Add(d).Unix())
}

// wantLimit wants a limit that ends after rest, or no error if rest is zero.
func wantLimit(t *testing.T, what string, err error, rest time.Duration) {
	t.Helper()
	if err == nil && rest == 0 {
		return
	}
	got, ok := errors.AsType[*model.Error](err)
	if !ok || !got.Limit || !got.Retry || got.Rejected() || got.After != rest {
		t.Errorf("%s: got %#v, want a rest of %s", what, err, rest)
	}
}

func TestOnlyAFlatRateIsUsedUnasked(t *testing.T) {
	plan := func(name string) string { return strings.Replace(modeltest.Subscription, `"max"`, name, 1) }
	for login, flat := range map[string]bool{
		plan(`"pro"`): true, plan(`"max"`): true, plan(`"team"`): true,
		plan(`"max","apiKeySource":"/login managed key"`): true,
		plan(`"max","apiKeySource":"apiKeyHelper"`):       false,
		plan(`null`): false, plan(`"next"`): false,
		strings.Replace(modeltest.Subscription, "firstParty", "gateway", 1): false,
		modeltest.Enterprise: false, modeltest.Token: false, modeltest.ConsoleKey: false,
	} {
		client := modeltest.NewClient(t, login, modeltest.Result("{}", false))
		_, err := ask(t, onPath(client), variables{"CARRYOVER_SUMMARIZER": "claude"})
		refused := err != nil && strings.Contains(err.Error(), "api_key_env to claude-login") && client.Saw("args") == ""
		if flat && err != nil || !flat && !refused {
			t.Errorf("%s: got %v", login, err)
		}
		_, err = ask(t, onPath(client), allowLogin, variables{"ANTHROPIC_API_KEY": "unasked"})
		if err != nil || strings.Contains(client.Saw("env"), "unasked") {
			t.Errorf("%s, once allowed: got %v under:\n%s", login, err, client.Saw("env"))
		}
	}
}

func TestNamedTokenIsALoginAndNoKey(t *testing.T) {
	client := modeltest.NewClient(t, modeltest.Token, modeltest.Result("{}", false))
	_, err := ask(t, onPath(client), variables{"CARRYOVER_SUMMARIZER_API_KEY_ENV": "CLAUDE_CODE_OAUTH_TOKEN", "CLAUDE_CODE_OAUTH_TOKEN": "x"})
	if err != nil || strings.Contains(client.Saw("env"), "ANTHROPIC_API_KEY") {
		t.Errorf("got %v under:\n%s", err, client.Saw("env"))
	}
}

func TestLimitEventStopsTheClient(t *testing.T) {
	for fields, rest := range map[string]time.Duration{
		`"status":"rejected","isUsingOverage":true,"resetsAt":` + after(2*time.Hour): 2 * time.Hour,
		`"status":"allowed","overageInUse":true,"resetsAt":` + after(3*day):          3 * day,
		`"status":"rejected","resetsAt":` + after(30*day):                            8 * day,
		`"status":"rejected","resetsAt":` + after(-day):                              time.Hour,
		`"status":"rejected"`: time.Hour,
	} {
		const spoke = `echo '{"type":"assistant","message":{"usage":{"input_tokens":7}}}'` + "\n"
		client := modeltest.NewClient(t, modeltest.Subscription, spoke+modeltest.RateLimit(fields)+`sleep 20; echo yes >"$here/went-on"`)
		reply, err := ask(t, onPath(client))
		wantLimit(t, fields, err, rest)
		if client.Saw("went-on") != "" || reply.InputTokens != 7 {
			t.Errorf("%s: the client went on, or its tokens were lost: %+v", fields, reply)
		}
	}
}

func TestAllowedLoginMayUseCredits(t *testing.T) {
	client := modeltest.NewClient(t, modeltest.Enterprise, modeltest.RateLimit(`"status":"rejected","isUsingOverage":true`)+modeltest.Result("{}", false))
	_, err := ask(t, onPath(client), allowLogin)
	wantLimit(t, "with credits", err, 0)

	client = modeltest.NewClient(t, modeltest.Enterprise, modeltest.RateLimit(`"status":"rejected"`))
	_, err = ask(t, onPath(client), allowLogin)
	wantLimit(t, "without", err, time.Hour)
}

func TestNearLimitKeepsTheAnswerAndAsksForARest(t *testing.T) {
	for fields, rest := range map[string]time.Duration{
		`"status":"allowed","resetsAt":` + after(day):                                                          0,
		`"status":"allowed_warning","utilization":0.3,"resetsAt":` + after(day):                                0,
		`"status":"allowed_warning","utilization":0.8,"resetsAt":` + after(day):                                day,
		`"status":"allowed_warning"`:                                                                           time.Hour,
		`"status":"allowed","unifiedWindows":{"seven_day":{"utilization":0.95,"resetsAt":` + after(day) + `}}`: day,
	} {
		client := modeltest.NewClient(t, modeltest.Subscription, modeltest.RateLimit(fields)+modeltest.Result("{}", false))
		reply, err := ask(t, onPath(client))
		if err != nil || string(reply.JSON) != "{}" || reply.Rest != rest {
			t.Errorf("%s: %+v, %v", fields, reply, err)
		}
	}
}

func TestLimitInProse(t *testing.T) {
	for text, rest := range map[string]time.Duration{
		"You've hit your limit · resets 3pm (Europe/Paris)":                    2 * time.Hour,
		"You’ve hit your session limit · resets 9:30am (UTC) · progress saved": 21*time.Hour + 30*time.Minute,
		"You've hit your limit · resets 11:59am (UTC)":                         time.Hour,
		"You've hit your weekly limit · resets Mar 4, 9pm (Asia/Tokyo)":        3 * day,
		"You've hit your weekly limit · resets Mar 4 at 12pm":                  3 * day,
		"You've hit your weekly limit · resets Jan 2, 2027, 1am (UTC)":         8 * day,
		"You've hit your limit · resets 3pm (Nowhere/Land)":                    time.Hour,
		"spend limit reached · resets Mar 2":                                   12 * time.Hour,
		"Claude AI usage limit reached|" + after(4*time.Hour):                  4 * time.Hour,
		"Claude usage limit reached. Your limit will reset at 5pm (UTC).":      5 * time.Hour,
		"5-hour limit reached ∙ resets 2pm":                                    2 * time.Hour,
		"You're out of usage credits. /model to switch models.":                time.Hour,
		"Fable 5 requires usage credits.":                                      time.Hour,
		`API Error: 429 {"type":"error"}`:                                      time.Hour,
	} {
		plain := "cat >&2 <<'END'\n" + text + "\nEND\nexit 1"
		for _, script := range []string{modeltest.Result(text, true), modeltest.Result(text, false), plain} {
			_, err := ask(t, onPath(modeltest.NewClient(t, modeltest.Subscription, script)))
			wantLimit(t, script, err, rest)
		}
	}
	_, err := ask(t, onPath(modeltest.NewClient(t, modeltest.Subscription, `echo '{"type":"result","is_error":true,"api_error_status":429}'`)))
	wantLimit(t, "a bare 429", err, time.Hour)
}

func TestAnswersThatAreNoLimit(t *testing.T) {
	for _, script := range []string{
		modeltest.Result(`{"outcome":"Claude AI usage limit reached|1"}`, false),
		modeltest.Result("```json\n{\"outcome\":\n\"You've hit your limit\"}\n```", false),
		`printf 'a wrapper speaks\n{\n"type": "result",\n"result": "{}"\n}'`,
		`printf '{"type":"system"}\n{"type":"res'; sleep 0.1; printf 'ult","result":"{}"}'`,
	} {
		_, err := ask(t, onPath(modeltest.NewClient(t, modeltest.Subscription, script)))
		wantLimit(t, script, err, 0)
	}
}

func TestCrashDoesNotQuoteTheModel(t *testing.T) {
	client := modeltest.NewClient(t, modeltest.Subscription, `echo '{"type":"assistant","message":{"content":"private"}}'; exit 3`)
	if _, err := ask(t, onPath(client)); err == nil || strings.Contains(err.Error(), "private") {
		t.Errorf("got %v", err)
	}
}

func TestPlanIsCheckedBeforeTheCall(t *testing.T) {
	const (
		on, off = `"extra_usage":{"is_enabled":true}`, `"extra_usage":{"is_enabled":false}`
		full    = `{"utilization":93,"resets_at":"2026-03-01T15:00:00.000+01:00"}`
		roomy   = `"five_hour":{"utilization":10,"resets_at":null}`
	)
	for _, c := range []struct {
		usage         string
		creditsWereOn bool
		rest          time.Duration
	}{
		{usage: `{"five_hour":` + full + `,` + on + `}`, rest: 2 * time.Hour},
		{usage: `{"seven_day":` + full + `}`, rest: 2 * time.Hour},
		{usage: `{` + roomy + `,"seven_day_sonnet":` + full + `,` + on + `}`, rest: 2 * time.Hour},
		{usage: `{` + roomy + `,"model_scoped":[{"display_name":"Sonnet 5",` + full[1:] + `],` + on + `}`, rest: 2 * time.Hour},
		{usage: `{` + roomy + `,"model_scoped":[{"display_name":"Opus",` + full[1:] + `],` + on + `}`},
		{usage: `{` + roomy + `,"seven_day_opus":` + full + `,` + on + `}`, creditsWereOn: true},
		{usage: `{"five_hour":{"utilization":100,"resets_at":"2026-03-01T11:00:00Z"},` + on + `}`},
		{usage: `{"five_hour":` + full + `,` + off + `}`, creditsWereOn: true},
		{usage: `{"five_hour":null,` + on + `}`, rest: time.Hour},
		{usage: `null`, creditsWereOn: true, rest: time.Hour},
		{usage: `null`},
	} {
		client := modeltest.NewClient(t, modeltest.Subscription, modeltest.Result("{}", false))
		client.SetUsage(c.usage)
		folder := t.TempDir()
		state := fmt.Sprintf(`{"oauthAccount":{"hasExtraUsageEnabled":%t}}`, c.creditsWereOn)
		if err := textfile.Write(filepath.Join(folder, ".claude.json"), []byte(state)); err != nil {
			t.Fatal(err)
		}
		_, err := ask(t, onPath(client), variables{"CLAUDE_CONFIG_DIR": folder})
		wantLimit(t, c.usage, err, c.rest)
		if asked := client.Saw("prompts") != ""; asked != (c.rest == 0) {
			t.Errorf("%s: the model was asked: %v", c.usage, asked)
		}
	}
}

func TestUserWhoForbidsOtherTrafficGetsNone(t *testing.T) {
	const quiet = "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC"
	for _, value := range []string{"", "1"} {
		client := modeltest.NewClient(t, modeltest.Subscription, modeltest.Result("{}", false))
		if _, err := ask(t, onPath(client), variables{quiet: value}); err != nil {
			t.Fatal(err)
		}
		wantAll(t, client.Saw("usage-env"), quiet+"="+value+"\n", "DISABLE_TELEMETRY=1")
		wantAll(t, client.Saw("env"), quiet+"=1")
	}
}
