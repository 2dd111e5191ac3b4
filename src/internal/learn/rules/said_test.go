package rules

import (
	"slices"
	"strings"
	"testing"

	"carryover/src/internal/agent"
)

func TestStatements(t *testing.T) {
	for prompt, want := range map[string][]string{
		"remember: prices are in cents":                              {"fact: prices are in cents"},
		"Fix the test. Remember: never mock the DB. It hid a bug.":   {"constraint: never mock the DB. It hid a bug."},
		"remember: port 8080 is taken. Now start the server":         {"fact: port 8080 is taken."},
		"run the tests and remember: staging resets nightly":         {"fact: staging resets nightly"},
		"Please remember that we deploy on Tuesdays":                 {"fact: we deploy on Tuesdays"},
		"Remember:\n- tabs, not spaces\n- always squash\n\nNow work": {"fact: tabs, not spaces", "constraint: always squash"},
		"From now on, write tests first.":                            {"constraint: From now on, write tests first."},
		"ok, let's use Postgres for this":                            {"decision: let's use Postgres for this"},
		"Remember:\n\n- use black\n- lines are 100 wide\nNow fix it": {"fact: use black", "fact: lines are 100 wide"},
		"Remember these rules:\n1. squash\n\n2. never rebase":        {"fact: squash", "constraint: never rebase"},
		"remember:\nprices are net\nFix the cart":                    {"fact: prices are net"},
		"remember: use Node 20. Fix the build and open a PR.":        {"fact: use Node 20."},
		"remember: use Node 20. remember: never bump it":             {"fact: use Node 20.", "constraint: never bump it"},
		"Remember this for next time: the VPN is needed":             {"fact: the VPN is needed"},
		"One more thing to remember: the VPN is needed":              {"fact: the VPN is needed"},
		"**Remember:** the VPN is needed":                            {"fact: the VPN is needed"},
		"Fix the bug (remember: the VPN is needed). It is urgent.":   {"fact: the VPN is needed"},
		"fix the header remember: the VPN is needed":                 {"fact: the VPN is needed"},
		"I want you to remember that the VPN is needed":              {"fact: the VPN is needed"},
		"Can you remember that we use pnpm here?":                    {"fact: we use pnpm here"},
		"Can you remember the name of that flag?":                    nil,
		"Now I remember: it was the cache":                           nil,
		"I'm trying to remember: it was the cache":                   nil,
		"What does \"use remember: foo\" do here":                    nil,
		"remember that bug we fixed yesterday in the parser":         nil,
		"Remember password option doesn't work on Safari":            nil,
		"Going forward with the plan sounds good to me":              nil,
		"Let's switch to main":                                       nil,
		"ok let's use the debugger to see what happens":              nil,
		"Remember when we broke the build?":                          nil,
		"I can't remember: was it Redis?":                            nil,
		"The remember me checkbox is broken":                         nil,
		"Remember me is broken on Safari":                            nil,
		"let's use that":                                             nil,
		"let's go with option 2":                                     nil,
		"let's use Redis?":                                           nil,
		"It always fails and I never know why":                       nil,
		"Look:\n```\nremember: pasted\n```\n> remember: quoted":      nil,
		strings.Repeat("Pasted text. ", 40) + "Let's use Kafka.":     nil,
	} {
		said, _ := Statements(prompt)
		var got []string
		for _, s := range said {
			got = append(got, string(s.Kind)+": "+s.Text)
		}
		if !slices.Equal(got, want) {
			t.Errorf("%q says %q, want %q", prompt, got, want)
		}
	}
}

func TestConclusion(t *testing.T) {
	for reply, want := range map[string]string{
		"Let me run the tests:":                           "",
		"That worked. Now I'll update the docs.":          "",
		"It is fixed. Let me know if you want more.":      "It is fixed. Let me know if you want more.",
		"Perfect! Here's a summary:\n\n## Cause\n**DNS**": "Cause: DNS",
	} {
		if got := new(Reducer).Reduce(agent.Event{Kind: agent.Reply, Text: reply}).Text; got != want {
			t.Errorf("conclusion(%q) = %q, want %q", reply, got, want)
		}
	}
}
