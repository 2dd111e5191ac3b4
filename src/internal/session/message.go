package session

import (
	"strings"

	"carryover/src/internal/agent"
	"carryover/src/internal/memory"
)

// Message is all that was said or written in an event, without secrets. step is the event's own.
// It is empty for a tool's output, for what was pasted, and for what names an excluded path.
func (r *Reducer) Message(e agent.Event, step Step) (memory.Role, string) {
	role, text := r.messageIn(e, step)
	if text == "" || r.namesPath(e.Dir, text) {
		return "", ""
	}
	return role, strings.TrimSpace(memory.Printable(r.clean(text)))
}

func (r *Reducer) messageIn(e agent.Event, step Step) (memory.Role, string) {
	switch {
	case step.OnlySaid: // it is a memory of its own
		return "", ""
	case e.Kind == agent.Prompt, e.Kind == agent.Rejection:
		return memory.UserRole, e.Text
	case e.Kind == agent.Reply:
		return memory.AgentRole, e.Text
	case e.Kind == agent.Report:
		return memory.SubagentRole, e.Text
	case e.Kind == agent.Plan:
		return memory.PlanRole, e.Text
	case e.Kind == agent.Question:
		var answers []string
		for _, answer := range e.Call.Answers {
			answers = append(answers, answer.Question+" → "+answer.Choice)
		}
		return memory.UserRole, strings.Join(answers, "\n")
	case step.PullRequest.Title != "":
		request, _ := e.Call.Line().Opened(r.run(e.Dir, e.Call))
		return memory.PullRequestRole, request.Title + "\n\n" + withoutTrailers(request.Body)
	case step.Commit.Subject != "":
		commit, _ := e.Call.Line().Committed(r.run(e.Dir, e.Call))
		return memory.CommitRole, commit.Subject + "\n\n" + withoutTrailers(commit.Body)
	}
	return "", ""
}

// Echoing reports whether the turn's replies would only repeat what the agent has asked carryover for.
func (t *Turn) Echoing() bool { return t.echoing }
