package shell

// A dialect is how one tool reports its result. The patterns are those of matches.
type dialect struct {
	name     string
	purposes string // of the tasks whose output may hold it
	passed   []string
	failed   []string
	empty    []string // no test ran
	total    bool     // its line of success speaks for the whole run, even when the rest is hidden
	early    bool     // it can report a failure above a line of success, where a tail cuts it off
	preceded bool     // it reports a missed coverage threshold just above its line of success, so that line must be seen too
	shared   bool     // other tools print its failures too, so a more telling marker comes first
}

var dialects = [...]dialect{
	{name: "gotest", purposes: test,
		passed: []string{"ok *\t", "ok * #.#s", "ok * (cached)", "DONE @ test"},
		failed: []string{"--- FAIL", "FAIL$", "FAIL\t", "FAIL * #.#s$", "FAIL * [build failed]", "FAIL * [setup failed]", "panic: ", "DONE * @ failure", "DONE * @ error", `{"Time"*"Action":"fail"`},
		empty:  []string{"ok *[no tests to run]", "? *[no test files]", "DONE 0 tests", "go: warning: * matched no packages"}},
	{name: "golangci", purposes: lint, total: true, passed: []string{"0 issues."}, failed: []string{"@ issues:", "level=error"}},
	{name: "gobuild", purposes: "build lint test", shared: true, failed: []string{"*.go:#:#: "}},

	// "Tests: 5 passed" is no proof: only the line above it counts a suite that did not load.
	{name: "jest", purposes: test, preceded: true,
		passed: []string{"Test Suites:* @ passed"},
		failed: []string{"Tests:* @ failed", "Test Suites:* @ failed", "FAIL ", "Jest: *threshold", "Jest: Coverage data "},
		empty:  []string{"No tests found", "Tests:* @ skipped, # total"}},
	{name: "vitest", purposes: test,
		passed: []string{"Test Files* @ passed"},
		failed: []string{"Tests * @ failed", "Test Files* @ failed", "FAIL ", "Errors* @ error", "ERROR: Coverage for *threshold"},
		empty:  []string{"No test files found", "Tests * @ skipped (", "Tests * no tests"}},
	{name: "mocha", purposes: test, passed: []string{"@ passing"}, failed: []string{"@ failing"}, empty: []string{"0 passing"}},
	{name: "playwright", purposes: test, early: true, passed: []string{"@ passed ("}, failed: []string{"@ failed$", "@ interrupted$", "@ did not run$"}},
	{name: "node", purposes: test, passed: []string{"ℹ pass @$", "\\# pass @$"},
		failed: []string{"ℹ fail @$", "\\# fail @$", "ℹ cancelled @$", "not ok #", "✖ failing tests"}, empty: []string{"ℹ pass 0$", "\\# pass 0$"}},
	{name: "bun", purposes: test, passed: []string{"@ pass$"}, failed: []string{"@ fail$", "@ error$", "@ errors$", "(fail) "}, empty: []string{"0 pass$"}},
	{name: "deno", purposes: test, total: true, passed: []string{"ok | @ passed"}, failed: []string{"FAILED | # passed"}, empty: []string{"ok | 0 passed"}},
	{name: "tsc", purposes: "typecheck build lint", failed: []string{"*error TS#"}},
	{name: "eslint", purposes: lint, passed: []string{"✔ No ESLint warnings", "✖ # problem*(0 errors"},
		failed: []string{"✖ # problem*(@ error", "ESLint found too many warnings", "Oops! Something went wrong"}},
	{name: "biome", purposes: lint, passed: []string{"Checked @ file*No fixes applied", "Found # warning* and 0 errors"},
		failed: []string{"Found @ error", "Found # warning* and @ error"}},
	{name: "prettier", purposes: lint, total: true, passed: []string{"All matched files use Prettier"}, failed: []string{"[warn] Code style issues"}},
	{name: "bundler", purposes: build, passed: []string{"✓ built in ", "○ *(Static)", "ƒ *(Dynamic)", "webpack * compiled successfully"},
		failed: []string{"Failed to compile", "error during build", "✗ Build failed", "> Build error occurred", "webpack * compiled with @ error"}},

	{name: "pytest", purposes: test, total: true, preceded: true,
		passed: []string{"@ passed* in #"},
		failed: []string{"@ failed* in #", "@ error* in #", "@ passed*, @ error", "@ skipped*, @ error", "@ warning*, @ error", "@ deselected*, @ error",
			"FAILED *::", "ERROR *.py$", "ERROR *.py::", "ERROR *.py - ", "FAIL Required test coverage", "INTERNALERROR", "!!!* Interrupted", "!!!* KeyboardInterrupt"},
		empty: []string{"no tests ran", "@ deselected* in #", "@ skipped* in #"}},
	{name: "unittest", purposes: test, passed: []string{"OK$", "OK (skipped", "OK (expected failures"}, failed: []string{"FAILED (*=#"}, empty: []string{"Ran 0 tests", "NO TESTS RAN"}},
	{name: "tox", purposes: test, passed: []string{"congratulations :)"}, failed: []string{"evaluation failed :("}},
	{name: "mypy", purposes: "typecheck lint", total: true, passed: []string{"Success: no issues found"}, failed: []string{"Found @ error* in # file"}},
	{name: "pyright", purposes: "typecheck lint", total: true, passed: []string{"0 errors, # warning"}, failed: []string{"@ error*, # warning*, # "}},
	{name: "ruff", purposes: "lint typecheck", total: true, passed: []string{"All checks passed!"}, failed: []string{"Found @ error", "error[*]: "}},
	{name: "black", purposes: lint, passed: []string{"@ file* already formatted", "@ file* would be left unchanged"}, failed: []string{"@ file* would be reformatted", "Would reformat"}},
	{name: "flake8", purposes: lint, passed: []string{"Your code has been rated at 10.00/10"}, failed: []string{"*.py:#:#: "}},

	{name: "cargotest", purposes: test,
		passed: []string{"test result: ok. @ passed", "Summary [* @ passed"},
		failed: []string{"test result: FAILED", "error: test failed", "error: test run failed", "error: @ target* failed", "Summary [* @ failed"},
		empty:  []string{"test result: ok. 0 passed"}},
	{name: "cargo", purposes: "build lint typecheck", total: true, passed: []string{"Finished * target(s) in "}},
	{name: "rustc", purposes: "build lint typecheck test", shared: true, failed: []string{"error[E#]", "error: could not compile"}},

	{name: "maven", purposes: "build test", total: true, passed: []string{"[INFO] BUILD SUCCESS"},
		failed: []string{"[INFO] BUILD FAILURE", "[ERROR] Failed to execute goal", "[ERROR] Tests run:", "[ERROR] COMPILATION ERROR"}},
	{name: "surefire", purposes: test, passed: []string{"[INFO] Tests run: @", "[WARNING] Tests run: @"},
		empty: []string{"[INFO] No tests to run", "[INFO] Tests are skipped", "[INFO] Tests run: 0"}},
	{name: "gradle", purposes: "build test lint", total: true, passed: []string{"BUILD SUCCESSFUL"}, failed: []string{"BUILD FAILED", "FAILURE: Build", "> Task * FAILED"}},
	{name: "dotnettest", purposes: test, early: true, passed: []string{"Passed! *- Failed:", "Test Run Successful", "Test summary: total: @, failed: 0"},
		failed: []string{"Failed! *- Failed:", "Test Run Failed", "Test Run Aborted", "Test summary:* failed: @"}, empty: []string{"No test matches", "No test is available"}},
	{name: "msbuild", purposes: build, shared: true, passed: []string{"Build succeeded", "0 Error(s)"},
		failed: []string{"Build FAILED", "Build failed with", "@ Error(s)", "*: error CS#", "*: error MSB#"}},

	{name: "rspec", purposes: test, passed: []string{"@ example*, 0 failures"},
		failed: []string{"# example*, @ failure", "# example* occurred outside"}, empty: []string{"0 examples"}},
	{name: "minitest", purposes: test, passed: []string{"@ runs, * 0 failures, 0 errors"},
		failed: []string{"# runs, * @ failures", "# runs, * @ errors"}, empty: []string{"0 runs, "}},
	{name: "simplecov", purposes: test, failed: []string{"SimpleCov failed with exit", "*overage (*) is below the expected minimum", "*overage has dropped by "}},
	{name: "rubocop", purposes: lint, total: true, passed: []string{"@ file* inspected, no offenses"}, failed: []string{"# file* inspected, @ offense"}},
	{name: "phpunit", purposes: test, total: true, passed: []string{"OK (@ test", "OK, but some tests were skipped", "Tests: * @ passed ("}, failed: []string{"Tests: * @ failed", "FAILURES!", "ERRORS!", "PHP Fatal error"}, empty: []string{"No tests executed"}},
	{name: "phpstan", purposes: "typecheck lint", total: true, passed: []string{"[OK] No errors"}, failed: []string{"[ERROR] Found @ error"}},

	{name: "xctest", purposes: test, passed: []string{"Executed @ test* 0 failures", "*Test run with @ test* passed"},
		failed: []string{"Executed # test* @ failure", "*Test run with # test* failed"}, empty: []string{"Executed 0 tests"}},
	{name: "swift", purposes: build, total: true, passed: []string{"Build complete!"}},
	{name: "xcode", purposes: "build test", total: true, passed: []string{`\*\* BUILD SUCCEEDED`, `\*\* TEST SUCCEEDED`}, failed: []string{`\*\* BUILD FAILED`, `\*\* TEST FAILED`}},
	{name: "clang", purposes: "build test lint", shared: true, failed: []string{"*:#: error: ", "*:#: fatal error: "}},

	{name: "tasks", purposes: "build test lint typecheck", shared: true, failed: []string{
		`make*: \*\*\* `, `gmake*: \*\*\* `, "make*: [* Error # (ignored)", "make*: Target * not remade", "npm ERR! ", "npm error ", "ELIFECYCLE", "ERR_PNPM_", "error Command failed", "error: script * exited",
		"error: Recipe * failed", "ERROR task failed", "mise ERROR", "task: Failed to run", "rake aborted!", "Script * returned with error code", "ERROR * run failed"}},
}

// trouble does not say who failed, but no marker of success is believed beside it.
var trouble = []string{
	"error:", "error ", "Error:", "ERROR", "[ERROR]", "fatal:", "fatal error", "Traceback (most", "Segmentation fault", "Killed", "Terminated", "Aborted",
	"*command not found", "sh: #: *: not found", "signal: ", "exit status @", "Command timed out",
}

// asides are pytest's short summary, which stands between its report of coverage and its last line.
var asides = []string{"short test summary info", "SKIPPED ", "XFAIL ", "XPASS ", "PASSED "}

// cutShort is how the client says that it left output out.
var cutShort = []string{"... [# lines truncated]", "... [# characters truncated]", "[Output truncated"}

// onlyStart is how it says that it shows the start of an output and saved the rest to a file.
var onlyStart = []string{"<persisted-output>", "Output too large"}

// unfinished is how the client says that a command has not ended by itself.
var unfinished = []string{
	"Command running in background", "Command was manually backgrounded", "Command did not complete", "Command timed out",
	"[Request interrupted", "<error>Command was aborted", "Interrupted by user", "The user doesn't want",
}
