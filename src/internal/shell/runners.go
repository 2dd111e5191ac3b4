package shell

// A runner is a program, or one subcommand of it, that checks code. To add one, add a row to runners
// and what it really prints to testdata/outputs.txtar. Lists in a string are separated by spaces.
type runner struct {
	program string
	verb    string // the words that must follow
	purpose string

	needs   string // one of these flags must be given
	valued  string // flags that take a value
	filters string // flags, with a value, that choose part of the work
	refuses string // flags with which it checks nothing, never ends or rewrites files

	// How its lines start when all passed, something failed, or no test ran. See matches for the patterns.
	passed, failed, empty []string

	label      string // a name for those patterns, if another row needs them
	printsLike string // the labels of other rows whose patterns its output holds
	inTasks    string // the purposes of the tasks whose output may hold its patterns, if not just its own

	silent   bool // it exits 0 whatever it finds, so only an empty output is a pass
	total    bool // its line of success speaks for the whole run, even when the rest is hidden
	early    bool // it can report a failure above a line of success, where a tail cuts it off
	preceded bool // it reports a missed coverage threshold just above its line of success, so that line must be seen too
	shared   bool // other tools print its failures too, so a more specific pattern comes first
}

const (
	goValued = "-tags -o -ldflags -gcflags -mod -p -count -timeout -parallel -cpu -coverprofile -covermode -coverpkg " +
		"-benchtime -fuzztime -shuffle -C -cpuprofile -memprofile"
	cargoValued = "--features -F --target --profile -j --jobs --manifest-path --target-dir --color --message-format " +
		"-D -W -A --test-threads"
	cargoFilters = "-p --package --test --bin --example --exclude --skip -E"
	jestValued   = "--config -c --reporter --reporters --maxWorkers --testTimeout --environment --env --root --pool " +
		"--workers --timeout --require -r"
	jestFilters = "-t --testNamePattern --testPathPattern --testPathPatterns --testPathIgnorePatterns --project " +
		"--grep -g --shard --exclude --spec"
	dotnetValued = "-c --configuration -f --framework -r --runtime -v --verbosity -o --output -l --logger"
)

var runners = [...]runner{
	// Go
	{program: "go", verb: "test", purpose: test, valued: goValued, filters: "-run -skip -bench -fuzz",
		refuses: "-c -n -list -update", label: "gotest", printsLike: "gobuild",
		empty:  []string{"ok *[no tests to run]", "? *[no test files]", "DONE 0 tests", "go: warning: * matched no packages"},
		passed: []string{"ok *\t", "ok * #.#s", "ok * (cached)", "DONE @ test"},
		failed: []string{"--- FAIL", "FAIL$", "FAIL\t", "FAIL * #.#s$", "FAIL * [build failed]", "FAIL * [setup failed]", "panic: ",
			"DONE * @ failure", "DONE * @ error", `{"Time"*"Action":"fail"`}},
	{program: "go", verb: "build", purpose: build, valued: goValued, refuses: "-n", printsLike: "gobuild"},
	{program: "go", verb: "vet", purpose: lint, valued: goValued, refuses: "-n", printsLike: "gobuild"},
	{program: "gotestsum", purpose: test, valued: goValued + " --format -f", filters: "-run -skip", printsLike: "gotest gobuild"},
	{program: "golangci-lint", verb: "run", purpose: lint, valued: "-c --config --timeout --build-tags -E --enable",
		filters: "--enable-only --new-from-rev -D --disable", refuses: "--issues-exit-code", printsLike: "gobuild", total: true,
		passed: []string{"0 issues."}, failed: []string{"@ issues:", "level=error"}},
	{program: "staticcheck", purpose: lint, valued: "-tags -checks", printsLike: "gobuild"},
	{program: "gofmt", purpose: lint, needs: "-l -d", refuses: "-w", silent: true},

	// JavaScript
	// "Tests: 5 passed" is no proof: only the line above it counts a suite that did not load.
	{program: "jest", purpose: test, valued: jestValued, filters: jestFilters, refuses: "-u --listTests --showConfig --clearCache",
		preceded: true, empty: []string{"No tests found", "Tests:* @ skipped, # total"},
		passed: []string{"Test Suites:* @ passed"},
		failed: []string{"Tests:* @ failed", "Test Suites:* @ failed", "FAIL ", "Jest: *threshold", "Jest: Coverage data "}},
	{program: "vitest", verb: "run", purpose: test, valued: jestValued, filters: jestFilters, refuses: "-u", label: "vitest",
		empty:  []string{"No test files found", "Tests * @ skipped (", "Tests * no tests"},
		passed: []string{"Test Files* @ passed"},
		failed: []string{"Tests * @ failed", "Test Files* @ failed", "FAIL ", "Errors* @ error", "ERROR: Coverage for *threshold"}},
	{program: "vitest", purpose: test, valued: jestValued, filters: jestFilters, refuses: "-u -w watch dev list init bench",
		printsLike: "vitest"},
	{program: "mocha", purpose: test, valued: jestValued + " -R", filters: jestFilters, refuses: "-w",
		passed: []string{"@ passing"}, failed: []string{"@ failing"}, empty: []string{"0 passing"}},
	{program: "playwright", verb: "test", purpose: test, valued: jestValued, filters: jestFilters, refuses: "-u --debug",
		early:  true,
		passed: []string{"@ passed ("}, failed: []string{"@ failed$", "@ interrupted$", "@ did not run$"}},
	{program: "node", purpose: test, needs: "--test", valued: "--import --require --test-reporter", filters: "--test-name-pattern",
		passed: []string{"ℹ pass @$", "\\# pass @$"},
		failed: []string{"ℹ fail @$", "\\# fail @$", "ℹ cancelled @$", "not ok #", "✖ failing tests"},
		empty:  []string{"ℹ pass 0$", "\\# pass 0$"}},
	{program: "bun", verb: "test", purpose: test, valued: jestValued, filters: jestFilters, refuses: "-u",
		passed: []string{"@ pass$"}, failed: []string{"@ fail$", "@ error$", "@ errors$", "(fail) "}, empty: []string{"0 pass$"}},
	{program: "deno", verb: "test", purpose: test, filters: "--filter", refuses: "--no-run", total: true,
		passed: []string{"ok | @ passed"}, failed: []string{"FAILED | # passed"}, empty: []string{"ok | 0 passed"}},
	{program: "deno", verb: "lint", purpose: lint},
	{program: "deno", verb: "check", purpose: typecheck},
	{program: "tsc", purpose: typecheck, valued: "-p --project --target --module --lib --jsx --outDir --moduleResolution",
		refuses: "-w -v --showConfig --listFilesOnly --clean", label: "tsc", inTasks: "typecheck build lint",
		failed: []string{"*error TS#"}},
	{program: "vue-tsc", purpose: typecheck, valued: "-p --project", refuses: "-w -v", printsLike: "tsc"},
	{program: "eslint", purpose: lint, valued: "-c --config --ext --max-warnings -f --format", filters: "--rule --ignore-pattern",
		refuses: "-v --print-config", label: "eslint",
		passed: []string{"✔ No ESLint warnings", "✖ # problem*(0 errors"},
		failed: []string{"✖ # problem*(@ error", "ESLint found too many warnings", "Oops! Something went wrong"}},
	{program: "biome", verb: "check", purpose: lint, refuses: "--apply", label: "biome",
		passed: []string{"Checked @ file*No fixes applied", "Found # warning* and 0 errors"},
		failed: []string{"Found @ error", "Found # warning* and @ error"}},
	{program: "biome", verb: "lint", purpose: lint, refuses: "--apply", printsLike: "biome"},
	{program: "biome", verb: "ci", purpose: lint, printsLike: "biome"},
	{program: "oxlint", purpose: lint, valued: "-c --config", printsLike: "biome"},
	{program: "prettier", purpose: lint, needs: "--check -c", valued: "--config", refuses: "-w", total: true,
		passed: []string{"All matched files use Prettier"}, failed: []string{"[warn] Code style issues"}},
	{program: "vite", verb: "build", purpose: build, valued: "-c --config -m --mode", refuses: "-w", label: "bundler",
		passed: []string{"✓ built in ", "○ *(Static)", "ƒ *(Dynamic)", "webpack * compiled successfully"},
		failed: []string{"Failed to compile", "error during build", "✗ Build failed", "> Build error occurred",
			"webpack * compiled with @ error"}},
	{program: "next", verb: "build", purpose: build, printsLike: "bundler"},
	{program: "next", verb: "lint", purpose: lint, printsLike: "eslint"},

	// Python
	{program: "pytest", purpose: test,
		valued: "-n -p -c -o -W -r --tb --maxfail --timeout --rootdir --cov-report --durations --color --dist --import-mode " +
			"--log-level --junitxml --cov",
		filters: "-k -m --deselect --ignore --ignore-glob",
		refuses: "--co --markers --fixtures --setup-plan --setup-only --cache-show -V", label: "pytest", total: true, preceded: true,
		passed: []string{"@ passed* in #"},
		failed: []string{"@ failed* in #", "@ error* in #", "@ passed*, @ error", "@ skipped*, @ error", "@ warning*, @ error",
			"@ deselected*, @ error", "FAILED *::", "ERROR *.py$", "ERROR *.py::", "ERROR *.py - ", "FAIL Required test coverage",
			"INTERNALERROR", "!!!* Interrupted", "!!!* KeyboardInterrupt"},
		empty: []string{"no tests ran", "@ deselected* in #", "@ skipped* in #"}},
	{program: "unittest", verb: "discover", purpose: test, valued: "-s -t", filters: "-k -p", label: "unittest",
		passed: []string{"OK$", "OK (skipped", "OK (expected failures"}, failed: []string{"FAILED (*=#"},
		empty: []string{"Ran 0 tests", "NO TESTS RAN"}},
	{program: "unittest", purpose: test, filters: "-k", printsLike: "unittest"},
	{program: "manage.py", verb: "test", purpose: test, valued: "--settings -v --verbosity --parallel",
		filters: "-k --tag --exclude-tag", printsLike: "unittest"},
	{program: "tox", purpose: test, valued: "-c", filters: "-e", refuses: "-l -a list config --notest", printsLike: "pytest",
		passed: []string{"congratulations :)"}, failed: []string{"evaluation failed :("}},
	{program: "mypy", purpose: typecheck, valued: "--config-file --python-version -p", filters: "--exclude",
		refuses: "-V --install-types", inTasks: "typecheck lint", total: true,
		passed: []string{"Success: no issues found"}, failed: []string{"Found @ error* in # file"}},
	{program: "pyright", purpose: typecheck, valued: "-p --project --pythonpath --level", refuses: "-w --createstub",
		label: "pyright", inTasks: "typecheck lint", total: true,
		passed: []string{"0 errors, # warning"}, failed: []string{"@ error*, # warning*, # "}},
	{program: "basedpyright", purpose: typecheck, valued: "-p --project", refuses: "-w", printsLike: "pyright"},
	{program: "ty", verb: "check", purpose: typecheck, valued: "--python --project --output-format", label: "ruff",
		inTasks: "lint typecheck", total: true,
		passed: []string{"All checks passed!"}, failed: []string{"Found @ error", "error[*]: "}},
	{program: "ruff", verb: "check", purpose: lint, valued: "--config --output-format", filters: "--select --ignore --exclude",
		refuses: "--add-noqa --show-settings --show-files --fix-only", printsLike: "ruff"},
	{program: "ruff", verb: "format", purpose: lint, needs: "--check", valued: "--config", label: "black",
		passed: []string{"@ file* already formatted", "@ file* would be left unchanged"},
		failed: []string{"@ file* would be reformatted", "Would reformat"}},
	{program: "black", purpose: lint, needs: "--check", valued: "-l --line-length", printsLike: "black"},
	{program: "flake8", purpose: lint, valued: "--max-line-length --config", filters: "--select --ignore --exclude", label: "flake8",
		passed: []string{"Your code has been rated at 10.00/10"}, failed: []string{"*.py:#:#: "}},
	{program: "pylint", purpose: lint, valued: "--rcfile -j", filters: "--disable -d", printsLike: "flake8"},

	// Rust
	{program: "cargo", verb: "test", purpose: test, valued: cargoValued, filters: cargoFilters, refuses: "--no-run",
		label: "cargotest", printsLike: "rustc", empty: []string{"test result: ok. 0 passed"},
		passed: []string{"test result: ok. @ passed", "Summary [* @ passed"},
		failed: []string{"test result: FAILED", "error: test failed", "error: test run failed", "error: @ target* failed",
			"Summary [* @ failed"}},
	{program: "cargo", verb: "nextest run", purpose: test, valued: cargoValued, filters: cargoFilters, refuses: "--no-run",
		printsLike: "cargotest rustc"},
	{program: "cargo", verb: "build", purpose: build, valued: cargoValued, filters: cargoFilters, printsLike: "rustc cargo"},
	{program: "cargo", verb: "check", purpose: typecheck, valued: cargoValued, filters: cargoFilters, printsLike: "rustc cargo"},
	{program: "cargo", verb: "clippy", purpose: lint, valued: cargoValued, filters: cargoFilters, printsLike: "rustc cargo"},
	{program: "cargo", verb: "fmt", purpose: lint, needs: "--check", filters: cargoFilters},

	// .NET
	{program: "dotnet", verb: "test", purpose: test, valued: dotnetValued, filters: "--filter", refuses: "-t --list-tests",
		printsLike: "msbuild", early: true,
		passed: []string{"Passed! *- Failed:", "Test Run Successful", "Test summary: total: @, failed: 0"},
		failed: []string{"Failed! *- Failed:", "Test Run Failed", "Test Run Aborted", "Test summary:* failed: @"},
		empty:  []string{"No test matches", "No test is available"}},
	{program: "dotnet", verb: "build", purpose: build, valued: dotnetValued, printsLike: "msbuild"},
	{program: "dotnet", verb: "format", purpose: lint, needs: "--verify-no-changes", valued: dotnetValued},

	// Ruby
	{program: "rspec", purpose: test, valued: "-f --format -r --require --seed -I", filters: "-e --example -t --tag", refuses: "-v",
		printsLike: "simplecov",
		passed:     []string{"@ example*, 0 failures"}, failed: []string{"# example*, @ failure", "# example* occurred outside"},
		empty: []string{"0 examples"}},
	{program: "rails", verb: "test", purpose: test, valued: "--seed", filters: "-n --name -e", printsLike: "simplecov",
		passed: []string{"@ runs, * 0 failures, 0 errors"}, failed: []string{"# runs, * @ failures", "# runs, * @ errors"},
		empty: []string{"0 runs, "}},
	{program: "rubocop", purpose: lint, valued: "-c --config -f --format", filters: "--only --except",
		refuses: "-a -A -x -v -V --autocorrect --autocorrect-all --auto-correct --auto-gen-config", total: true,
		passed: []string{"@ file* inspected, no offenses"}, failed: []string{"# file* inspected, @ offense"}},
	{program: "srb", verb: "tc", purpose: typecheck, refuses: "-a"},

	// PHP
	{program: "phpunit", purpose: test, valued: "-c --configuration -d", filters: "--filter --group --exclude-group --testsuite",
		refuses: "--list-tests", label: "phpunit", total: true,
		passed: []string{"OK (@ test", "OK, but some tests were skipped", "Tests: * @ passed ("},
		failed: []string{"Tests: * @ failed", "FAILURES!", "ERRORS!", "PHP Fatal error"}, empty: []string{"No tests executed"}},
	{program: "pest", purpose: test, valued: "-c", filters: "--filter --group --testsuite", printsLike: "phpunit"},
	{program: "artisan", verb: "test", purpose: test, valued: "--env", filters: "--filter --group --testsuite",
		printsLike: "phpunit"},
	{program: "phpstan", verb: "analyse", purpose: typecheck, valued: "-c -l --level --memory-limit", refuses: "--generate-baseline",
		label: "phpstan", inTasks: "typecheck lint", total: true,
		passed: []string{"[OK] No errors"}, failed: []string{"[ERROR] Found @ error"}},
	{program: "phpstan", verb: "analyze", purpose: typecheck, valued: "-c -l --level --memory-limit", refuses: "--generate-baseline",
		printsLike: "phpstan"},
	{program: "psalm", purpose: typecheck, valued: "-c", refuses: "--alter"},
	{program: "phpcs", purpose: lint, refuses: "-i"},

	// Swift
	{program: "swift", verb: "test", purpose: test, valued: "-c --configuration --package-path", filters: "--filter --skip",
		refuses: "list -l --list-tests", printsLike: "clang",
		passed: []string{"Executed @ test* 0 failures", "*Test run with @ test* passed"},
		failed: []string{"Executed # test* @ failure", "*Test run with # test* failed"}, empty: []string{"Executed 0 tests"}},
	{program: "swift", verb: "build", purpose: build, valued: "-c --configuration --package-path", filters: "--target --product",
		refuses: "--show-bin-path", printsLike: "clang", total: true,
		passed: []string{"Build complete!"}},
	{program: "swiftlint", purpose: lint, valued: "--config", refuses: "autocorrect rules version", printsLike: "clang"},

	// Shell
	{program: "shellcheck", purpose: lint, valued: "-s -S -f", filters: "-e"},

	// Output that several programs share, or that a task runner adds.
	{label: "gobuild", inTasks: "build lint test", shared: true,
		failed: []string{"*.go:#:#: "}},
	{label: "rustc", inTasks: "build lint typecheck test", shared: true,
		failed: []string{"error[E#]", "error: could not compile"}},
	{label: "cargo", inTasks: "build lint typecheck", total: true,
		passed: []string{"Finished * target(s) in "}},
	{label: "maven", inTasks: "build test", total: true,
		passed: []string{"[INFO] BUILD SUCCESS"},
		failed: []string{"[INFO] BUILD FAILURE", "[ERROR] Failed to execute goal", "[ERROR] Tests run:", "[ERROR] COMPILATION ERROR"}},
	{label: "surefire", inTasks: test,
		passed: []string{"[INFO] Tests run: @", "[WARNING] Tests run: @"},
		empty:  []string{"[INFO] No tests to run", "[INFO] Tests are skipped", "[INFO] Tests run: 0"}},
	{label: "gradle", inTasks: "build test lint", total: true,
		passed: []string{"BUILD SUCCESSFUL"}, failed: []string{"BUILD FAILED", "FAILURE: Build", "> Task * FAILED"}},
	{label: "msbuild", inTasks: build, shared: true,
		passed: []string{"Build succeeded", "0 Error(s)"},
		failed: []string{"Build FAILED", "Build failed with", "@ Error(s)", "*: error CS#", "*: error MSB#"}},
	{label: "simplecov", inTasks: test,
		failed: []string{"SimpleCov failed with exit", "*overage (*) is below the expected minimum", "*overage has dropped by "}},
	{label: "xcode", inTasks: "build test", total: true,
		passed: []string{`\*\* BUILD SUCCEEDED`, `\*\* TEST SUCCEEDED`}, failed: []string{`\*\* BUILD FAILED`, `\*\* TEST FAILED`}},
	{label: "clang", inTasks: "build test lint", shared: true,
		failed: []string{"*:#: error: ", "*:#: fatal error: "}},
	{label: "tasks", inTasks: "build test lint typecheck", shared: true,
		failed: []string{`make*: \*\*\* `, `gmake*: \*\*\* `, "make*: [* Error # (ignored)", "make*: Target * not remade",
			"npm ERR! ", "npm error ", "ELIFECYCLE", "ERR_PNPM_", "error Command failed", "error: script * exited",
			"error: Recipe * failed", "ERROR task failed", "mise ERROR", "task: Failed to run", "rake aborted!",
			"Script * returned with error code", "ERROR * run failed"}},
}

// neverChecks are flags with which no runner proves anything.
const neverChecks = "--help -h -help --version -version --dry-run --dry --collect-only --list --init --watch --watchAll --ui " +
	"--continuous --fix --write --update --updateSnapshot --update-snapshots --snapshot-update --exit-zero"
