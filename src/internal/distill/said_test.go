package distill

import (
	"slices"
	"strings"
	"testing"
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
		if got := conclusion(reply); got != want {
			t.Errorf("conclusion(%q) = %q, want %q", reply, got, want)
		}
	}
}
