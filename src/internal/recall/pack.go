package recall

import (
	"errors"
	"slices"
	"strings"

	"carryover/src/internal/action"
	"carryover/src/internal/instruction"
	"carryover/src/internal/memory"
	"carryover/src/internal/rank"
	"carryover/src/internal/store"
	"carryover/src/internal/workspace"
)

const (
	// packLine is the most characters of a memory in a pack.
	packLine = 280
	// packPreferences is how many of the strongest preferences it has. The rest come at their actions.
	packPreferences = 6
	// packRequests is how many requests it has that were made twice, and so are not yet preferences.
	packRequests = 3
)

// PackOptions shape a context pack.
type PackOptions struct {
	// Limit is the most memories; 0 leaves it to the budget.
	Limit int
	// Full shows whole texts, whatever the budget.
	Full bool
	// Compacted puts the session's own state first.
	Compacted bool
	// Headless says that a program runs the session. Only such a one hears of other programs' runs.
	Headless bool
}

// Pack is what a session is told when it starts.
func Pack(w *workspace.Workspace, c Context, opts PackOptions) (Block, error) {
	budget := w.Settings.Context.SessionChars
	if opts.Full {
		budget = Unlimited
	}
	return offer(w, c, PackFrame, budget, func(r *request) ([]Section, error) {
		sections, err := r.packSections(opts)
		if err == nil && opts.Compacted {
			sections, err = r.afterCompaction(sections)
		}
		if opts.Limit > 0 {
			sections = limitMemories(sections, opts.Limit)
		}
		return append(sections, r.vaultSections()...), err
	})
}

// ForSubagent is the little that a subagent needs: constraints and verified commands.
func ForSubagent(w *workspace.Workspace, c Context) (Block, error) {
	budget := min(w.Settings.Context.PromptChars, w.Settings.Context.SessionChars)
	return offer(w, c, NoteFrame, budget, func(r *request) ([]Section, error) {
		hits, err := r.gather(findRules)
		all := pool(slices.DeleteFunc(hits, waitsForItsAction))
		pinned := all.draw("pinned", func(h Hit) bool { return h.Pinned })
		shared := slices.DeleteFunc(all.drawShared(), func(h Hit) bool { return h.Kind != memory.Constraint })
		return []Section{
			{Title: "Pinned", Share: 1, First: true, Lines: r.lines(pinned, 40, r.labelled(packLine))},
			{Title: "Preferences", Share: 0.3,
				Lines: r.lines(modelsLast(all.drawKinds(memory.Preference)), packPreferences, r.bullet(packLine))},
			{Title: "Constraints", Share: 0.5, Lines: r.lines(all.drawKinds(memory.Constraint), 20, r.bullet(packLine))},
			{Title: "Verified commands", Share: 0.24,
				Lines: r.lines(r.usualCommands(all.drawVerified()), packCommands, r.bullet(packLine))},
			{Title: "Shared in the repository", Share: 0.5, Capped: true, Lines: r.lines(shared, 20, r.labelled(packLine))},
		}, err
	})
}

// findRules numbers what holds for any work. Like findRest, it asks for a
// bounded number of memories, however many there are.
func findRules(st workspace.Store, found *rank.Numbers) {
	found.Add(st.Marked(40))
	found.Add(st.Latest(memory.Preference, packPreferences))
	for _, source := range []memory.Source{memory.ByUser, memory.ByAgent, memory.ByRule, memory.ByModel} {
		found.Add(st.Weightiest(memory.Preference, source, false, packPreferences))
	}
	found.Add(st.Cued(store.ActionCue(memory.Anytime), packPreferences))
	found.Add(st.Cued(store.ActionCue(action.Code), 2*packPreferences))
	found.Add(st.Latest(memory.Constraint, 12))
	found.Add(st.Weightiest(memory.Constraint, memory.ByUser, false, 10))
	found.Add(st.Latest(memory.Command, 6))
	found.Add(st.Weightiest(memory.Command, memory.ByRule, false, 10))
}

func findRest(st workspace.Store, found *rank.Numbers) {
	found.Add(st.Latest(memory.Decision, 8))
	found.Add(st.Weightiest(memory.Decision, memory.ByUser, false, 4))
	found.Add(st.Latest(memory.Todo, 8))
	found.Add(st.Latest(memory.Question, 4))
	found.Add(st.Latest(memory.Failure, 3))
	found.Add(st.Latest(memory.Fix, 3))
	findPitfalls(st, found)
	found.Add(st.Cued(store.ActionCue(memory.Place), 4))
	// Of the facts that rules made, only those said more than once can belong here.
	found.Add(st.Weightiest(memory.Fact, memory.ByRule, false, packRequests))
	for _, source := range []memory.Source{memory.ByUser, memory.ByAgent, memory.ByImport, memory.ByModel} {
		found.Add(st.Weightiest(memory.Fact, source, false, 8))
	}
}

// packSections lays out the pack: where the last session stopped, and what stands.
func (r *request) packSections(opts PackOptions) ([]Section, error) {
	hits, err := r.gather(func(st workspace.Store, found *rank.Numbers) {
		findRules(st, found)
		findRest(st, found)
	})
	if err != nil {
		return nil, err
	}
	sessions, err := r.lastSessions(opts.Headless)
	if err != nil {
		return nil, err
	}
	limit := packLine
	if opts.Full {
		limit = memory.MaxText
	}
	bullet, labelled := r.bullet(limit), r.labelled(limit)

	hits, err = r.withoutOneOffs(hits)
	if err != nil {
		return nil, err
	}
	all := pool(slices.DeleteFunc(hits, waitsForItsAction))
	pinned := all.draw("pinned", func(h Hit) bool { return h.Pinned })
	shared := all.drawShared()
	verified := all.drawVerified()
	twice := all.draw("asked in two sessions", func(h Hit) bool { return h.AskedBefore() && h.Sessions > 1 })
	facts := slices.DeleteFunc(all.drawKinds(memory.Fact), func(h Hit) bool { return h.Source == memory.ByRule && !h.Locates() })
	open := slices.DeleteFunc(all.drawKinds(memory.Todo, memory.Question), func(h Hit) bool {
		return abandoned(h, sessions) || h.Source == memory.ByRule && r.onOtherBranch(h)
	})
	decisions := slices.DeleteFunc(all.drawKinds(memory.Decision), matteredOnce)
	last := min(1, len(sessions))
	earlier := slices.DeleteFunc(slices.Clone(sessions[last:]), func(h Hit) bool { return r.onOtherBranch(h) || r.onMainBranch() })
	return []Section{
		{Title: "Pinned", Share: 1, First: true, Lines: r.lines(pinned, 40, labelled)},
		{Title: "Last session", Share: 0.42, Lines: r.lines(sessions[:last], 1, r.account(opts.Full))},
		{Title: "Preferences", Share: 0.2, Lines: r.lines(modelsLast(all.drawKinds(memory.Preference)), packPreferences, bullet)},
		{Title: "Constraints", Share: 0.25, Lines: r.lines(all.drawKinds(memory.Constraint), 20, bullet)},
		{Title: "Decisions", Share: 0.15, Lines: r.lines(decisions, 10, bullet)},
		{Title: "Facts", Share: 0.12, Lines: r.lines(facts, 12, bullet)},
		{Title: "Asked before", Share: 0.1, Lines: r.lines(twice, packRequests, bullet)},
		{Title: "Verified commands", Share: 0.12, Lines: r.lines(r.usualCommands(verified), packCommands, bullet)},
		{Title: "Open questions and todos", Share: 0.12, Lines: r.lines(open, 5, labelled)},
		{Title: "Pitfalls", Share: 0.15, Lines: r.lines(all.drawWarnings(), 4, r.warning(limit))},
		{Title: "Saved commands, not verified here", Lines: r.lines(all.drawKinds(memory.Command), 4, bullet)},
		{Title: "Shared in the repository", Share: 0.25, Capped: true, Lines: r.lines(shared, 20, labelled)},
		{Title: "Earlier sessions", Lines: r.lines(earlier, 2, r.headline)},
	}, nil
}

// lastSessions lists the summaries of other sessions, the one to go on from first: the last
// of the same subfolder if there is one, and never a program's run in place of a person's.
func (r *request) lastSessions(headless bool) (sessions []Hit, err error) {
	add := func(headless bool, subfolder string) {
		hits, failed := r.gather(func(st workspace.Store, found *rank.Numbers) { found.Add(st.LatestSummaries(headless, subfolder, 4)) })
		err = errors.Join(err, failed)
		for _, h := range r.otherSessions(hits) {
			if !h.Pinned && !slices.ContainsFunc(sessions, func(listed Hit) bool { return listed.ID == h.ID }) {
				sessions = append(sessions, h)
			}
		}
	}
	if r.w.Project.Subfolder != "" {
		add(false, r.w.Project.Subfolder)
		sessions = sessions[:min(1, len(sessions))]
	}
	add(false, "")
	if headless {
		add(true, "")
	}
	return because("in the context pack", sessions), err
}

// waitsForItsAction recognises what a model made of one session, and tied to a step of work or an error.
// Where things are is of use at any step.
func waitsForItsAction(h Hit) bool {
	anytime := len(h.Cues.Actions) == 0 && h.Cues.Error == "" || h.Locates() || slices.Contains(h.Cues.Actions, memory.Anytime)
	anytime = anytime || h.Kind == memory.Preference && slices.Contains(h.Cues.Actions, action.Code) // nearly every session changes code
	return h.Source == memory.ByModel && h.Sessions < 2 && !anytime && !h.Pinned && !h.Edited && h.Kind != memory.Constraint
}

// modelsLast keeps what a model made of one session from crowding out the rest.
func modelsLast(hits []Hit) []Hit {
	once := func(h Hit) bool { return h.Source == memory.ByModel && h.Sessions < 2 }
	others := slices.DeleteFunc(slices.Clone(hits), once)
	return append(others, slices.DeleteFunc(hits, func(h Hit) bool { return !once(h) })...)
}

// matteredOnce recognises the user's reply to a question of the moment: "Force push? → Yes".
func matteredOnce(h Hit) bool {
	if !h.Answers() {
		return false
	}
	question, _, asked := strings.Cut(h.Text, memory.AnswerMark)
	return !instruction.NamesRival(h.Evidence.Quote) && (!asked || !instruction.Settles(question, h.Evidence.Quote))
}

// pool holds the memories that no section has drawn yet, the best first.
type pool []Hit

func (p *pool) draw(why string, wanted func(Hit) bool) []Hit {
	var drawn, left []Hit
	for _, h := range *p {
		if wanted(h) {
			drawn = append(drawn, h)
		} else {
			left = append(left, h)
		}
	}
	*p = left
	return because(why, drawn)
}

func (p *pool) drawKinds(kinds ...memory.Kind) []Hit {
	return p.draw("in the context pack", func(h Hit) bool { return slices.Contains(kinds, h.Kind) })
}

func (p *pool) drawVerified() []Hit {
	return p.draw("a verified command", func(h Hit) bool { return h.Kind == memory.Command && h.Verified })
}

// drawShared leaves out the repository's copy of what the user has too.
func (p *pool) drawShared() []Hit {
	shared := p.draw("shared in the repository", func(h Hit) bool { return h.SharedFile != "" })
	return slices.DeleteFunc(shared, func(h Hit) bool {
		return slices.ContainsFunc(*p, func(own Hit) bool { return own.Text == h.Text })
	})
}
