package shell

import "testing"

func TestAFailedCDCountsOnlyWhenTheFolderIsGone(t *testing.T) {
	for _, c := range []struct{ dir, gone, want string }{{root, "api", "C"}, {root, "", "U"}, {root + "/api", "api/api", "U"}} {
		r := run("cd api && go test ./...", exit1+"bash: line 1: cd: api: No such file or directory")
		r.Dir, r.Gone = c.dir, func(folder string) bool { return folder == c.gone }
		if got := verdicts(r); got != c.want {
			t.Errorf("%+v: got %q", c, got)
		}
	}
}

func TestWhatACheckLacksStopsItsVariants(t *testing.T) {
	const notFound = "Exit code 127\nbash: pytest: command not found"
	for _, c := range []struct {
		line, output, stored string
		want                 bool
	}{
		{"pytest -x tests/a.py", notFound, "pytest", true},
		{"pytest", notFound, "pytest -n 4", true},
		{"npm test -- -t a", exit1 + `npm error Missing script: "test"`, "npm run test", true},
		{"pytest", notFound, "uv run pytest", false},
		{"pytest", notFound, "source .venv/bin/activate && pytest", false},
		{"pytest", notFound, "PATH=./bin pytest", false},
		{"pytest", notFound, "cd api && pytest", false},
		{"pytest -n 4", "Exit code 4\npytest: error: unrecognized arguments: -n", "pytest", false},
		{"make test", "Exit code 2\nmake: *** No rule to make target 'test'.  Stop.", "make -f ci.mk test", false},
		{"pnpm --filter a test", exit1 + "ERR_PNPM_NO_SCRIPT  Missing script: test", "pnpm test", false},
		{"npm test -w a", exit1 + `npm error Missing script: "test"`, "npm test", false},
	} {
		failed := run(c.line, c.output).judge()[0]
		if got := failed.StopsVariants() && VariantOf(failed.Text)(c.stored); got != c.want {
			t.Errorf("%+v: got %v", c, got)
		}
	}
}
