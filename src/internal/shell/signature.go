package shell

import "strings"

// Signature returns the line that best explains a failed run, and that line without what differs between
// two runs that fail in the same way: paths, line numbers, times, hashes and addresses.
// Both are "" when no line tells what went wrong.
func Signature(output string) (signature, line string) {
	_, output = cutHeader(output)
	line = excerpt(bestErrorLine(output))
	signature = SignatureOf(line)
	if signature == "" {
		return "", ""
	}
	return signature, line
}

// SignatureOf is the lasting form of one error line.
func SignatureOf(line string) string {
	// zsh and bash put the name on different sides.
	name, _ := missing(line)
	if strings.Contains(line, "command not found") && name != "" {
		return name + ": command not found"
	}
	var kept []string
	for field := range strings.FieldsSeq(line) {
		field = stablePart(field)
		if field != "" {
			kept = append(kept, field)
		}
	}
	return strings.Join(kept, " ")
}

// How much a line tells about a failure.
const (
	nothing    = iota
	outcome    // which test failed
	symptom    // words of failure
	named      // an error with its message
	setupFault // something is missing from the setup
)

var (
	// summaries say only that something failed, in words that fit any failure.
	summaries = []string{
		"FAIL$", "FAIL\t", "FAIL * #.#s$", "FAILURES", "ERRORS", "failures:", "exit status ", "Traceback (most", "@ failed", "@ error",
		"@ issues", "@ failing", "Found # ", "Tests:", "Tests ", "Test Suites:", "Test Files", "make*] Error #", "ERROR task failed",
		"mise ERROR Run with", "ELIFECYCLE", "error Command failed", "error: Recipe", "error: could not compile", "error: test failed",
		"error: aborting", "test result:", "npm *A complete log", "npm * code ", "npm * errno ", "npm * path ", "npm *Lifecycle script",
		"npm * command ", "npm error$", "npm ERR!$", "BUILD FAILED", "FAILURE: Build", "[INFO] ", "[ERROR] COMPILATION ERROR",
		"✖ # problem", "ERROR: usage:", "Error Trace:", "Error: *Not equal:$", "Error:$", "___", "!!!", "warning", "Warning", "WARN",
		"npm warn", "npm WARN", "hint:", "note:", "help:", "at ", `File "`, "raise ", "throw ", "except ", "> ", "# |", "ok ", "PASS",
		"✓", "<tool_use_error>",
	}
	errorLines = []string{
		"*Error: ", "*Exception: ", "*Error [", "error*: ", "ERROR: ", "fatal: ", "FATAL", "panic: ", "*: error", "* - error", "*:#:#: ",
		"#:# * error ", "E  ", "[ERROR] ", "npm error ", "npm ERR! ", "mise ERROR ",
	}
	outcomes = []string{"--- FAIL", "FAIL", "● ", "not ok ", "test * FAILED"}
	symptoms = []string{
		"error", "ERROR", "Error ", "failed", "Failed", "cannot ", "Cannot ", "can't ", "could not ", "Could not ", "unable to ",
		"Unable to ", "denied", "refused", "not found", "o such ", "invalid ", "Invalid ", "unknown ", "illegal ", "timed out",
		"Segmentation fault", "already in use", "already exists", "rejected", "not permitted", "CONFLICT", "no matches found",
	}
)

// bestErrorLine is the first of the lines that tell most; in a Python traceback the last error counts.
func bestErrorLine(output string) string {
	best, most := "", nothing
	chained := false
	for line := range linesOf(output) {
		if routine(line) || matchesAny(unfinished, line) {
			continue
		}
		chained = chained || strings.HasPrefix(line, "During handling of") || strings.HasPrefix(line, "The above exception")
		tells := explains(line)
		if tells > most || chained && tells == most && most == named && strings.Contains(line, "Error: ") {
			best, most = line, tells
		}
		if most == setupFault {
			break
		}
	}
	return best
}

func explains(line string) int {
	switch {
	case matchesAny(summaries, line), strings.Contains(line, "arning: "):
		return nothing
	case matchesAny(outcomes, line):
		return outcome
	}
	isNamed := matchesAny(errorLines, line) || startsWithRule(line)
	absent, _ := missing(line)
	badSetup := blamesSetup(line) && (isNamed || strings.Contains(line, ": ") || containsAny(line, symptoms))
	switch {
	case absent != "" && !strings.Contains(line, "_test.go:"), badSetup:
		return setupFault
	case isNamed:
		return named
	case containsAny(line, symptoms), strings.Contains(line, "_test.go:") && containsAny(line, []string{"want", "expected", "got "}):
		return symptom
	case matches("*.go:#: *)$", line): // golangci-lint names the linter last
		return outcome
	}
	return nothing
}

// startsWithRule recognises a linter's code, as in "F401 unused import".
func startsWithRule(line string) bool {
	code, _, ok := strings.Cut(line, " ")
	number := strings.TrimLeft(code, "ABCDEFGHIJKLMNOPQRSTUVWXYZ")
	return ok && len(code) <= 8 && len(number) >= 3 && len(number) < len(code) && isNumber(number)
}

// stablePart is a field of an error line without what changes from run to run, or "" when that is all of it.
func stablePart(field string) string {
	core := strings.Trim(field, "'\"`‘’()[]{}<>,;:.")
	switch {
	case among(field, "E - line bash: sh: zsh: /bin/sh: /bin/bash:"), strings.HasPrefix(field, "(eval):"):
		return ""
	case core == "":
		return field
	case isLocation(core), isDigit(core[0]) && !isVersion(core) && !isStatus(field), isHash(core), strings.HasPrefix(core, "0x"):
		return ""
	}
	// localhost:5432, pid=123 and 0x1f keep their names.
	for _, sign := range [...]string{":", "="} {
		name, rest, _ := strings.Cut(field, sign)
		if rest != "" && (isDigit(rest[0]) || rest[0] == '/') {
			return name
		}
	}
	return field
}

// isLocation tells a file from the name of a package, which is what some errors are about.
func isLocation(s string) bool {
	if s[0] == '/' || s[0] == '~' || hasDrive(s) || strings.Contains(s, `\`) {
		return true
	}
	file := s[:strings.IndexAny(s+":", ":(")]
	dot := strings.LastIndexByte(file, '.')
	return dot > 0 && dot > strings.LastIndexByte(file, '/') && isLetter(file[len(file)-1]) &&
		(strings.Contains(file, "/") || len(file) < len(s)-1 && isDigit(s[len(file)+1]))
}

func isVersion(s string) bool {
	dots := strings.Count(s, ".")
	return dots > 0 && dots < 3 && strings.Trim(s, "0123456789.") == ""
}

// isStatus keeps the number that tells a 404 from a 500.
func isStatus(field string) bool {
	return len(field) == 3 && isNumber(field) && (field[0] == '4' || field[0] == '5') && field[1] <= '2'
}

func isHash(s string) bool {
	return len(s) >= 7 && strings.Trim(s, "0123456789abcdefABCDEF-") == "" && strings.ContainsAny(s, "0123456789")
}
