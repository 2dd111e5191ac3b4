package shell

import "testing"

func TestCures(t *testing.T) {
	const (
		noScript = exit1 + `npm error Missing script: "test"`
		inCode   = exit1 + "oh"
		inSetup  = exit1 + "Error: environment variable A_B is not set"
	)
	for _, c := range []struct {
		failed, output, passed string
		want                   bool
	}{
		{"pytest", "Exit code 127\nbash: pytest: command not found", "uv run pytest -q", true},
		{"pytest tests/a.py", inSetup, "source .venv/bin/activate && pytest ./tests/a.py", true},
		{"python -m pytest", inSetup, "python3 -m pytest", true},
		{"npm test", inCode, "pnpm run test", true},
		{"go test ./...", inCode, "go test -tags x ./...", true},
		{"go test ./...", inSetup, "A_B=1 go test ./...", true},
		{"go test ./...", inSetup, "cd api && go test ./...", true},
		{"go test -timeout 1s ./...", inCode, "go test -timeout 9m ./...", true},
		{"pytest -n 4", "Exit code 4\npytest: error: unrecognized arguments: -n", "pytest", true},
		{"npm test", noScript, "npm run test:unit", true},
		{"make lint", "Exit code 2\nmake: *** No rule to make target 'lint'.  Stop.", "make lint-go", true},

		{"cargo test", exit1 + "note: run with `RUST_BACKTRACE=1` environment variable to display a backtrace", "cd ui && cargo test", false},
		{"npm test", noScript, "npm run lint", false},
		{"npm test", noScript, "go test ./...", false},
		{"npm test", noScript, "cd api && npm run test:unit", false},
		{"npm test", noScript, "npm run test:unit -- -t a", false},
		{"npm test", "Exit code 127\nsh: 1: jest: not found", "npm run test:e2e", false},
		{"go test ./...", inCode, "go test ./...", false},
		{"go test ./...", inCode, "time go test -v -count=1 ./... 2>&1", false},
		{"go test ./...", inCode, "go test ./a", false},
		{"go test ./...", inCode, "go test -run A ./...", false},
		{"go test ./...", inSetup, "go test -short ./...", false},
		{"go test ./...", inSetup, "SKIP_DB=1 go test ./...", false},
		{"go test ./...", inCode, "cd api && go test ./...", false},
		{"go test -race ./...", inCode, "go test ./...", false},
		{"go test -tags db ./...", inSetup, "go test ./...", false},
		{"go test ./...", inCode, "go build ./...", false},
		{"pytest", inSetup, "uv run pytest --ignore tests/db", false},
		{"pytest", inCode, "pytest --lf", false},
		{"pytest -x", inCode, "pytest -vv --tb short", false},
		{"pytest -svx", inCode, "pytest -xq", false},
		{"npm test", inCode, "npm run test:unit", false},
		{"npm test", inCode, "npm test -- --passWithNoTests", false},
		{"npm test -- --grep a", inCode, "npm test -- --grep b", false},
		{"npx tsc", inCode, "npx tsc --skipLibCheck", false},
		{"npx tsc -p a.json", inCode, "npx tsc -p b.json", false},
		{"GOOS=windows go build ./...", inCode, "GOOS=linux go build ./...", false},
		{"mvn package", inCode, "mvn package -DskipTests", false},
		{"make test", "", "A=1 make test", false},
	} {
		failed, passed := run(c.failed, c.output).judge(), run(c.passed, "").judge()
		if len(failed) != 1 || len(passed) != 1 || passed[0].Verdict != Passed {
			t.Fatalf("%+v: judged %+v and %+v", c, failed, passed)
		}
		if Cures(failed[0], passed[0]) != c.want {
			t.Errorf("%q then %q: want %v", c.failed, c.passed, c.want)
		}
	}
}
