package instruction_test

import (
	"slices"
	"strings"
	"testing"

	"carryover/src/internal/instruction"
)

func qualifiers(prompt string) (all []instruction.Qualifier) {
	for _, found := range instruction.Find(prompt) {
		all = append(all, found.Qualifiers...)
	}
	return all
}

func TestRewordedRequestsShareAQualifier(t *testing.T) {
	for _, same := range [][]string{
		{"commit, push, open a draft PR", "can you open the pull request as a draft?", "Open a PR, make sure it's a draft", "PR please, as draft",
			"draft PR please", "it should be a draft PR"},
		{"file a ticket in the Payments project", "let's add an issue, project Payments", "log an issue in Project:Payments"},
		{"fix the header. no emojis", "write the notes without emojis", "Don't use emojis please", "avoid emojis"},
		{"add the route and update the changelog", "Rename it. Also update the changelog.", "please update the changelog"},
		{"commit with a conventional commit message", "commit this, use conventional commits", "make a conventional commit"},
		{"install zod, use pnpm", "add the dependency with pnpm", "use pnpm not npm"},
		{"write the test first", "fix the parser, write a failing test first", "tests first please"},
		{"rename the flag. keep your answers short", "what does it do? keep it short", "Keep the answer short."},
		{"Antworte bitte auf Deutsch.", "antworte bitte auf Deutsch"},
	} {
		shared := qualifiers(same[0])
		for _, prompt := range same[1:] {
			shared = slices.DeleteFunc(shared, func(q instruction.Qualifier) bool { return !slices.ContainsFunc(qualifiers(prompt), q.Like) })
			if len(shared) == 0 {
				t.Errorf("%q (%v) shares nothing with %q (%v)", prompt, qualifiers(prompt), same[0], qualifiers(same[0]))
				break
			}
		}
	}
}

func TestTasksAndPastedTextHaveNoQualifier(t *testing.T) {
	for _, prompt := range []string{
		"commit and push", "run the tests", "make sure it works", "fix the billing tests", "add a test for the billing service",
		"let's review the PR comments", "look at the payment gateway", "the build is failing again", "why do we use a draft PR?",
		"error: Your local changes would be overwritten\nPlease commit your changes or stash them before you merge.",
		"I get this:\nUse --force to continue without prompts", "```\nalways use strict mode\n```", "> never use tabs",
		"npm WARN deprecated\nUse rimraf instead", "no idea", "create a card with a spinner", "no, that's wrong",
	} {
		if found := qualifiers(prompt); len(found) > 0 {
			t.Errorf("%q: %v", prompt, found)
		}
	}
}

func TestOnceIsEnoughWhenItIsWordedToLast(t *testing.T) {
	for prompt, want := range map[string]string{
		"No. Don't ever mock the database in these tests": "Don't ever mock the database in these tests",
		"always run the linter before you commit":         "Always run the linter before you commit",
		"Fix the bug, and never push to main.":            "Never push to main",
		"whenever you add a route, add a test for it":     "Whenever you add a route, add a test for it",
		"ugh, stop adding docstrings to private helpers":  "Stop adding docstrings to private helpers",
		"we should never log tokens":                      "Never log tokens",
		"roll back, they won't be needed in the future":   "",
		"I prefer early returns":                          "I prefer early returns",
		"don't amend commits - it breaks the tooling":     "Don't amend commits - it breaks the tooling",
		"Tests should always use the real database.":      "Tests should always use the real database",
		"All handlers must validate input.":               "All handlers must validate input",
		"We use pnpm in this repo, not npm":               "We use pnpm in this repo, not npm",
		"In this project we always use tabs":              "In this project we always use tabs",
		"NEVER force push to main!!":                      "NEVER force push to main",
		"Do NOT use any in TypeScript, ever":              "Do NOT use any in TypeScript, ever",
		"never interpolate SQL":                           "Never interpolate SQL",
		"Why? I told you not to mock the DB":              "I told you not to mock the DB",
		"The button should always be visible":             "",
		"Always show the header on the settings page":     "",
		"I told you that the two lines belong elsewhere":  "",
		"never do that again":                             "",
		"don't amend the commit":                          "",
		"don't check this in":                             "",
		"Move the queue, and never touch the old tables":  "",
		"it always fails on CI":                           "",
		"we never got the email":                          "",
		"never mind, go on":                               "",
		"always the same error":                           "",
		"should we always squash?":                        "",
		"never run the migration for now":                 "",
		"stop the server":                                 "",
	} {
		var got []string
		for _, found := range instruction.Find(prompt) {
			if found.Lasting {
				got = append(got, found.Text)
			}
		}
		if strings.Join(got, "|") != want {
			t.Errorf("%q: got %q, want %q", prompt, got, want)
		}
	}
}

func TestACorrectionIsGeneralUnlessItPointsAtSomething(t *testing.T) {
	for prompt, want := range map[string]bool{
		"don't run the browser tests, too slow": true, "use rg instead of grep": true, "don't add comments": true,
		"don't check this in": false, "use the other branch": false, "put it in handleLogin": false, "don't push yet": false,
	} {
		if got := slices.ContainsFunc(instruction.Find(prompt), func(i instruction.Instruction) bool { return i.General }); got != want {
			t.Errorf("%q: %v", prompt, got)
		}
	}
}

func TestWhatAPromptAsksFor(t *testing.T) {
	for _, c := range []struct {
		prompt, actions string
		onlyWorkflow    bool
	}{
		{"commit and push", "commit push", true},
		{"ok, can you open a PR?", "pr", true},
		{"lint is failing", "lint", true},
		{"fix the retry loop and commit it", "code commit", false},
		{"which commit broke the parser on this branch?", "", false},
	} {
		got := instruction.Read(c.prompt)
		if strings.Join(got.Actions, " ") != c.actions || got.OnlyWorkflow != c.onlyWorkflow {
			t.Errorf("%q: %+v", c.prompt, got)
		}
	}
}

func TestReversals(t *testing.T) {
	for _, c := range []struct {
		older, newer string
		reverses     bool
	}{
		{"Let's use Postgres", "let's use SQLite instead", true},
		{"Let's use Postgres for the job queue", "let's use SQLite instead", true},
		{"we use npm", "we use pnpm", true},
		{"use lodash for grouping", "use remeda instead of lodash", true},
		{"always squash commits", "never squash commits", true},
		{"the staging port is 8080", "the staging port is 9090", true},
		{"indent with tabs", "indent with spaces", true},
		{"deploys go out on Tuesdays", "deploys go out on Thursdays", true},
		{"Let's use React", "let's use SQLite instead", false},
		{"use Postgres for the queue", "use SQLite for the tests", false},
		{"never edit a.go", "never edit b.go", false},
		{"always run lint before a commit", "always run the tests before a commit", false},
		{"the staging port is 8080", "the production port is 9090", false},
		{"use tabs", "never use tabs in YAML", false},
		{"we use Postgres", "we use Redis", false},
	} {
		if got := instruction.Reverses(c.newer, c.older); got != c.reverses {
			t.Errorf("%q after %q: %v", c.newer, c.older, got)
		}
	}
}

func TestPlaces(t *testing.T) {
	outside := func(path string) bool { return !strings.HasPrefix(path, "/home/u/shop") }
	for prompt, want := range map[string]int{
		"btw the backend repo is checked out at ../shop-api":      1,
		"our dashboards are at https://grafana.example.com/d/web": 1,
		"the design docs live in ~/notes/shop. Now fix the test":  1,
		"the PR is at https://example.com/o/r/pull/12":            0,
		"the handler is in /home/u/shop/src/api":                  0,
		"the log is in /tmp/run/out.log":                          0,
	} {
		if got := instruction.Places(prompt, outside); len(got) != want {
			t.Errorf("%q: %q", prompt, got)
		}
	}
}

func TestADocumentCoversARule(t *testing.T) {
	if !instruction.Covers("- open prs as drafts.\n", "Create a draft PR") {
		t.Error("the same rule in other words was not recognised")
	}
	if instruction.Covers("- never open prs as drafts.\n", "Create a draft PR") {
		t.Error("its opposite was taken for the rule")
	}
}

func FuzzFind(f *testing.F) {
	f.Add("ok: always, and don't. /x let's not:\n- use `a`. b")
	f.Add("make sure\n\nno\n1. please when you, only")
	f.Fuzz(func(_ *testing.T, prompt string) {
		instruction.Find(prompt)
		instruction.Read(prompt)
		instruction.Reverses(prompt, "use a")
		instruction.Places(prompt, func(string) bool { return true })
	})
}
