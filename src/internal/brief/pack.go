package brief

import (
	"errors"
	"slices"
	"time"

	"carryover/src/internal/evidence/learn"
	"carryover/src/internal/memory"
	"carryover/src/internal/project/workspace"
	"carryover/src/internal/search/rank"
	"carryover/src/internal/session"
)

const (
	// packLine is the most characters of a todo in a pack. Entries are never cut.
	packLine = 280
	// usualAccount and shortAccount are the most and the least room of the last session, in characters.
	usualAccount, shortAccount = 1500, 400
	// sessionsWeighed is among how many of the latest sessions the last real one is looked for.
	sessionsWeighed = 8
	// lastSessionKey is what the ledger knows any account of the last session by.
	lastSessionKey = "last session"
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

	// before, if it is set, leaves out the sessions that went on after it.
	before time.Time
}

// Pack is the briefing: the entries that always hold, where the last real session stopped, and the usual commands.
func Pack(w *workspace.Workspace, c Context, opts PackOptions) (Block, error) {
	budget := w.Settings.Context.SessionChars
	if opts.Full {
		budget = Unlimited
	}
	return offer(w, c, PackFrame, budget, func(r *request) ([]Section, error) {
		entries, err := r.briefingEntries(budget)
		if err != nil {
			return nil, err
		}
		sections := []Section{{Share: 1, First: true, Lines: r.lines(entries, Unlimited, r.entryLine)}}
		const forFramesAndCommands = 800
		room := budget - forFramesAndCommands - sections[0].size()
		rest, err := r.whereWorkStopped(opts, min(max(room, shortAccount), usualAccount))
		sections = append(sections, rest...)
		if err == nil && opts.Compacted {
			sections, err = r.afterCompaction(sections)
		}
		if opts.Limit > 0 {
			sections = limitMemories(sections, opts.Limit)
		}
		return append(sections, r.vaultSections()...), err
	})
}

// ForSubagent is the little that a subagent needs: the strongest entries and the usual commands.
func ForSubagent(w *workspace.Workspace, c Context) (Block, error) {
	budget := min(w.Settings.Context.PromptChars, w.Settings.Context.SessionChars/4)
	return offer(w, c, NoteFrame, budget, func(r *request) ([]Section, error) {
		r.inSubagent = true
		entries, err := r.briefingEntries(w.Settings.Context.SessionChars)
		if err != nil {
			return nil, err
		}
		commands, err := r.commandSections()
		return []Section{{Share: 0.7, First: true, Lines: r.lines(entries, Unlimited, r.entryLine)}, commands[0]}, err
	})
}

// whereWorkStopped is the last session, in so many characters, and then the usual commands and the open work.
func (r *request) whereWorkStopped(opts PackOptions, room int) ([]Section, error) {
	sessions, err := r.lastSessions(opts)
	if err != nil {
		return nil, err
	}
	last := Section{Title: "Last session", Share: 0.42, Lines: r.lines(r.lastRealSession(sessions), 1, r.account(room, opts.Full))}
	for i := range last.Lines {
		last.Lines[i].Also = lastSessionKey
	}
	if len(sessions) == 0 && !opts.before.IsZero() {
		return []Section{last}, nil
	}
	commands, err := r.commandSections()
	if err != nil {
		return nil, err
	}
	open, err := r.gather(func(st workspace.Store, found *rank.Numbers) {
		found.Add(st.Latest(memory.Todo, 8))
		found.Add(st.Latest(memory.Question, 4))
	})
	open = slices.DeleteFunc(open, func(h Hit) bool { return !r.stillOpen(h, last.Lines) })
	limit := packLine
	if opts.Full {
		limit = memory.MaxText
	}
	todos := Section{Title: "Open questions and todos", Share: 0.12, Lines: r.lines(because("open work", open), 5, r.labelled(limit))}
	return []Section{last, commands[0], todos, commands[1]}, err
}

// commandSections are the commands that are proved to pass here, and those that were only saved.
func (r *request) commandSections() ([2]Section, error) {
	hits, err := r.gather(func(st workspace.Store, found *rank.Numbers) {
		found.Add(st.Latest(memory.Command, 6))
		found.Add(st.Weightiest(memory.Command, memory.ByRule, false, 10))
	})
	verified := slices.DeleteFunc(slices.Clone(hits), func(h Hit) bool { return !h.Verified })
	saved := slices.DeleteFunc(hits, func(h Hit) bool {
		return slices.ContainsFunc(verified, func(proved Hit) bool { return proved.Text == h.Text })
	})
	return [2]Section{
		{Title: "Verified commands", Share: 0.24,
			Lines: r.lines(because("a verified command", usualCommands(verified)), packCommands, r.bullet(packLine))},
		{Title: "Saved commands, not verified here", Lines: r.lines(because("a saved command", saved), packCommands, r.bullet(packLine))},
	}, err
}

// lastSessions lists the summaries of other sessions, the one to go on from first: the last
// of the same subfolder if there is one, and never a program's run in place of a person's.
func (r *request) lastSessions(opts PackOptions) (sessions []Hit, err error) {
	if learn.ReadingHistory(r.w) { // it is read oldest first; the last session comes at a later prompt
		return nil, nil
	}
	add := func(headless bool, subfolder string) {
		hits, failed := r.gather(func(st workspace.Store, found *rank.Numbers) {
			found.Add(st.LatestSummaries(headless, subfolder, sessionsWeighed))
		})
		err = errors.Join(err, failed)
		for _, h := range r.otherSessions(hits) {
			beside := !opts.before.IsZero() && h.LastSeen.After(opts.before)
			if !h.Pinned && !beside && !slices.ContainsFunc(sessions, func(listed Hit) bool { return listed.ID == h.ID }) {
				sessions = append(sessions, h)
			}
		}
	}
	if r.w.Project.Subfolder != "" {
		add(false, r.w.Project.Subfolder)
		sessions = r.lastRealSession(sessions)
	}
	add(false, "")
	if opts.Headless {
		add(true, "")
	}
	sessions, failed := r.withoutOverruled(sessions)
	err = errors.Join(err, failed)
	sessions, failed = r.withoutClosedWork(sessions)
	return because("in the briefing", sessions), errors.Join(err, failed)
}

// lastRealSession is the first of the sessions that did real work, or else the first, or none.
func (r *request) lastRealSession(sessions []Hit) []Hit {
	first := max(0, slices.IndexFunc(sessions, func(h Hit) bool {
		var state session.Session
		for _, st := range r.stores {
			known, _ := st.LoadSession(h.SessionID, &state) // a state that cannot be read is as good as none
			if known {
				return state.Substantial()
			}
		}
		return true // only its summary came from another machine
	}))
	return sessions[first:min(len(sessions), first+1)]
}
