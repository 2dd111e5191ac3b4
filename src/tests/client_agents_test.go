//go:build e2e && unix

package tests

import (
	"os"
	"strings"
	"testing"

	"carryover/src/tests/claudetest"
)

func forOtherClients(t *testing.T, test func(*testing.T, *otherClient)) {
	t.Parallel()
	for _, name := range []string{"codex", "gemini"} {
		t.Run(name, func(t *testing.T) { test(t, newUser(t).otherClient(name)) })
	}
}

func TestAgentsShareOneMemory(t *testing.T) {
	forOtherClients(t, func(t *testing.T, c *otherClient) {
		c.installPlugin()
		c.installItsWay()
		wantText(t, "status", c.run("status"), c.name)
		c.typing().chat("remember: prices are kept in cents", nil)
		c.chat("Add coupons to the cart", replies{
			claudetest.Bash("echo 'package cart' > cart/coupon.go"),
			claudetest.Say("Coupons are drafted. Rounding them is still open."),
		})

		requests := c.talk("Run the tests. remember: the ledger is append-only",
			move{command: "go test ./cart"},
			move{command: "go test ./tax"},
			move{command: "go vet ./nowhere 2>/dev/null"},
			move{tool: "save", arguments: fields{"text": "Invoices are numbered without gaps"}},
			move{say: "The cart test passes, and the tax test has a wrong rate."})
		wantText(t, "the other agent's first request", requests[0], "prices are kept in cents")
		if c.name == "codex" { // only a program's run hears of another's, and Gemini CLI does not say that it is one
			wantText(t, "the other agent's first request", requests[0], "Rounding them is still open")
		}
		if strings.Count(requests[0], "prices are kept in cents") > 2 {
			t.Errorf("the briefing came more than once:\n%s", requests[0])
		}

		briefing := injected(c.chat("Hello", nil)[0], "SessionStart")
		wantText(t, "Claude's briefing", briefing, "the ledger is append-only", "the tax test has a wrong rate")
		if byUser := strings.Contains(c.saidByUser(), "ledger"); byUser != (c.name == "gemini") { // which does not say who sent a prompt
			t.Errorf("a program's request to remember is the user's: %t", byUser)
		}
		commands := strings.Join(textsOf(c.list("--kind", "command")), "\n")
		wantText(t, "the verified commands", commands, "go test ./cart")
		wantNone(t, "the verified commands", commands, "./tax", "./nowhere")
		its := strings.Join(textsOf(c.list("--agent", c.name)), "\n")
		wantText(t, "the other agent's memories", its, "the ledger is append-only", "numbered without gaps")
		wantNone(t, "the other agent's memories", its, "prices are kept in cents")
	})
}

func TestAgentsGetMemoryAtEachMomentOfNeed(t *testing.T) {
	forOtherClients(t, func(t *testing.T, c *otherClient) {
		c.installOurWay()
		putFile(t, c.file("db/db_test.go"), `package db

import ("os"; "testing")

func TestConnect(t *testing.T) {
	if os.Getenv("APP_ENV") == "" {
		t.Fatal("error: environment variable APP_ENV is not set")
	}
}
`)
		c.talk("Run the database tests",
			move{command: "go test ./db"}, move{command: "APP_ENV=test go test ./db"}, move{say: "They pass now."})
		c.remember("Refund webhooks are retried five times by the Acme gateway")
		c.remember("--kind", "decision", "--file", "tax/rates.txt", "Rates are taken from the 2019 table")
		c.run("guard", c.remember("Never mark a release by hand"), "--command", "touch released")
		c.settings("context:\n  session_chars: 0\n")

		requests := c.talk("Why are refund webhooks retried by the gateway?",
			move{command: "go test ./db"},
			move{creates: "tax/rates.txt"},
			move{command: "touch released"},
			move{tool: "search", arguments: fields{"query": "ledger or rates"}},
			move{say: "Done."})
		for i, want := range []string{"retried five times", "APP_ENV=test go test ./db", "the 2019 table", "Never mark a release by hand"} {
			wantText(t, "a request", requests[i], want)
			if i > 0 {
				wantNone(t, "the request before", requests[i-1], want)
			}
		}
		if _, err := os.Stat(c.file("released")); err == nil {
			t.Error("the guard did not stop the command")
		}

		c.run("uninstall")
		wantNone(t, "a request after uninstall", c.talk("Why are refund webhooks retried by the gateway?")[0], "five times", "mcp_carryover", "mcp__carryover")
	})
}
