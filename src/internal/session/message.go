package session

import (
	"cmp"
	"path/filepath"
	"strings"
	"time"

	"carryover/src/internal/agent"
	"carryover/src/internal/shell"
)

// Voice says who spoke in a message, or what was done.
type Voice int

// The voices. Only the first three are a person's.
const (
	Typed       Voice = iota + 1 // the user's own words
	Remembered                   // the same, if they are nothing but a request to remember
	Chose                        // one of the agent's questions, with the user's answer
	Sent                         // a prompt or an answer from a program
	Planned                      // a plan that the user approved
	Replied                      // the agent's words
	Reported                     // a subagent's report
	Committed                    // a commit's message
	Opened                       // a pull request's title and description
	Interrupted                  // the user stopped the agent; it has no text
	TurnedDown                   // a call that the user refused
	Guarded                      // a call that a guard stopped
	Edited                       // the file that was changed
	Ran                          // a call that did more than look, in brief
	Failed                       // a call and its error, in brief
	Looked                       // any other call; it has no text
)

// Message is one thing that was said or done in a turn. Its text is as it was written,
// but without secrets, and empty if it names an excluded path. A tool's output is in no message.
type Message struct {
	Voice Voice
	Text  string
	// Pasted is what came with a prompt.
	Pasted string

	// ID names its event, which may have several messages.
	ID     string
	At     time.Time
	Branch string
	Offset int64
	// Aside marks one that may be read more than once.
	Aside bool
}

// CallChars is how much of a call, and how much of its error, a message keeps.
const CallChars = 200

// addMessages adds what an event says. step is the event's own, and has been added to the turn.
func (t *Turn) addMessages(r *Reducer, e agent.Event, step Step) {
	if t.withheld {
		t.Messages = nil
		return
	}
	say := func(voice Voice, text string) {
		if step.Exposed && !voice.keepsWhenExposed() {
			text = ""
		}
		if t.headless && voice <= Chose {
			voice = Sent
		}
		t.Messages = append(t.Messages, Message{
			Voice: voice, Text: r.cleanWhole(e.Dir, text), Pasted: r.cleanWhole(e.Dir, e.Pasted),
			ID: step.ID, At: step.At, Branch: step.Branch, Offset: step.Offset, Aside: step.Aside,
		})
	}
	switch {
	case e.Kind == agent.Prompt && step.OnlySaid:
		say(Remembered, e.Text)
	case e.Kind == agent.Prompt:
		say(Typed, e.Text)
	case e.Kind == agent.Plan:
		say(Planned, e.Text)
	case e.Kind == agent.Interruption:
		say(Interrupted, "")
	case e.Kind == agent.Reply && !t.echoing:
		say(Replied, e.Text)
	case e.Call == nil, step.Ours, e.Kind == agent.Notice:
	case e.Kind == agent.Rejection:
		say(TurnedDown, describeCall(e.Call))
		say(Typed, e.Text)
	case e.Call.Guarded:
		say(Guarded, describeCall(e.Call))
	case e.Kind == agent.Question:
		for _, answer := range e.Call.Answers {
			say(Chose, answer.Question+" → "+answer.Choice)
		}
	case step.File != "" && step.Alters:
		say(Edited, step.File)
	default:
		say(r.describeWork(e, step))
	}
	switch {
	case e.Kind == agent.Report:
		say(Reported, e.Text)
	case step.PullRequest.Title != "":
		request, _ := e.Call.Line().Opened(r.run(e.Dir, e.Call))
		say(Opened, request.Title+"\n\n"+withoutTrailers(request.Body))
	case step.Commit.Subject != "":
		commit, _ := e.Call.Line().Committed(r.run(e.Dir, e.Call))
		say(Committed, commit.Subject+"\n\n"+withoutTrailers(commit.Body))
	}
}

// describeWork tells of a call that failed, or of one that did more than look.
func (r *Reducer) describeWork(e agent.Event, step Step) (Voice, string) {
	call := e.Call
	if e.Kind != agent.Command && e.Kind != agent.Tool || call.File != "" {
		return Looked, ""
	}
	complaint := r.complaint(e)
	failed := !call.Unfinished && (step.CheckFailed() || complaint != "")
	onlyLooks := len(call.Paths) > 0
	if call.Command != "" {
		onlyLooks = call.Line().ReadOnly() && len(step.Checks) == 0 && len(call.Line().Planned(e.Dir, r.Checkout.Root)) == 0
	}
	if onlyLooks && !failed {
		return Looked, ""
	}
	// Each part is cleaned before it is cut, since half a secret would not be recognised.
	what := Shorten(r.WithoutRoot(r.cleanWhole(e.Dir, describeCall(call))), CallChars)
	if step.Commit.Subject != "" {
		what = "`git commit`: " + step.Commit.Subject
	}
	switch {
	case what == "":
		return Looked, ""
	case failed:
		return Failed, what + " → " + cmp.Or(step.Error, complaint)
	}
	return Ran, what
}

// complaint is the error of a call that failed, in brief.
func (r *Reducer) complaint(e agent.Event) string {
	if !e.Call.Failed {
		return ""
	}
	output := r.cleanWhole(e.Dir, e.Call.Output)
	if e.Call.Command == "" {
		return Shorten(output, CallChars)
	}
	_, line := shell.Signature(output)
	return line
}

// describeCall is a command, or a tool's name with its options. A tool's long texts are no options.
func describeCall(call *agent.Call) string {
	const longestOption = 60
	if call.Command != "" {
		return "`" + call.Command + "`"
	}
	parts := []string{call.Tool, call.File}
	for _, argument := range call.Named {
		if len(argument.Value) <= longestOption {
			parts = append(parts, argument.Name+"="+argument.Value)
		}
	}
	return strings.Join(parts, " ")
}

// WithoutRoot spells paths from the checkout's root, so that they hold in every checkout.
func (r *Reducer) WithoutRoot(text string) string {
	if len(r.Checkout.Root) <= 1 {
		return text
	}
	return strings.ReplaceAll(text, r.Checkout.Root+string(filepath.Separator), "")
}
