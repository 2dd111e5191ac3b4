package shell

import (
	"slices"
	"strings"
)

// excuses are flags that make a run pass by doing less or by minding less.
const excuses = "-short --passWithNoTests --no-verify -DskipTests -Dmaven.test.skip -DskipITs -vet --skipLibCheck --noCheck " +
	"--max-warnings --ignore-missing-imports --no-strict-optional --follow-imports --disable-error-code --no-check --cov-fail-under " +
	"--no-cov --retries --retry --reruns --forceExit --continue-on-collection-errors --no-error-on-unmatched-pattern --cap-lints " +
	"-A --level -k --keep-going --tests"

// widening flags choose which code is built, so a run without one covers less.
const widening = "-tags --features -F --all-features --workspace --all --all-targets --strict -D"

// targets choose another thing to check, not another way to check it.
const targets = "GOOS GOARCH --target -target --project --manifest-path -scheme -f --file"

// Cures reports whether passed is the same job as failed with only its wrapper, flags, folder or
// environment changed. Running fewer or other tests, excusing failures or changing verbosity cures nothing.
// A task that does not exist is cured by another of the same runner, folder and purpose.
func Cures(failed, passed Check) bool {
	before, after := failed.Form, passed.Form
	if failed.Verdict != Failed && failed.Verdict != CannotRun || passed.Verdict != Passed ||
		before.Job == "" || failed.Purpose != passed.Purpose || !slices.Equal(before.Scope, after.Scope) {
		return false
	}
	added, dropped := without(after.Options, before.Options), without(before.Options, after.Options)
	if slices.ContainsFunc(added, isExcuse) {
		return false
	}
	if before.Job != after.Job {
		return failed.Lacks == TaskPart && before.Folder == after.Folder && firstWord(before.Job) == firstWord(after.Job)
	}
	otherTarget := func(option string) bool {
		return among(nameOf(option), targets) || nameOf(option) == "-p" && failed.Purpose == typecheck
	}
	if !failed.Setup && slices.ContainsFunc(slices.Concat(added, dropped), otherTarget) {
		return false
	}
	for _, option := range dropped {
		name := nameOf(option)
		changed := slices.ContainsFunc(added, func(other string) bool { return nameOf(other) == name })
		// Unless the setup was at fault, passing without -race says only that there is a race.
		if !failed.Setup && (!changed || among(name, widening)) || !changed && among(name, widening) && failed.Verdict != CannotRun {
			return false
		}
	}
	if before.Folder != after.Folder {
		return failed.Setup // otherwise another folder is other tests
	}
	return len(added)+len(dropped) > 0 || before.Launcher != after.Launcher
}

func isExcuse(option string) bool {
	name := strings.ToLower(nameOf(option))
	return among(nameOf(option), excuses) || containsAny(name, []string{"skip", "ignore", "exclude", "only", "update"})
}

func without(all, some []string) []string {
	return slices.DeleteFunc(slices.Clone(all), func(s string) bool { return slices.Contains(some, s) })
}
