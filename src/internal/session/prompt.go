package session

import (
	"strings"

	"carryover/src/internal/agent"
	"carryover/src/internal/memory"
	"carryover/src/internal/search/words"
	"carryover/src/internal/secret"
)

const (
	// pastedMark sets what the user pasted apart from their own words.
	pastedMark = "[pasted] "
	// planLead opens the prompt that an approved plan stands in for.
	planLead = "Implement the plan: "
	// planLabel is how a plan's heading often opens, which planLead makes needless.
	planLabel = "Plan: "
)

func (r *Reducer) prompt(s *Step, e agent.Event) {
	s.Kind = agent.Prompt
	s.Headless = e.Headless
	s.Subfolder = r.Checkout.Subfolder
	if e.Queued && isSlashCommand(e.Text) { // it is for the client, and adds nothing to the running turn
		return
	}
	if e.Pasted == "" && words.Trivial(e.Text) {
		return
	}
	s.Opens = !e.Queued
	typed := r.Secrets.Hide(secret.Redact(e.Text))
	pasted := r.Secrets.Hide(secret.Redact(e.Pasted))
	private := strings.TrimSpace(typed+pasted) == ""
	s.Withheld = private || secret.IsDump(e.Text) || secret.IsDump(e.Pasted) || callsCarryover(typed)

	s.Text = Line(typed, memory.MaxPrompt)
	if e.Kind == agent.Plan {
		s.Text = Line(planLead+strings.TrimPrefix(prose(typed), planLabel), memory.MaxPrompt)
		s.PlanTitle = planTitle(typed)
	} else if pasted != "" {
		s.Text = Line(typed+" "+pastedMark+Line(pasted, MaxLine), memory.MaxPrompt)
	}
	if endsInMark(typed) { // which makes what is pasted after it the user's own
		typed += "\n" + pasted
	}
	if e.Kind == agent.Prompt && !e.Headless { // a plan is the agent's own wording
		s.Said, s.OnlySaid = Statements(typed)
	}
	for _, said := range s.Said {
		for i, file := range said.Files {
			said.Files[i] = InCheckout(r.Checkout, e.Dir, file)
		}
	}
}

// callsCarryover reports whether a prompt is one of carryover's own commands. Codex runs a skill that is named anywhere in a prompt.
func callsCarryover(prompt string) bool {
	return strings.HasPrefix(prompt, "/carryover:") || strings.Contains(prompt, "$carryover:learn")
}

func isSlashCommand(prompt string) bool {
	first, _, _ := strings.Cut(prompt, " ")
	return strings.LastIndex(first, "/") == 0
}

// planTitle is the heading with which a plan opens, if it has one that says more than "Plan".
func planTitle(plan string) string {
	first, _, _ := strings.Cut(strings.TrimSpace(plan), "\n")
	title := strings.TrimPrefix(heading(first)+": ", planLabel)
	return Line(strings.TrimSuffix(title, ": "), maxTitle)
}
