package shell

import "strings"

// A runner is a program, or one subcommand of it, that checks code.
type runner struct {
	program string
	verb    string // the words that must follow
	purpose string
	speaks  string // whose markers its output holds
	needs   string // one of these flags must be given
	valued  string // flags that take a value
	filters string // flags, with a value, that choose part of the work
	refuses string // flags with which it checks nothing, never ends or rewrites files
	silent  bool   // exits 0 whatever it finds, so only an empty output is a pass
}

const (
	goValued = "-tags -o -ldflags -gcflags -mod -p -count -timeout -parallel -cpu -coverprofile -covermode -coverpkg " +
		"-benchtime -fuzztime -shuffle -C -cpuprofile -memprofile"
	cargoValued  = "--features -F --target --profile -j --jobs --manifest-path --target-dir --color --message-format -D -W -A --test-threads"
	cargoFilters = "-p --package --test --bin --example --exclude --skip -E"
	jestValued   = "--config -c --reporter --reporters --maxWorkers --testTimeout --environment --env --root --pool --workers --timeout --require -r"
	jestFilters  = "-t --testNamePattern --testPathPattern --testPathPatterns --testPathIgnorePatterns --project --grep -g --shard --exclude --spec"
	dotnetValued = "-c --configuration -f --framework -r --runtime -v --verbosity -o --output -l --logger"
)

var runners = [...]runner{
	{program: "go", verb: "test", purpose: test, speaks: "gotest gobuild", valued: goValued, filters: "-run -skip -bench -fuzz", refuses: "-c -n -list -update"},
	{program: "go", verb: "build", purpose: build, speaks: "gobuild", valued: goValued, refuses: "-n"},
	{program: "go", verb: "vet", purpose: lint, speaks: "gobuild", valued: goValued, refuses: "-n"},
	{program: "gotestsum", purpose: test, speaks: "gotest gobuild", valued: goValued + " --format -f", filters: "-run -skip"},
	{program: "golangci-lint", verb: "run", purpose: lint, speaks: "golangci gobuild", valued: "-c --config --timeout --build-tags -E --enable", filters: "--enable-only --new-from-rev -D --disable", refuses: "--issues-exit-code"},
	{program: "staticcheck", purpose: lint, speaks: "gobuild", valued: "-tags -checks"},
	{program: "gofmt", purpose: lint, needs: "-l -d", refuses: "-w", silent: true},

	{program: "jest", purpose: test, speaks: "jest", valued: jestValued, filters: jestFilters, refuses: "-u --listTests --showConfig --clearCache"},
	{program: "vitest", verb: "run", purpose: test, speaks: "vitest", valued: jestValued, filters: jestFilters, refuses: "-u"},
	{program: "vitest", purpose: test, speaks: "vitest", valued: jestValued, filters: jestFilters, refuses: "-u -w watch dev list init bench"},
	{program: "mocha", purpose: test, speaks: "mocha", valued: jestValued + " -R", filters: jestFilters, refuses: "-w"},
	{program: "playwright", verb: "test", purpose: test, speaks: "playwright", valued: jestValued, filters: jestFilters, refuses: "-u --debug"},
	{program: "node", purpose: test, speaks: "node", needs: "--test", valued: "--import --require --test-reporter", filters: "--test-name-pattern"},
	{program: "bun", verb: "test", purpose: test, speaks: "bun", valued: jestValued, filters: jestFilters, refuses: "-u"},
	{program: "deno", verb: "test", purpose: test, speaks: "deno", filters: "--filter", refuses: "--no-run"},
	{program: "deno", verb: "lint", purpose: lint},
	{program: "deno", verb: "check", purpose: typecheck},
	{program: "tsc", purpose: typecheck, speaks: "tsc", valued: "-p --project --target --module --lib --jsx --outDir --moduleResolution", refuses: "-w -v --showConfig --listFilesOnly --clean"},
	{program: "vue-tsc", purpose: typecheck, speaks: "tsc", valued: "-p --project", refuses: "-w -v"},
	{program: "eslint", purpose: lint, speaks: "eslint", valued: "-c --config --ext --max-warnings -f --format", filters: "--rule --ignore-pattern", refuses: "-v --print-config"},
	{program: "biome", verb: "check", purpose: lint, speaks: "biome", refuses: "--apply"},
	{program: "biome", verb: "lint", purpose: lint, speaks: "biome", refuses: "--apply"},
	{program: "biome", verb: "ci", purpose: lint, speaks: "biome"},
	{program: "oxlint", purpose: lint, speaks: "biome", valued: "-c --config"},
	{program: "prettier", purpose: lint, speaks: "prettier", needs: "--check -c", valued: "--config", refuses: "-w"},
	{program: "vite", verb: "build", purpose: build, speaks: "bundler", valued: "-c --config -m --mode", refuses: "-w"},
	{program: "next", verb: "build", purpose: build, speaks: "bundler"},
	{program: "next", verb: "lint", purpose: lint, speaks: "eslint"},

	{program: "pytest", purpose: test, speaks: "pytest", valued: "-n -p -c -o -W -r --tb --maxfail --timeout --rootdir --cov-report --durations --color --dist --import-mode --log-level --junitxml --cov",
		filters: "-k -m --deselect --ignore --ignore-glob", refuses: "--co --markers --fixtures --setup-plan --setup-only --cache-show -V"},
	{program: "unittest", verb: "discover", purpose: test, speaks: "unittest", valued: "-s -t", filters: "-k -p"},
	{program: "unittest", purpose: test, speaks: "unittest", filters: "-k"},
	{program: "manage.py", verb: "test", purpose: test, speaks: "unittest", valued: "--settings -v --verbosity --parallel", filters: "-k --tag --exclude-tag"},
	{program: "tox", purpose: test, speaks: "tox pytest", valued: "-c", filters: "-e", refuses: "-l -a list config --notest"},
	{program: "mypy", purpose: typecheck, speaks: "mypy", valued: "--config-file --python-version -p", filters: "--exclude", refuses: "-V --install-types"},
	{program: "pyright", purpose: typecheck, speaks: "pyright", valued: "-p --project --pythonpath --level", refuses: "-w --createstub"},
	{program: "basedpyright", purpose: typecheck, speaks: "pyright", valued: "-p --project", refuses: "-w"},
	{program: "ty", verb: "check", purpose: typecheck, speaks: "ruff", valued: "--python --project --output-format"},
	{program: "ruff", verb: "check", purpose: lint, speaks: "ruff", valued: "--config --output-format", filters: "--select --ignore --exclude", refuses: "--add-noqa --show-settings --show-files --fix-only"},
	{program: "ruff", verb: "format", purpose: lint, speaks: "black", needs: "--check", valued: "--config"},
	{program: "black", purpose: lint, speaks: "black", needs: "--check", valued: "-l --line-length"},
	{program: "flake8", purpose: lint, speaks: "flake8", valued: "--max-line-length --config", filters: "--select --ignore --exclude"},
	{program: "pylint", purpose: lint, speaks: "flake8", valued: "--rcfile -j", filters: "--disable -d"},

	{program: "cargo", verb: "test", purpose: test, speaks: "cargotest rustc", valued: cargoValued, filters: cargoFilters, refuses: "--no-run"},
	{program: "cargo", verb: "nextest run", purpose: test, speaks: "cargotest rustc", valued: cargoValued, filters: cargoFilters, refuses: "--no-run"},
	{program: "cargo", verb: "build", purpose: build, speaks: "rustc cargo", valued: cargoValued, filters: cargoFilters},
	{program: "cargo", verb: "check", purpose: typecheck, speaks: "rustc cargo", valued: cargoValued, filters: cargoFilters},
	{program: "cargo", verb: "clippy", purpose: lint, speaks: "rustc cargo", valued: cargoValued, filters: cargoFilters},
	{program: "cargo", verb: "fmt", purpose: lint, needs: "--check", filters: cargoFilters},

	{program: "dotnet", verb: "test", purpose: test, speaks: "dotnettest msbuild", valued: dotnetValued, filters: "--filter", refuses: "-t --list-tests"},
	{program: "dotnet", verb: "build", purpose: build, speaks: "msbuild", valued: dotnetValued},
	{program: "dotnet", verb: "format", purpose: lint, needs: "--verify-no-changes", valued: dotnetValued},

	{program: "rspec", purpose: test, speaks: "rspec simplecov", valued: "-f --format -r --require --seed -I", filters: "-e --example -t --tag", refuses: "-v"},
	{program: "rails", verb: "test", purpose: test, speaks: "minitest simplecov", valued: "--seed", filters: "-n --name -e"},
	{program: "rubocop", purpose: lint, speaks: "rubocop", valued: "-c --config -f --format", filters: "--only --except", refuses: "-a -A -x -v -V --autocorrect --autocorrect-all --auto-correct --auto-gen-config"},
	{program: "srb", verb: "tc", purpose: typecheck, refuses: "-a"},

	{program: "phpunit", purpose: test, speaks: "phpunit", valued: "-c --configuration -d", filters: "--filter --group --exclude-group --testsuite", refuses: "--list-tests"},
	{program: "pest", purpose: test, speaks: "phpunit", valued: "-c", filters: "--filter --group --testsuite"},
	{program: "artisan", verb: "test", purpose: test, speaks: "phpunit", valued: "--env", filters: "--filter --group --testsuite"},
	{program: "phpstan", verb: "analyse", purpose: typecheck, speaks: "phpstan", valued: "-c -l --level --memory-limit", refuses: "--generate-baseline"},
	{program: "phpstan", verb: "analyze", purpose: typecheck, speaks: "phpstan", valued: "-c -l --level --memory-limit", refuses: "--generate-baseline"},
	{program: "psalm", purpose: typecheck, valued: "-c", refuses: "--alter"},
	{program: "phpcs", purpose: lint, refuses: "-i"},

	{program: "swift", verb: "test", purpose: test, speaks: "xctest clang", valued: "-c --configuration --package-path", filters: "--filter --skip", refuses: "list -l --list-tests"},
	{program: "swift", verb: "build", purpose: build, speaks: "swift clang", valued: "-c --configuration --package-path", filters: "--target --product", refuses: "--show-bin-path"},
	{program: "swiftlint", purpose: lint, speaks: "clang", valued: "--config", refuses: "autocorrect rules version"},

	{program: "shellcheck", purpose: lint, valued: "-s -S -f", filters: "-e"},
}

// neverChecks are flags with which no runner proves anything.
const neverChecks = "--help -h -help --version -version --dry-run --dry --collect-only --list --init --watch --watchAll --ui " +
	"--continuous --fix --write --update --updateSnapshot --update-snapshots --snapshot-update --exit-zero"

// Mentions reports, without parsing, whether a line could hold a check.
func Mentions(line string) bool {
	if len(line) > maxLine {
		return false
	}
	for i := 0; i < len(line); i++ {
		start := i
		for i < len(line) && (isLetter(line[i]) || isDigit(line[i]) || line[i] == '-' || line[i] == '.' || line[i] == '_') {
			i++
		}
		// No runner's name is shorter or longer, and a name before a slash is a folder.
		if n := i - start; n >= 2 && n <= 20 && (i == len(line) || line[i] != '/') && isRunner(programOf(line[start:i])) {
			return true
		}
	}
	return false
}

func isRunner(program string) bool {
	for i := range runners {
		if runners[i].program == program {
			return true
		}
	}
	return taskRunnerOf(program) != nil
}

// runnerOf finds the runner of a step, and the arguments that are left without its verb.
func runnerOf(st *step) (*runner, []word) {
	args := st.args()
	for i := range runners {
		r := &runners[i]
		if r.program != st.program {
			continue
		}
		if rest, ok := r.withoutVerb(args); ok && (r.needs == "" || hasAny(args, r.needs)) {
			return r, rest
		}
	}
	return nil, nil
}

func (r *runner) withoutVerb(args []word) ([]word, bool) {
	if r.verb == "" {
		return args, true
	}
	from := skipFlags(args, 0, "-C")
	if strings.HasPrefix(valueAt(args, from), "+") { // cargo +nightly
		from++
	}
	to := from
	for verb := range strings.SplitSeq(r.verb, " ") {
		if valueAt(args, to) != verb {
			return nil, false
		}
		to++
	}
	return append(args[:from:from], args[to:]...), true
}
