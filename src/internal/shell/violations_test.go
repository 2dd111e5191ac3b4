package shell

import (
	"fmt"
	"testing"
)

func TestViolationsAreReadInEachLintersFormat(t *testing.T) {
	for output, want := range map[string]string{
		"a/b.go:3:2: Error return value is not checked (errcheck)\n\tf()\n\t^\nc.go:9:1: G304: Potential file inclusion (gosec)": "[{errcheck a/b.go " +
			"Error return value is not checked} {gosec G304 c.go Potential file inclusion}]",
		"lint\tRun lint\t2026-02-06T03:39:36Z a.go:8:4: ineffectual assignment (ineffassign)": "[{ineffassign a.go ineffectual assignment}]",
		"app/x.py:1:8: F401 [*] `os` imported but unused":                                     "[{F401 app/x.py `os` imported but unused}]",
		"B904 Within an `except` clause, use from\n  --> app/x.py:12:9\n   |":                 "[{B904 app/x.py Within an `except` clause, use from}]",
		"/w/src/a.ts\n  3:7  error  Unexpected any  @typescript-eslint/no-explicit-any\n  9:1  warning  No logs  no-console": "[{@typescript-eslint/" +
			"no-explicit-any /w/src/a.ts Unexpected any} {no-console /w/src/a.ts No logs}]",
		"error: unneeded `return`\n --> src/lib.rs:2:5\n  |\n  = help: visit https://rust-lang.github.io/rust-clippy/master/index.html#needless_return": "" +
			"[{clippy::needless_return src/lib.rs unneeded `return`}]",
		"app/a.rb:1:1: C: [Correctable] Style/StringLiterals: Prefer single quotes.": "[{Style/StringLiterals app/a.rb Prefer single quotes.}]",
		"src/a.ts:4:9 lint/style/noNonNullAssertion ━━━\n\n  × Forbidden assertion.": "[{lint/style/noNonNullAssertion src/a.ts Forbidden assertion.}]",
		"  × eslint(no-debugger): Not allowed\n   ╭─[src/a.js:5:1]":                  "[{no-debugger src/a.js Not allowed}]",
		"run.sh:3:6: warning: Double quote this [SC2086]":                            "[{SC2086 run.sh Double quote this}]",

		"a.go:3:2: undefined: fmt (typecheck)\na.go:4:2: x.y undefined (type T has no field y)": "[]",
		"app/x.py:3:5: error: Incompatible types  [assignment]":                                 "[]",
		"src/a.ts:3:7 - error TS2322: Type 'x' is not assignable":                               "[]",
		"error[E0308]: mismatched types\n --> src/lib.rs:2:5":                                   "[]",
	} {
		if got := fmt.Sprint(Parse("make lint").Violations(Run{Output: output})); got != want {
			t.Errorf("%q\n got %s\nwant %s", output, got, want)
		}
		if got := Parse("cat lint.log").Violations(Run{Output: output}); got != nil {
			t.Errorf("a file that was only shown gave %v", got)
		}
	}
}

func TestAComplaintSaysWhoseFaultItIs(t *testing.T) {
	for _, c := range []struct {
		line, output string
		failed       bool
		want         Blame
	}{
		{"grep -P x f", "grep: invalid option -- P\nusage: grep", true, OnUsage},
		{"tool run --fast 2>&1 | tail", "Error: unknown flag: --fast", false, OnUsage},
		{"cat build.log | tail", "Error: unknown flag: --fast", false, OnNothing},
		{"python x.py", "zsh: command not found: python", true, OnProgram},
		{"pip install a[b]", "(eval):1: no matches found: a[b]", true, OnShell},
		{"ls *.json", "(eval):1: no matches found: *.json", true, OnAnyOther},
		{"node x.js", "Error: Cannot find module 'pg'\n    at load (node:internal)", true, OnSetup},
		{"go run .", "./main.go:3:2: invalid argument: x", true, OnCode},
		{"pytest", "E   ValueError: name is required\nFAILED tests/test_a.py::test_x", true, OnCode},
		{"git rebase main", "CONFLICT (content): Merge conflict in a.go", true, OnAnyOther},
	} {
		if got := Parse(c.line).Complaint(Run{Output: c.output, Failed: c.failed}); got.Blame != c.want {
			t.Errorf("%s: %+v, want blame %d", c.line, got, c.want)
		}
	}
}
