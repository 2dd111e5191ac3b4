//go:build e2e

package model_test

import (
	"errors"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"carryover/src/internal/model"
	"carryover/src/internal/project/textfile"
	"carryover/src/tests/claudetest"
)

// putConsoleProfile leaves what a login to the Console stores.
func putConsoleProfile(t *testing.T, c *claudetest.Client) {
	for path, text := range map[string]string{
		filepath.Join(c.Home, ".config/anthropic/configs/default.json"):     `{"authentication":{"type":"user_oauth"}}`,
		filepath.Join(c.Home, ".config/anthropic/credentials/default.json"): `{"type":"oauth_token","access_token":"console","expires_at":4102444800}`,
	} {
		if err := textfile.Write(path, []byte(text)); err != nil {
			t.Fatal(err)
		}
	}
}

func TestRealClientRefusesLoginsThatMayBeBilled(t *testing.T) {
	for says, signIn := range map[string]func(*claudetest.Client){
		"Enterprise":              func(c *claudetest.Client) { c.SignIn("enterprise") },
		"does not show":           func(c *claudetest.Client) { c.SignIn("") },
		"CLAUDE_CODE_OAUTH_TOKEN": func(c *claudetest.Client) { c.Env = append(c.Env, "CLAUDE_CODE_OAUTH_TOKEN=login") },
		"Console profile": func(c *claudetest.Client) {
			c.SignIn("max")
			c.SignOut()
			putConsoleProfile(t, c)
		},
	} {
		c := claudetest.New(t)
		signIn(c)
		c.API.Script(claudetest.Say("{}"))
		_, err := ask(t, variablesOf(c))
		if !errors.Is(err, model.ErrNone) || !strings.Contains(err.Error(), says) || len(c.API.Requests()) > 0 {
			t.Errorf("%s: got %v", says, err)
		}
		if _, err := ask(t, variablesOf(c), allowLogin); err != nil {
			t.Errorf("%s, once allowed: %v", says, err)
		}
	}
}

func TestRealClientPrefersTheSubscriptionToAConsoleLogin(t *testing.T) {
	c := claudetest.New(t)
	c.SignIn("max")
	putConsoleProfile(t, c)
	if err := textfile.Write(filepath.Join(c.ConfigDir, ".claude.json"), []byte(`{"primaryApiKey":"sk-made-up"}`)); err != nil {
		t.Fatal(err)
	}
	c.API.Script(claudetest.Say("{}"))
	if _, err := ask(t, variablesOf(c)); err != nil {
		t.Fatal(err)
	}
	header := c.API.Requests()[0].Header
	if header.Get("X-Api-Key") != "" || header.Get("Authorization") != "Bearer "+claudetest.LoginToken {
		t.Errorf("paid with %v", header)
	}
}

func TestRealClientAtItsLimits(t *testing.T) {
	c := claudetest.New(t)
	c.SignIn("max")
	limits := func(status, overage string) map[string]string {
		return map[string]string{"status": status, "overage-status": overage, "representative-claim": "five_hour", "reset": "4102444800"}
	}
	for name, want := range map[string]struct {
		reply claudetest.Reply
		rest  time.Duration
	}{
		"usage credits": {claudetest.Reply{Text: "{}", Limits: limits("rejected", "allowed")}, 8 * day},
		"no credits":    {claudetest.Reply{Status: 429, Limits: limits("rejected", "rejected")}, 8 * day},
		"a bare 429":    {claudetest.Reply{Status: 429}, time.Hour},
		"prose":         {claudetest.Say("You've hit your limit · resets 3pm (Europe/Paris)"), 2 * time.Hour},
	} {
		c.API.Script(want.reply)
		_, err := ask(t, variablesOf(c))
		wantLimit(t, name, err, want.rest)
		if requests := len(c.API.Requests()); requests != 1 {
			t.Errorf("%s: %d requests", name, requests)
		}
	}

	near := limits("allowed_warning", "allowed")
	near["5h-utilization"], near["5h-surpassed-threshold"], near["5h-reset"] = "0.92", "0.9", near["reset"]
	c.API.Script(claudetest.Reply{Text: "{}", Limits: near})
	if reply, err := ask(t, variablesOf(c)); err != nil || string(reply.JSON) != "{}" || reply.Rest != 8*day {
		t.Errorf("near the limit: %+v, %v", reply, err)
	}
}

func TestRealClientTellsTheUsageBeforeAnyRequest(t *testing.T) {
	for percent, rest := range map[string]time.Duration{"100": 8 * day, "20": 0} {
		c := claudetest.New(t)
		c.SignIn("max").SetUsage(`{"five_hour":{"utilization":` + percent + `,"resets_at":"2099-01-01T00:00:00.123456+00:00"},
			"extra_usage":{"is_enabled":true,"monthly_limit":null,"used_credits":0,"utilization":null}}`)
		c.API.Script(claudetest.Say("{}"))
		_, err := ask(t, variablesOf(c), variables{"CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": ""})
		wantLimit(t, percent, err, rest)
		if requests := len(c.API.Requests()); requests > 1 || (requests == 1) != (rest == 0) {
			t.Errorf("at %s%%: %d requests", percent, requests)
		}
	}
}
