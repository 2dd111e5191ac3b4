// Package rules turns a session's events into memories. It keeps to signals
// that are dependable without a model, and would rather miss a memory than
// store junk.
package rules

import (
	"cmp"
	"hash/crc32"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"carryover/src/internal/agent"
	"carryover/src/internal/memory"
	"carryover/src/internal/project"
	"carryover/src/internal/secret"
	"carryover/src/internal/shell"
	"carryover/src/internal/words"
)

// Step is an event cut down to what the rules need. It is small and redacted.
type Step struct {
	Kind    agent.Kind
	ID      string
	At      time.Time
	Session string
	Branch  string
	Offset  int64

	// Opens says that a turn starts here. A mere "ok" goes on with the last one.
	Opens bool
	// Withheld says that the turn's words must not be kept: the step touched
	// an excluded file, or its prompt was private or a dump of credentials.
	Withheld bool
	// Ours says that Claude asked carryover, so its reply only repeats memory.
	Ours bool
	Text string
	// Said are the statements that the user made.
	Said []Statement
	// OnlySaid says that the prompt is nothing but a request to remember.
	OnlySaid bool
	// secrets are the values that were redacted from a prompt. They are never stored.
	secrets []string

	File string
	// Alters says that the step may have changed files or the environment.
	Alters bool
	// Prepares says that it may have installed or started what a check lacked.
	Prepares bool
	Checks   []shell.Check
	// Error is the telling line of a failed check, and Signature its lasting form.
	Error, Signature string
	Commit           shell.Commit
	// Other is a command that is no check.
	Other OtherCommand

	// Tasks are changes to the todo list, or with AllTasks the whole of it.
	Tasks    []Task
	AllTasks bool
}

// Reducer makes the steps of one session.
type Reducer struct {
	Checkout project.Checkout
	// Excluded reports whether a path must not be recorded. It may be nil.
	Excluded func(path string) bool
}

// Reduce makes an event's step. It keeps no state, so sessions can be reduced
// in parallel.
func (r Reducer) Reduce(e agent.Event) Step {
	s := Step{Kind: e.Kind, ID: e.ID, At: e.At, Session: e.Session, Branch: e.Branch, Offset: e.Offset}
	switch e.Kind {
	case agent.Prompt:
		s.prompt(cmp.Or(e.Text, e.Pasted))
		s.Withheld = s.Withheld || r.names(e.Text)
	case agent.Reply:
		s.Text = conclusion(e.Text)
	case agent.Recap:
		s.Text = Safe(e.Text, memory.MaxOutcome)
	case agent.Compaction:
		s.Text = Safe(e.Text, memory.MaxOutcome)
	case agent.Plan:
		if e.Call == nil {
			s.Kind = agent.Prompt
			s.prompt(planLead + "\n" + e.Text)
			s.Withheld = s.Withheld || r.names(e.Text)
		}
	default:
		r.tool(&s, e)
	}
	if r.names(s.Text) {
		s.Text = ""
	}
	s.Tasks = slices.DeleteFunc(s.Tasks, func(t Task) bool { return r.names(t.Text) })
	s.Said = slices.DeleteFunc(s.Said, func(said Statement) bool { return r.names(said.Text) })
	if s.Withheld {
		return Step{Kind: s.Kind, ID: s.ID, At: s.At, Session: s.Session, Offset: s.Offset, Opens: s.Opens, Alters: s.Alters, Prepares: s.Prepares, Withheld: true}
	}
	return s
}

func (s *Step) prompt(typed string) {
	if s.Opens = !words.Trivial(typed); !s.Opens {
		return
	}
	text := secret.Redact(typed)
	s.Withheld = secret.IsDump(typed) || strings.TrimSpace(text) == "" || strings.HasPrefix(text, "/carryover:")
	if !s.Withheld {
		s.Text = request(text)
		s.Said, s.OnlySaid = Statements(text)
	}
	if text != typed {
		s.secrets = secret.Values(typed)
	}
}

// rewrite passes the step's free text through change, and drops a check whose line it would alter.
func (s *Step) rewrite(change func(string) string) {
	s.Said, s.Tasks = slices.Clone(s.Said), slices.Clone(s.Tasks)
	s.Checks = slices.DeleteFunc(slices.Clone(s.Checks), func(c shell.Check) bool { return change(c.Text) != c.Text })
	texts := []*string{&s.Text, &s.Error, &s.Signature, &s.Commit.Subject, &s.Commit.Body, &s.Other.Failure}
	for i := range s.Said {
		texts = append(texts, &s.Said[i].Text, &s.Said[i].Quote)
	}
	for i := range s.Tasks {
		texts = append(texts, &s.Tasks[i].Text)
	}
	for i := range s.Checks {
		texts = append(texts, &s.Checks[i].Proof)
	}
	for _, text := range texts {
		*text = change(*text)
	}
}

func (r Reducer) tool(s *Step, e agent.Event) {
	call := e.Call
	if file := call.File; file != "" {
		rel, inside := r.Checkout.Rel(e.Dir, file)
		s.Withheld = r.Excluded != nil && (r.Excluded(file) && !inside || inside && r.Excluded(rel))
		if inside {
			s.File = secret.Redact(rel)
		}
	}
	switch {
	case e.Kind == agent.Rejection:
		s.Text = Safe(e.Text, memory.MaxQuote)
		s.Said = rejection(call, s.File, s.Text)
		s.File = ""
	case call.Ours:
		s.Ours = true
	case e.Kind == agent.Command:
		r.bash(s, e)
	case call.Failed:
		s.File = ""
	case e.Kind == agent.FileEdit:
		s.Alters = true
	case e.Kind == agent.Question:
		s.Said = answers(call.Answers)
	case e.Kind == agent.Todos:
		s.AllTasks = call.AllTodos
		for _, todo := range call.Todos {
			text := Safe(todo.Text, MaxLine)
			s.Tasks = append(s.Tasks, Task{Key: cmp.Or(todo.Key, memory.NewID(text)), Text: text, Done: todo.Done})
		}
	}
}

func (r Reducer) bash(s *Step, e agent.Event) {
	call := e.Call
	run := shell.Run{Line: call.Command, Output: call.Output, Failed: call.Failed, Unfinished: call.Unfinished || call.Cut && !call.Failed, Gone: r.Checkout.Lacks}
	run.Dir, run.Root = r.Folders(e.Dir)
	s.Alters = !shell.ReadOnly(run.Line)
	s.Prepares = s.Alters && shell.Prepares(run.Line)
	if s.Withheld = r.names(run.Line); s.Withheld {
		return
	}
	if commit, ok := shell.Committed(run); ok {
		commit.Subject, commit.Body = Safe(commit.Subject, MaxLine), Safe(withoutTrailers(commit.Body), memory.MaxPrompt)
		s.Commit = commit
	}
	s.Checks = slices.DeleteFunc(shell.Judge(run), func(c shell.Check) bool { return c.Verdict == shell.Unproved || r.names(c.Text) })
	for i, check := range s.Checks {
		s.Checks[i].Proof = r.quote(check.Proof)
		if check.Verdict != shell.Passed && s.Signature == "" {
			signature, telling := shell.Signature(run.Output)
			if s.Error = r.quote(telling); s.Error != "" {
				s.Signature = secret.Redact(signature)
			}
		}
	}
	if len(s.Checks) == 0 && s.Alters && !run.Unfinished {
		s.Other = r.other(run)
	}
}

// OtherCommand is how a command went that is not a check. Only its session's
// state keeps it, for after a compaction.
type OtherCommand struct {
	// Key is the same for another try of the same program and subcommand.
	Key uint32 `json:"key"`
	// Failure is the line with its error, or empty if it passed.
	Failure string `json:"failure,omitempty"`
}

func (r Reducer) other(run shell.Run) OtherCommand {
	program, rest, _ := strings.Cut(run.Line, " ")
	subcommand, _, _ := strings.Cut(rest, " ")
	c := OtherCommand{Key: crc32.ChecksumIEEE([]byte(program + " " + subcommand))}
	if run.Failed && len(run.Line) <= MaxLine && secret.Redact(run.Line) == run.Line {
		_, telling := shell.Signature(run.Output)
		c.Failure = strings.TrimSpace("`" + Line(run.Line, MaxLine) + "` " + r.quote(telling))
	}
	return c
}

// quote is a line of output, unless it names an excluded file.
func (r Reducer) quote(output string) string {
	if r.names(output) {
		return ""
	}
	return Safe(output, MaxLine)
}

// Folders gives a command's folder and the checkout's root in one spelling.
func (r Reducer) Folders(dir string) (folder, root string) {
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
	if top, ok := strings.CutSuffix(dir, "/"+rel); ok {
		return dir, top
	}
	return path.Join(root, rel), root
}

// names reports whether text mentions an excluded path.
func (r Reducer) names(text string) bool {
	if r.Excluded == nil {
		return false
	}
	return slices.ContainsFunc(words.Paths(text), func(file string) bool {
		if rel, inside := r.Checkout.Rel(r.Checkout.Root, file); inside {
			file = rel
		}
		return r.Excluded(file)
	})
}
