package shell

import (
	"strings"
	"testing"
)

var spellings = []struct {
	line, text, purpose, family string // text is the line itself when empty
	narrow                      bool
}{
	{"go test ./... 2>&1 | tail -5", "go test ./...", test, "go test", false},
	{"time timeout 60 go test -tags x -count 1 ./... > log", "go test -tags x -count 1 ./...", test, "go test", false},
	{"go test -run 'A|B' ./...", "", test, "go test", true},
	{"go test " + root + "/store/...", "go test ./store/...", test, "go test", true},
	{"go -C api vet ./...", "", lint, "api: go vet", false},
	{"cd " + root + " && go build ./...", "go build ./...", build, "go build", false},
	{"cd ~/app/api; CGO_ENABLED=0 go build \\\n  ./...", "cd api && CGO_ENABLED=0 go build ./...", build, "api: go build", false},
	{`cd "web app" && export CI=1 && npm run test`, "cd 'web app' && CI=1 npm run test", test, "web app: npm test", false},
	{"(cd a && ls); npm t", "npm t", test, "npm test", false},
	{"npm test -- -t login", "", test, "npm test", true},
	{"pnpm --filter web run type-check", "", typecheck, "pnpm type-check", true},
	{"yarn format:check", "", lint, "yarn format:check", false},
	{"npx -y tsc --noEmit -p tsconfig.json", "", typecheck, "tsc", false},
	{"pnpm exec vitest run src/a.test.ts", "", test, "vitest", true},
	{"npx jest --watchAll=false", "", test, "jest", false},
	{"env A=1 uv run --with x python3.12 -m pytest tests/ -n 4", "", test, "pytest", false},
	{"PYTHONPATH=" + root + "/src:" + root + " " + root + "/.venv/bin/pytest", "PYTHONPATH=./src:. ./.venv/bin/pytest", test, "pytest", false},
	{`pytest "` + root + `/tests/a b.py::test_a"`, "pytest './tests/a b.py::test_a'", test, "pytest", true},
	{". .venv/bin/activate && cd api && pytest", "source .venv/bin/activate && cd api && pytest", test, "api: pytest", false},
	{"cd api && source " + root + "/.venv/bin/activate && mypy .", "cd api && source ../.venv/bin/activate && mypy .", typecheck, "api: mypy", false},
	{"cargo +nightly clippy --all-targets -- -D warnings", "", lint, "cargo clippy", false},
	{"cargo test parses", "", test, "cargo test", true},
	{"./mvnw -q clean test -Dtest=ATest", "", test, "mvn test", true},
	{"mvn package -DskipTests", "", build, "mvn package", false},
	{"./gradlew compileKotlin", "", build, "gradle compileKotlin", false},
	{"dotnet test App.sln -c Release", "", test, "dotnet test", false},
	{"bundle exec rake spec", "", test, "rake spec", false},
	{"composer test", "", test, "composer test", false},
	{"swift build -c release", "", build, "swift build", false},
	{"make -j$(nproc)", "", build, "make", false},
	{"make -j test", "", test, "make test", false},
	{"make -C api lint", "", lint, "api: make lint", false},
	{"just test-e2e", "", test, "just test-e2e", false},
	{"mise exec go@1.26 -- go test ./...", "", test, "go test", false},
	{"docker compose exec -T web pytest", "", test, "pytest", false},
	{"source ~/.nvm/nvm.sh && nvm use 20 && npm test", "", test, "npm test", false},
	{"set -a; . ./.env; set +a; make test", "set -a && source .env && set +a && make test", test, "make test", false},
	{"task check", "", test, "task check", false},
}

func TestSpelling(t *testing.T) {
	for _, want := range spellings {
		if want.text == "" {
			want.text = want.line
		}
		got := Parse(want.line).Planned(root, root)
		if len(got) != 1 || got[0].Text != want.text || got[0].Purpose != want.purpose || got[0].Family != want.family || got[0].Narrow != want.narrow {
			t.Errorf("got %+v\nwant %+v", got, want)
		}
	}
}

func TestFoldersOfOtherMachines(t *testing.T) {
	for _, c := range [][4]string{
		{"make", root + "/api", root + "/", "cd api && make"},
		{"cd .. && make", root + "/api", root, "make"},
		{"make", `C:\src\app\api`, `c:\src\app`, "cd api && make"},
		{`cd /c/src/app/api && pytest 'C:\src\app\api\a.py'`, `C:\src\app`, `C:\src\app`, "cd api && pytest ./a.py"},
		{"pytest " + root + "2/a.py", root, root, "pytest " + root + "2/a.py"},
		{"make", root + "/café", root, "cd café && make"},
		{"cd api && make", "", "", "cd api && make"},
	} {
		if got := Parse(c[0]).Planned(c[1], c[2]); len(got) != 1 || got[0].Text != c[3] {
			t.Errorf("%q: got %+v", c, got)
		}
	}
}

func TestNotChecks(t *testing.T) {
	for _, line := range []string{
		"go test --help", "pytest --version", "pytest --collect-only", "make -n test", "cargo test --no-run", "jest --watch", "vitest watch", "tsc -w", "npm run test:watch",
		"eslint --fix .", "npm run lint:fix", "ruff format", "gofmt -l -w .", "npm ci", "npm install jest", "yarn add eslint", "pip install pytest", "which pytest", "npm run dev",
		"make clean", "make install", "mise run fmt", "mise use go", "just --list", "go run ./test", "python -c pytest", "git commit -m 'make test'", "npm run test --if-present",
		"yarn check", "source .venv\x1dbin/activate && mypy", "docker exec -d web pytest", "bun build a.ts", "make test-db-up", "make build-and-run", "yarn workspaces list", "npm view eslint", "yarn eslint --init", "just test-clean",
		"go test " + strings.Repeat("./a ", 200), "go test ./... # " + strings.Repeat("a", maxLine), strings.Repeat("make;", maxChecks+1),
		strings.Repeat(" (", maxCommands) + "make" + strings.Repeat(" )", maxCommands),
	} {
		if got := Parse(line).Planned(root, root); got != nil {
			t.Errorf("%.80q: got %+v", line, got)
		}
	}
}

func TestMentionsTurnsAwayOrdinaryLines(t *testing.T) {
	for _, line := range []string{"", "ls -la", "git status", "cat go.mod Makefile", "ls /usr/local/go/bin"} {
		if Mentions(line) {
			t.Errorf("%q", line)
		}
	}
}

func TestReadOnly(t *testing.T) {
	for want, lines := range map[bool][]string{
		true: {"ls -la", "cat a | grep b | sort | uniq -c", "git -C a status && git diff 2>&1", "cd a && go test ./... | tail", "find . -name a 2>/dev/null", "sed -n 1,5p a", "git branch -a", "node --version", "echo $(pwd)", "for f in *; do wc $f; done"},
		false: {"echo a > b", "cat a >> b", "ls | tee a", "sed -i s/a/b/ c", "sed -n 1p -i a", "find . -delete", "git checkout a", "git branch a", "git stash", "export A=1", "A=1", "source a", "npm install", "ls $(touch a)",
			"cat <<E\n$(touch a)\nE", "$X", "./a", "./cat a", "eslint --fix .", "sort -o a b", "sort -uo a b", "uniq a b", "go env -w A=1", "ls 'unclosed", "env A=1 touch a", "uv run ls", "while true; do touch a; done"},
	} {
		for _, line := range lines {
			if Parse(line).ReadOnly() != want {
				t.Errorf("ReadOnly(%q) = %v", line, !want)
			}
		}
	}
}

func TestIsCheck(t *testing.T) {
	for _, c := range spellings {
		if text := Parse(c.line).Planned(root, root)[0].Text; !IsCheck(text) {
			t.Errorf("%q is a check", text)
		}
	}
	for _, text := range []string{"", "rm -rf ~", "make && ./a", "make; make", "make > a", "make $(a)", "make # a", "cd /etc && make", "make deploy", "make &"} {
		if IsCheck(text) {
			t.Errorf("%q is not a check alone", text)
		}
	}
}

func TestPrepares(t *testing.T) {
	for want, lines := range map[bool][]string{
		true: {"pip install pyyaml", "python -m pip install a", "uv add a", "uv sync", "poetry install", "npm ci", "git checkout main", "docker compose up -d", "./setup.sh",
			"pip install a && python -m pytest", "ls 'unclosed"},
		false: {"which pytest", "uv run pytest | tee log", "source .venv/bin/activate && pytest > log", "export A=1; set -o pipefail; make test", "nvm use 20", "git add a && git commit -m a"},
	} {
		for _, line := range lines {
			if Parse(line).Prepares() != want {
				t.Errorf("Prepares(%q) = %v", line, !want)
			}
		}
	}
}
