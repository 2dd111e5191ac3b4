package session

import (
	"hash/crc32"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"carryover/src/internal/agent"
	"carryover/src/internal/project"
	"carryover/src/internal/secret"
	"carryover/src/internal/shell"
)

// OtherCommand is how a command went that is not a check. Only its session's
// state keeps it, for after a compaction.
type OtherCommand struct {
	// Key is the same for another try of the same program and subcommand.
	Key uint32 `json:"key"`
	// Failure is the line with its error, or empty if it passed.
	Failure string `json:"failure,omitempty"`
}

func (r *Reducer) command(s *Step, dir string, call *agent.Call) {
	line := call.Line()
	run := r.run(dir, call)
	s.Alters = !line.ReadOnly()
	s.Prepares = s.Alters && line.Prepares()

	commit, committed := line.Committed(run)
	if committed && !r.namesInAnyWord(dir, commit.Subject+"\n"+commit.Body) {
		commit.Subject, commit.Body = CommitMessage(commit.Subject, commit.Body)
		s.Commit = commit
	}
	request, opened := line.Opened(run)
	if opened {
		r.pullRequest(s, dir, request)
	}

	s.Checks = slices.DeleteFunc(line.Judge(run), func(c shell.Check) bool { return c.Verdict == shell.Unproved })
	for i, check := range s.Checks {
		s.Checks[i].Proof = r.quote(dir, check.Proof)
	}
	onlyChecks := len(s.Checks) > 0 && !committed && !opened // in "go build", build is no folder
	if !onlyChecks && r.namesInAnyWord(dir, call.Command) {
		r.unquotable = call.Command
	}
	if s.CheckFailed() {
		signature, errorLine := shell.Signature(call.Output)
		s.Error = r.quote(dir, errorLine)
		if s.Error != "" {
			s.Signature = secret.Redact(signature)
		}
	}
	if len(s.Checks) == 0 && s.Alters && !call.Unfinished {
		s.Other = r.otherCommand(dir, call)
	}
}

// run is how a command went that started in dir.
func (r *Reducer) run(dir string, call *agent.Call) shell.Run {
	run := shell.Run{Output: call.Output, Cut: call.Cut, Failed: call.Failed, Unfinished: call.Unfinished, Gone: r.Checkout.Lacks}
	run.Dir, run.Root = r.Folders(dir)
	return run
}

// CheckFailed reports whether any of the step's checks did not pass.
func (s Step) CheckFailed() bool {
	return slices.ContainsFunc(s.Checks, func(check shell.Check) bool { return check.Verdict != shell.Passed })
}

func (r *Reducer) otherCommand(dir string, call *agent.Call) OtherCommand {
	program, rest, _ := strings.Cut(call.Command, " ")
	subcommand, _, _ := strings.Cut(rest, " ")
	other := OtherCommand{Key: crc32.ChecksumIEEE([]byte(program + " " + subcommand))}
	if call.Failed && len(call.Command) <= MaxLine && secret.Redact(call.Command) == call.Command && !r.namesInAnyWord(dir, call.Command) {
		_, errorLine := shell.Signature(call.Output)
		other.Failure = strings.TrimSpace("`" + Line(call.Command, MaxLine) + "` " + r.quote(dir, errorLine))
	}
	return other
}

// quote is a line of output, unless it names an excluded file.
func (r *Reducer) quote(dir, output string) string {
	if r.namesPath(dir, output) {
		return ""
	}
	return Safe(output, MaxLine)
}

// withoutTrailers drops a commit message's lines such as "Signed-off-by: …".
func withoutTrailers(body string) string {
	var kept strings.Builder
	for row := range strings.Lines(body) {
		key, _, _ := strings.Cut(row, ": ")
		trailer := strings.Contains(key, "-") && !strings.Contains(key, " ")
		if !trailer && !strings.Contains(row, "Generated with") {
			kept.WriteString(row)
		}
	}
	return kept.String()
}

// Folders gives a command's folder and the checkout's root in one spelling.
func (r *Reducer) Folders(dir string) (folder, root string) {
	root = filepath.ToSlash(r.Checkout.Spelled)
	rel, inside := r.Checkout.Rel("", dir)
	dir = path.Clean(filepath.ToSlash(dir))
	switch {
	case dir == ".":
		return root, root
	case !inside:
		return dir, root
	case rel == ".":
		return dir, dir
	}
	top, ok := strings.CutSuffix(dir, "/"+rel)
	if ok {
		return dir, top
	}
	return path.Join(root, rel), root
}

// InCheckout spells from the checkout's root a path that somebody typed while in dir.
// People type paths from either place, so the one at which the file exists wins.
func InCheckout(checkout project.Checkout, dir, typed string) string {
	subfolder, _ := checkout.Rel("", dir)
	fromDir, inside := checkout.Rel(dir, typed)
	if !inside || strings.HasPrefix(typed, "~") || strings.HasPrefix(typed, subfolder+"/") {
		return typed
	}
	if path.IsAbs(typed) || !checkout.Lacks(fromDir) || checkout.Lacks(typed) {
		return fromDir
	}
	return typed
}
