package shell

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/goccy/go-json"

	"carryover/src/internal/secret"
)

const (
	root     = "/home/dev/app"
	goPass   = "ok  \tapp/a\t0.01s\n?   \tapp/b\t[no test files]\n"
	goFail   = "--- FAIL: TestA (0.00s)\n    a_test.go:9: got 1, want 2\nFAIL\nFAIL\tapp/a\t0.01s\nok  \tapp/c\t(cached)\nFAIL\n"
	goBroken = "# app/a\na/a.go:3:2: undefined: x\n"
	pyPass   = "======== 5 passed, 1 warning in 0.41s ========\n"
	exit1    = "Exit code 1\n"
)

// lineRun is a command line with how it went.
type lineRun struct {
	Line string
	Run
}

func (r lineRun) judge() []Check            { return Parse(r.Line).Judge(r.Run) }
func (r lineRun) committed() (Commit, bool) { return Parse(r.Line).Committed(r.Run) }

func run(line, output string) lineRun {
	return lineRun{line, Run{Output: output, Failed: strings.HasPrefix(output, "Exit code"), Dir: root, Root: root}}
}

// verdicts spells each check's verdict as a letter: unproved, passed, failed, failed in setup, cannot run.
func verdicts(r lineRun) (letters string) {
	for _, c := range r.judge() {
		letter := "UPFC"[c.Verdict]
		if c.Verdict == Failed && c.Setup {
			letter = 'S'
		}
		letters += string(letter)
	}
	return letters
}

var runs = []struct{ line, output, want string }{
	{"go test ./...", goPass, "P"},
	{"go test ./...", exit1 + goFail, "F"},
	{"go build ./...", "", "P"},
	{"go build ./... && go vet ./... && echo done", "done", "PP"},
	{"bash -c 'go build ./...'", "", "P"},

	// The status belongs to something else.
	{"go test ./... 2>&1 | tail -5", goFail, "F"},
	{"go test ./... 2>&1 | tail -5", goPass, "P"},
	{"go build ./... 2>&1 | tail", "", "U"},
	{"go build ./... 2>&1 | tail", goBroken, "F"},
	{"set -o pipefail; go build ./... | tail", "", "P"},
	{"set -o pipefail; set +o pipefail; go build ./... | tail", "", "U"},
	{"(set -o pipefail); go build ./... | tail", "", "U"},
	{"set -e; go build ./...; echo done", "done", "U"},
	{"make test || true", "", "U"},
	{"make test || true", goFail + "make: *** [test] Error 1", "F"},
	{"true || make test", "", "U"},
	{"! go build ./...", "", "U"},
	{"go test ./... &", goPass, "U"},
	{"(go test ./... > log 2>&1 &); sleep 1", "", "U"},
	{"go vet ./...; go build ./...", "", "UP"},
	{"test -f x || exit 0; go build ./...", "", "U"},
	{"go build ./... && grep -q x y", "", "U"},
	{`go build ./...; echo "status: $?"`, "status: 0", "P"},
	{`go build ./...; echo "status: $?"`, "oh\nstatus: 2", "F"},
	{"go build ./... | tail; echo $?", "0", "U"},
	{"go build ./...; echo $?", "", "U"},
	{"npx tsc && echo PASS || echo FAIL", "PASS", "P"},
	{`npx tsc && echo "OK" || echo "NOT OK"`, "oh\nNOT OK", "F"},
	{"npx tsc && echo PASS || echo FAIL", "FAIL\nPASS", "U"},
	{"npx tsc && echo PASS || echo FAIL", "", "U"},
	{"npx tsc && echo done || echo done", "done", "U"},
	{"npx tsc && echo PASS || echo FAIL >/dev/null", "PASS", "U"},
	{"npx tsc | tail && echo PASS || echo FAIL", "PASS", "U"},
	{"npx tsc; true && echo PASS || echo FAIL", "PASS", "U"},
	{"cd gone; make test", "bash: line 1: cd: gone: No such file or directory", "U"},

	// A filter hides failures.
	{"go test ./... | head -2", goPass, "U"},
	{"go test ./... | head -50", goPass, "P"},
	{"go test ./... | head -50 | tail -2", goPass, "U"},
	{"go test ./... | grep ok", goPass, "U"},
	{"go test ./... | grep -v FAIL | head -50", goPass, "U"},
	{"go test ./... | grep FAIL", exit1, "U"},
	{"go test ./... | sed s/FAIL/ok/", goPass, "U"},
	{"go test ./... | cat", goPass + "... [90 lines truncated] ...", "U"},
	{"go test ./... | cat", strings.Repeat(goPass, 2000) + goFail + strings.Repeat(goPass, 2000), "U"},
	{"timeout 5 go test ./... | tail", goPass, "U"},
	{"pytest | grep passed", pyPass, "U"},
	{"mypy . | grep Success", "Success: no issues found in 3 source files", "P"},
	{"pytest | tail -1", pyPass, "U"},
	{"pytest | tail -2", "a.py . [100%]\n" + pyPass, "P"},
	{"echo a; pytest | tail -1", "a\n" + pyPass, "U"},
	{"dotnet test 2>&1 | tail -3", "A total of 1 test files matched.\n\nPassed!  - Failed:     0, Passed:    12", "U"},
	{"pytest | grep -o '5 passed.*'", pyPass, "U"},
	{"pytest --cov=app | tail -1", pyPass, "U"},
	{"npx jest 2>&1 | tail -3", "Tests: 5 passed, 5 total\nSnapshots: 0 total\nTime: 1 s", "U"},
	{"npx playwright test | tail -1", "  5 passed (3.1s)", "U"},
	{"make test 2>/dev/null | tail", goPass, "U"},
	{"go test ./... > new.log; cat old.log", goPass, "U"},
	{`pytest -q | tail -0; echo "5 passed in 1s"`, pyPass, "U"},
	{"pytest -q | tail -0; echo 5 passed in 1s", pyPass, "U"},
	{`echo "== tests =="; pytest | tail -3`, "== tests ==\n" + pyPass, "P"},

	// Which one was it?
	{"go build ./... && go test ./...", exit1 + goFail, "UF"},
	{"go vet ./... && go build ./...", exit1 + goBroken, "UU"},
	{"go test ./a && go test ./b", exit1 + goFail, "UU"},
	{"go test ./a | tail; go test ./b | tail", goPass, "UU"},
	{"pytest && ./release-notes", exit1 + pyPass, "U"},
	{"./prepare && make test", exit1 + "oh", "U"},
	{"cd gone && make test", exit1 + "bash: line 1: cd: gone: No such file or directory", "U"},
	{"make lint && make test | tail", "0 issues.\n" + goFail, "PF"},

	// Nothing was tested, or the run did not end.
	{"go test -run Nope ./...", "ok  \tapp/a\t0.01s [no tests to run]", "U"},
	{"go test -run A ./...", goPass + "ok  \tapp/c\t0.01s [no tests to run]", "P"},
	{"go test -run Nope", "testing: warning: no tests to run\nPASS\nok  \tapp\t0.01s", "U"},
	{"pytest -k nope", "Exit code 5\n==== 9 deselected in 0.1s ====", "U"},
	{"cargo test nope", "test result: ok. 0 passed; 0 failed; 3 filtered out", "U"},
	{"mvn test", "[INFO] No tests to run.\n[INFO] BUILD SUCCESS", "U"},
	{"python -m unittest", "Ran 0 tests in 0.000s\n\nOK", "U"},
	{"make test", "Command running in background with ID: b1", "U"},
	{"make test", "Exit code 143\nCommand timed out after 2m", "U"},
	{"timeout 5 make test", "Exit code 124\n", "U"},
	{"make test", goFail, "U"},
	{"gofmt -l .", "a.go", "U"},
	{"gofmt -l .", "", "P"},

	// The command, or its surroundings, and not the code.
	{"pytest", "Exit code 127\nbash: pytest: command not found", "C"},
	{"pytest 2>&1 | tail", "(eval):1: command not found: pytest", "C"},
	{"python -m pytest", exit1 + "/usr/bin/python: No module named pytest", "C"},
	{"./gradlew test", "Exit code 127\nbash: ./gradlew: No such file or directory", "C"},
	{"make test", "Exit code 2\nmake: *** No rule to make target 'test'.  Stop.", "C"},
	{"make test", "Exit code 2\nmake: *** No rule to make target 'a.o', needed by 'test'.  Stop.", "F"},
	{"make test", "Exit code 2\nmake: pytest: No such file or directory\nmake: *** [Makefile:2: test] Error 127", "C"},
	{"npm run lint", exit1 + `npm error Missing script: "lint"`, "C"},
	{"npm test", "Exit code 127\nsh: 1: jest: not found", "C"},
	{"pnpm test", exit1 + "sh: jest: command not found\n ELIFECYCLE  Test failed.", "C"},
	{"npm test", exit1 + "/bin/sh: 1: ffmpeg: not found\nTest Suites: 1 failed, 1 total", "F"},
	{"make test", "Exit code 2\nsh: 1: git: not found\nwrong sum\nmake: *** [test] Error 1", "S"},
	{"make test", "Exit code 2\nmake[1]: *** No targets specified and no makefile found.  Stop.", "S"},
	{"go test ./...", exit1 + "go: cannot find main module\n" + goFail, "S"},
	{"npm run build 2>&1 | tail", "> nope\n\nsh: 1: nope: not found", "C"},
	{"just test", exit1 + "error: Justfile does not contain recipe `test`.", "C"},
	{"go vet -nope ./...", "Exit code 2\nflag provided but not defined: -nope", "C"},
	{"pytest -n 4", "Exit code 4\npytest: error: unrecognized arguments: -n", "C"},
	{"pytest", "Exit code 2\nE   ModuleNotFoundError: No module named 'app'\n==== 1 error in 0.1s ====", "S"},
	{"go test ./...", exit1 + "    db_test.go:9: DATABASE_URL is not set\n" + goFail, "S"},
	{"go test ./...", exit1 + "    a_test.go:9: open x: permission denied\n" + goFail, "F"},
	{"go test ./...", exit1 + "    a_test.go:9: unknown command \"test\" for \"app\"\n--- FAIL: TestA (0.00s)\nFAIL", "F"},
	{"make test", "Exit code 2\n./run: test: not found\nmake: *** [test] Error 127", "S"},
	{"make test | tail", "warning: environment variable CI_NAME is not set\ndone", "U"},

	// Not a check, or not to be kept.
	{`echo "go test"`, "go test", ""},
	{"cat <<EOF\ngo test ./...\nEOF", goPass, ""},
	{"if go test ./...; then echo a; fi", goPass, ""},
	{"x=$(go test ./...)", "", ""},
	{"go test 'unclosed", "", ""},
	{"rm -rf build && make", "", ""},
	{"make && echo $(rm -rf /x)", "", ""},
	{"git reset --hard && make", "", ""},
	{"make deploy", "", ""},
	{"make test-db-truncate", "", ""},
	{"make test-teardown && make test", "", ""},
	{"rake db:test:prepare", "", ""},
	{"npm run test:debug", "", ""},
	{"./gradlew installDebug", "", ""},
	{"./gradlew :app:testDebugUnitTest assembleDebug lintDebug", "BUILD SUCCESSFUL in 4s", "P"},
	{"make test deploy", "", ""},
	{"mvn clean deploy", "", ""},
	{"npm publish", "", ""},
	{"npm test && npm publish", "", ""},
	{"sudo make test", "", ""},
	{"TOKEN=… npm test", "", ""},
	{"export API_KEY=$(cat k); npm test", "", ""},
	{"DATABASE_URL=postgres://a:" + "hunter2@db/x npm test", "", ""},
	{"cd /tmp && go test ./...", goPass, ""},
	{"cd $DIR && go test ./...", goPass, ""},
	{"P=./a; go test $P", goPass, ""},
}

func TestVerdicts(t *testing.T) {
	for _, c := range runs {
		coloured := "\x1b[0m" + strings.ReplaceAll(c.output, "\n", "\x1b[0m\n\x1b[1;32m")
		if rest, ok := strings.CutPrefix(c.output, "Exit code"); ok || strings.Contains(c.line, "$?") {
			coloured = strings.TrimSuffix(c.output, rest) + strings.ReplaceAll(rest, "FAIL", "\x1b[31mFAIL\x1b[0m")
		}
		for _, output := range []string{c.output, strings.ReplaceAll(c.output, "\n", "\r\n"), coloured} {
			if got := verdicts(run(c.line, output)); got != c.want {
				t.Errorf("%q with %.200q: got %q, want %q", c.line, output, got, c.want)
			}
		}
	}
}

func TestAnErrorWithoutARunIsNoFailure(t *testing.T) {
	for _, output := range []string{"", "no, run the linter first", "please fix the error: it is in a.go", "<tool_use_error>Sibling tool call errored</tool_use_error>", "Permission to use Bash has been denied.", "the permission denied thing again?"} {
		if got := verdicts(lineRun{"make test", Run{Output: output, Failed: true}}); got != "U" {
			t.Errorf("%q: got %q", output, got)
		}
	}
	if got := verdicts(lineRun{"go test ./...", Run{Output: goPass, Unfinished: true}}); got != "U" {
		t.Errorf("an interrupted run: got %q", got)
	}
}

func TestEachRunnerIsUnderstoodBehindAPipe(t *testing.T) {
	for _, c := range [][3]string{
		{"golangci-lint run", "0 issues.", "a.go:1:1: bad (errcheck)\n1 issues:"},
		{"npm test", "Test Suites: 2 passed, 2 total\nTests:       5 passed, 5 total", "Test Suites: 1 failed, 1 passed, 2 total\nTests:       5 passed, 5 total"},
		{"pnpm vitest run", " Test Files  2 passed (2)\n      Tests  5 passed (5)", " Test Files  2 passed (2)\n      Tests  5 passed (5)\n     Errors  1 error"},
		{"turbo run test", "web:test:  Test Files  2 passed (2)", "web:test:  Test Files  1 failed | 1 passed (2)"},
		{"npx mocha", "  5 passing (9ms)", "  5 passing (9ms)\n  1 failing"},
		{"npx playwright test", "  5 passed (3.1s)", "  1 failed\n  5 passed (3.1s)"},
		{"node --test", "# pass 2\n# fail 0", "ℹ pass 2\nℹ fail 1"},
		{"bun test", " 5 pass\n 0 fail", " 5 pass\n 1 fail"},
		{"deno test", "ok | 2 passed | 0 failed (1ms)", "FAILED | 1 passed | 1 failed (1ms)"},
		{"npm run build", "✓ built in 1.2s", "src/a.ts(1,2): error TS2304: Cannot find name 'x'."},
		{"npx eslint .", "✖ 2 problems (0 errors, 2 warnings)", "✖ 2 problems (1 error, 1 warning)"},
		{"npx prettier --check .", "All matched files use Prettier code style!", "[warn] Code style issues found in 2 files."},
		{"uv run pytest -q", "5 passed, 1 xfailed in 0.41s", "5 passed, 1 warning, 1 error in 0.41s"},
		{"python manage.py test", "Ran 3 tests in 0.1s\n\nOK", "Ran 3 tests in 0.1s\n\nFAILED (errors=1)"},
		{"mypy .", "Success: no issues found in 3 source files", "Found 1 error in 1 file (checked 3 source files)"},
		{"pyright", "0 errors, 1 warning, 0 informations", "10 errors, 0 warnings, 0 informations"},
		{"ruff check", "All checks passed!", "Found 2 errors."},
		{"cargo test", "test result: ok. 2 passed; 0 failed\ntest result: ok. 0 passed; 0 failed", "test result: ok. 2 passed; 0 failed\ntest result: FAILED. 1 passed; 1 failed"},
		{"cargo clippy", "    Finished `dev` profile [unoptimized] target(s) in 0.1s", "error: could not compile `app` (lib) due to 1 previous error"},
		{"./mvnw clean verify", "[INFO] Tests run: 3, Failures: 0\n[INFO] BUILD SUCCESS", "[INFO] BUILD FAILURE"},
		{"./gradlew :app:test", "BUILD SUCCESSFUL in 2s", "BUILD FAILED in 2s"},
		{"dotnet test", "Passed!  - Failed:     0, Passed:     3", "Failed!  - Failed:     1, Passed:     2\nPassed!  - Failed:     0, Passed:     3"},
		{"dotnet build", "Build succeeded.\n    0 Error(s)", "Build FAILED.\n    10 Error(s)"},
		{"bundle exec rspec", "10 examples, 0 failures", "10 examples, 0 failures, 1 error occurred outside of examples"},
		{"bin/rails test", "3 runs, 4 assertions, 0 failures, 0 errors, 0 skips", "3 runs, 4 assertions, 0 failures, 10 errors, 0 skips"},
		{"rubocop", "3 files inspected, no offenses detected", "3 files inspected, 1 offense detected"},
		{"vendor/bin/phpunit", "OK (3 tests, 4 assertions)", "FAILURES!\nTests: 3, Assertions: 4, Failures: 1."},
		{"php artisan test", "  Tests:    3 passed (4 assertions)", "  Tests:    1 failed, 3 passed (4 assertions)"},
		{"swift test", "\t Executed 3 tests, with 0 failures (0 unexpected)", "\t Executed 3 tests, with 10 failures (0 unexpected)"},
		{"xcodebuild -scheme App test", "** TEST SUCCEEDED **", "** TEST FAILED **"},
		{"mise run test", "[test] " + goPass, "[test] " + goPass + "[test] ERROR task failed"},
	} {
		line := c[0] + " 2>&1 | tail -20"
		if got := verdicts(run(line, c[1])) + verdicts(run(line, c[2])); got != "PF" {
			t.Errorf("%s: got %q for a pass and a failure", c[0], got)
		}
	}
}

func TestProofHoldsNoSecret(t *testing.T) {
	checks := run("make test", exit1+"Error: cannot reach postgres://a:"+"hunter2@db/x").judge()
	if want := "Error: cannot reach postgres://a:[redacted]@db/x"; len(checks) != 1 || checks[0].Proof != want {
		t.Errorf("got %+v, want proof %q", checks, want)
	}
}

func TestChecksSurviveJSON(t *testing.T) {
	for _, c := range runs {
		want := run(c.line, c.output).judge()
		var got []Check
		data, err := json.Marshal(want)
		if err != nil || json.Unmarshal(data, &got) != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%+v came back as %+v (%v)", want, got, err)
		}
	}
}

func FuzzJudge(f *testing.F) {
	for _, c := range runs {
		f.Add(c.line, c.output[:min(len(c.output), 300)])
	}
	for _, c := range spellings {
		f.Add(c.line, "")
	}
	f.Add("git -C a commit -am \"$(cat <<'E'\na\n\nb\nE\n)\"", "[main 1a2b3c4] a")
	f.Fuzz(func(t *testing.T, line, output string) {
		r := run(line, output)
		Parse(line).ReadOnly()
		Parse(line).Prepares()
		r.committed()
		if signature, shown := Signature(output); (signature == "") != (shown == "") || !utf8.ValidString(signature+shown) {
			t.Fatalf("signature %q of line %q", signature, shown)
		}
		checks, planned := r.judge(), Parse(line).Planned(root, root)
		if !slices.EqualFunc(checks, planned, func(a, b Check) bool { return a.Text == b.Text && a.Family == b.Family }) {
			t.Fatalf("judged %+v, planned %+v", checks, planned)
		}
		for _, c := range checks {
			if problem := problemOf(c, r); problem != "" {
				t.Fatalf("%s: %+v", problem, c)
			}
		}
	})
}

func problemOf(c Check, r lineRun) string {
	again := Parse(c.Text).Planned(root, root)
	switch {
	case c.Verdict == Passed && r.Failed:
		return "a pass in a line that failed"
	case (c.Verdict == Unproved) != (c.Proof == ""):
		return "verdict and proof disagree"
	case secret.Holds(c.Text), !utf8.ValidString(c.Text + c.Proof):
		return "not fit to keep"
	case (c.Verdict == CannotRun) != (c.Lacks != ""):
		return "verdict and lack disagree"
	case len(again) != 1 || again[0].Text != c.Text || again[0].Family != c.Family:
		return fmt.Sprintf("its text reads as %+v", again)
	}
	return ""
}
