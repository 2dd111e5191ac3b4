package mistakes_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"carryover/src/internal/agent"
	"carryover/src/internal/evidence/mistakes"
	"carryover/src/internal/memory"
	"carryover/src/internal/shell"
)

type turn []*mistakes.Attempt

func ran(command, output string, failed bool) *mistakes.Attempt {
	call := &agent.Call{Command: command, Output: output, Failed: failed}
	run := shell.Run{Output: output, Failed: failed, Dir: "/w", Root: "/w"}
	checks := slices.DeleteFunc(call.Line().Judge(run), func(c shell.Check) bool { return c.Verdict == shell.Unproved })
	return mistakes.OfCommand(call, checks)
}

func fails(command, output string) *mistakes.Attempt { return ran(command, output, true) }
func works(command string) *mistakes.Attempt         { return ran(command, "", false) }

// tool calls an MCP tool with arguments that are written name=value.
func tool(failure string, arguments ...string) *mistakes.Attempt {
	call := &agent.Call{Tool: "mcp__db__query", Failed: failure != "", Output: failure}
	for _, argument := range arguments {
		name, value, _ := strings.Cut(argument, "=")
		call.Named = append(call.Named, agent.Argument{Name: name, Value: value})
	}
	return mistakes.OfTool(call)
}

// learn gives the pitfalls of sessions that have one turn each.
func learn(sessions ...turn) string {
	observed := map[string]memory.Observation{}
	at := time.Unix(0, 0)
	for i, attempts := range sessions {
		var tracker mistakes.Tracker
		for _, a := range attempts {
			at = at.Add(time.Minute)
			for _, o := range tracker.Add(a, memory.Observation{SessionID: fmt.Sprint(i), MessageID: at.String(), At: at}) {
				observed[o.ID] = o
			}
		}
	}
	var texts []string
	for _, p := range mistakes.Pitfalls(slices.Collect(maps.Values(observed))) {
		if !p.Ended {
			texts = append(texts, p.Text)
		}
	}
	return strings.Join(texts, "\n")
}

func TestAClearCureIsKeptAtOnce(t *testing.T) {
	for want, attempts := range map[string]turn{
		"`grep -P` fails here (grep: invalid option -- P); `grep -E` works.": {
			fails("grep -P 'a+' notes.txt", "grep: invalid option -- P"), works("ls"), works("grep -E 'a+' notes.txt")},
		"`docker ps --wide` fails here (unknown flag: --wide); it works without `--wide`.": {
			ran("docker ps --wide 2>&1 | head", "unknown flag: --wide", false), works("docker ps")},
		"`gh pr view … --json checks` fails here (Unknown JSON field: \"checks\"); `gh pr view … --json statusCheckRollup` works.": {
			fails("gh pr view 12 --json checks", `Unknown JSON field: "checks"`), works("gh pr view 12 --json statusCheckRollup")},
		"`python` is not found here; `python3` works.": {
			fails("python tools/seed.py", "zsh: command not found: python"), works("python3 tools/seed.py")},
		"`python3 seed.py` can fail here (ModuleNotFoundError: No module named 'yaml'); `uv run python seed.py` cured that.": {
			fails("python3 seed.py", "ModuleNotFoundError: No module named 'yaml'"), works("uv run python seed.py")},
		"`./migrate up` can fail here (error: DATABASE_URL is not set); `source .env && ./migrate up` cured that.": {
			fails("./migrate up", "error: DATABASE_URL is not set"), works("source .env && ./migrate up")},
		"When `rake seed` fails here (Connection refused), running `docker compose up -d db` first cures it.": {
			fails("rake seed", "Connection refused"), works("docker compose up -d db"), works("rake seed")},
		"`glab api jobs/N/log` fails here (glab: 404 Not Found (HTTP 404)); the endpoint `jobs/N/raw/log` works.": {
			works("glab api jobs/71/raw/log"), fails("glab api jobs/12/log", "glab: 404 Not Found (HTTP 404)")},
		"`mcp__db__query` fails here with `limit: 500` (limit must be at most 100); it works with `limit: 100`.": {
			tool("limit must be at most 100", "limit=500", "table=a"), tool("", "limit=100", "table=a")},
		"In .py files, heed the lint rule `S603` (as in: Check this call). Change the code, or where it is meant, add `# noqa: S603`.": {
			fails("ruff check .", "app/x.py:4:5: S603 Check this call\nFound 1 error."),
			mistakes.OfEdit("app/x.py", "run(cmd)  # noqa: S603 the arguments are fixed"), ran("ruff check .", "All checks passed!", false)},
	} {
		if got := learn(attempts); got != want {
			t.Errorf(" got %s\nwant %s", got, want)
		}
	}
}

func TestAMistakeWithoutACureNeedsASecondSession(t *testing.T) {
	const want = "`rg` is not installed here, or not on the PATH."
	missing := turn{fails("rg foo", "bash: rg: command not found")}
	if once, twice := learn(missing), learn(missing, missing); once != "" || twice != want {
		t.Errorf("once %q\ntwice %s\n want %s", once, twice, want)
	}
}

func TestALintRuleThatAChangeCuresNeedsASecondSession(t *testing.T) {
	const want = "In .py files, heed the lint rule `S603` (as in: Check this)."
	slip := turn{fails("ruff check .", "a.py:4:5: S603 Check this\nFound 1 error."), mistakes.OfEdit("a.py", ""), ran("ruff check .", "All checks passed!", false)}
	if once, twice := learn(slip), learn(slip, slip); once != "" || twice != want {
		t.Errorf("once %q\ntwice %s\n want %s", once, twice, want)
	}
}

func TestOrdinaryWorkLeavesNoPitfall(t *testing.T) {
	for name, attempts := range map[string]turn{
		"a compile error": {fails("go build ./...", "./a.go:3:2: undefined: x"), mistakes.OfEdit("a.go", ""), works("go build -v ./...")},
		"a failing test":  {fails("pytest", "E  TypeError: name is required\nFAILED test_a.py::x"), works("pytest -k other")},
		"a wrong path":    {fails("ls -la docs", "ls: docs: No such file or directory"), works("ls doc")},
		"a wrong id":      {works("gh api repos/o/r/issues/11"), fails("gh api repos/o/r/issues/99", "gh: Not Found (HTTP 404)")},
		"force":           {fails("git push", "error: failed to push some refs"), works("git push --force")},
		"a skipped hook":  {fails("git commit -m x", "error: a ticket number is required"), works("git commit --no-verify -m x")},
		"a secret":        {fails("db --password=hunter2hunter2 --fast", "unknown flag: --fast"), works("db --password=hunter2hunter2")},
		"an old warning":  {ran("npx eslint .", "/w/a.js\n  1:1  warning  No logs  no-console", false), mistakes.OfEdit("b.js", "")},
		"a missing row":   {tool("No row has that id", "id=7"), tool("", "id=8")},
	} {
		if got := learn(attempts, attempts, attempts); got != "" {
			t.Errorf("%s gave %s", name, got)
		}
	}
}

func TestAPitfallEndsWhenItsCommandWorks(t *testing.T) {
	missing := turn{fails("rg foo", "bash: rg: command not found")}
	flag := turn{fails("tool sync --fast", "unknown flag: --fast"), works("tool sync")}
	if got := learn(missing, missing, flag, turn{works("rg bar"), works("tool sync --fast -v")}); got != "" {
		t.Error(got)
	}
}

func TestAnyLinesAndErrorsGiveOneLineForEachPitfall(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	some := func(pieces ...string) string {
		var text []string
		for range 1 + random.IntN(4) {
			text = append(text, pieces[random.IntN(len(pieces))])
		}
		return strings.Join(text, " ")
	}
	var sessions []turn
	for range 300 {
		var attempts turn
		for range 8 {
			line := some("gh api", "git", "x", "x/", "''", "--a", "--a=b", "-", "a/12/b", "&& x", "A=1", "uv run", "$(x)", "'a\nb'", "make lint")
			output := some("unknown flag:", "--a", "'x'", "sh: x: command not found", "(HTTP 404)", "\n", "a.go:1:2:", "()", "(abc)", "-->", ":", "×")
			attempts = append(attempts, ran(line, output, random.IntN(2) == 0), mistakes.OfEdit("a.go", "# "+output+"-disable"))
		}
		sessions = append(sessions, attempts)
	}
	for line := range strings.Lines(learn(sessions...)) {
		if !strings.HasSuffix(strings.TrimSpace(line), ".") {
			t.Errorf("no whole statement: %q", line)
		}
	}
}
