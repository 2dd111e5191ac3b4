package ops

import (
	"cmp"
	"path/filepath"
	"slices"

	"carryover/src/internal/memory"
	"carryover/src/internal/recall"
	"carryover/src/internal/secret"
	"carryover/src/internal/shell"
	"carryover/src/internal/store"
	"carryover/src/internal/words"
)

// Context is one context window: a session's own, or one of its subagents'.
// The zero Context is a preview, which the ledger knows nothing of.
type Context struct {
	Session, Agent string
	// Emptied says that the window starts anew with this offer.
	Emptied bool
}

func (c Context) key() string {
	if c.Agent == "" {
		return c.Session
	}
	return c.Session + "/" + c.Agent
}

// offer makes a block from the sections that fill gives, less what the context holds.
func (w *Workspace) offer(c Context, frame string, budget int, fill func(recall.Moment) ([]recall.Section, error)) (recall.Block, error) {
	if !w.Settings.Mode.Recalls() {
		return recall.Fit(frame, nil, budget), nil
	}
	shelves, err := w.Shelves()
	if err != nil {
		return recall.Block{}, err
	}
	m := recall.Moment{Shelves: shelves, Now: w.Env.Now(), Branch: w.Project.Branch(), Holds: w.holds}
	if c.Agent == "" {
		m.Session = c.Session
	}
	if len(shelves) == 0 {
		sections, err := fill(m)
		return recall.Fit(frame, sections, budget), err
	}
	// One snapshot takes the file's locks once, not for each statement.
	var sections []recall.Section
	err = shelves[0].Read(func() (err error) {
		if c.Session != "" && !c.Emptied {
			m.Window, err = shelves[0].Window(c.key())
		}
		if err == nil {
			sections, err = fill(m)
		}
		return err
	})
	return recall.Fit(frame, sections, budget), err
}

// Injected records a block in the ledger, which is in the project's store, or
// in the personal one where the project has none. also, if not nil, joins the
// same transaction.
func (w *Workspace) Injected(c Context, event string, b recall.Block, also func() error) error {
	st := cmp.Or(w.own.store, w.personal.store)
	if c.Session == "" || b.Text == "" && (st == nil || !c.Emptied && also == nil) {
		return nil
	}
	if st == nil {
		var err error
		if st, err = w.target(true); err != nil {
			return err
		}
	}
	return st.Write(func() (err error) {
		if c.Emptied {
			err = st.ResetWindow(c.key(), w.Env.Now())
		}
		if err == nil && b.Text != "" {
			err = st.Record(c.key(), event, w.Env.Now(), b.Chars, w.forLedger(b))
		}
		if err == nil && also != nil {
			err = also()
		}
		return err
	})
}

// forLedger drops the reasons, which quote the prompt, where nothing may be recorded.
func (w *Workspace) forLedger(b recall.Block) []store.Injected {
	items := b.Injected()
	if w.offTheRecord() {
		for i := range items {
			items[i].Why = ""
		}
	}
	return items
}

// PackOptions shape a context pack.
type PackOptions struct {
	// Limit is the most memories; 0 leaves it to the budget.
	Limit int
	// Full shows whole texts, whatever the budget.
	Full bool
	// Compacted puts the session's own state first.
	Compacted bool
}

// Pack is what a session is told when it starts.
func (w *Workspace) Pack(c Context, opts PackOptions) (recall.Block, error) {
	budget := w.Settings.Context.SessionChars
	if opts.Full {
		budget = recall.Unlimited
	}
	return w.offer(c, recall.PackFrame, budget, func(m recall.Moment) ([]recall.Section, error) {
		sections, err := recall.Pack{Full: opts.Full}.Sections(m)
		if err == nil && opts.Compacted {
			sections, err = w.afterCompaction(m, sections)
		}
		if opts.Limit > 0 {
			sections = recall.Limit(sections, opts.Limit)
		}
		return append(sections, w.vaultSections(m)...), err
	})
}

// ForSubagent is the little that a subagent needs: constraints and verified commands.
func (w *Workspace) ForSubagent(c Context) (recall.Block, error) {
	return w.offer(c, recall.NoteFrame, min(w.Settings.Context.PromptChars, w.Settings.Context.SessionChars), func(m recall.Moment) ([]recall.Section, error) {
		sections, err := recall.Pack{Brief: true}.Sections(m)
		for i := range sections {
			sections[i].Share = min(1, 2*sections[i].Share)
		}
		return sections, err
	})
}

// ForPrompt is the few memories that bear on a prompt.
func (w *Workspace) ForPrompt(c Context, text string) (recall.Block, error) {
	return w.forPrompt(c, text, false)
}

// NearPrompt is the best few for a prompt, whether or not they would be offered.
func (w *Workspace) NearPrompt(text string) (recall.Block, error) {
	return w.forPrompt(Context{}, text, true)
}

func (w *Workspace) forPrompt(c Context, text string, noBar bool) (recall.Block, error) {
	return w.offer(c, recall.NoteFrame, w.Settings.Context.PromptChars, func(m recall.Moment) ([]recall.Section, error) {
		p := w.prompt(text)
		p.Notes, p.NoBar = w.notesFor(p.Text), noBar
		return recall.ForPrompt(m, p)
	})
}

func (w *Workspace) prompt(text string) recall.Prompt {
	p := recall.Prompt{Text: secret.Redact(memory.Clip(text, recall.MaxQuery))}
	for _, file := range words.Paths(p.Text) {
		if filepath.IsAbs(file) {
			file, _ = w.Project.Rel("", file)
		}
		if file != "" && words.SourceFile(file) && !slices.Contains(p.Files, file) {
			p.Files = append(p.Files, file)
		}
	}
	return p
}

// ForFile is what was settled about a file, given as a tool call names it.
func (w *Workspace) ForFile(c Context, dir, file string) (recall.Block, error) {
	if rel, inside := w.Project.Rel(dir, file); inside {
		file = rel
	}
	return w.note(c, func(m recall.Moment) ([]recall.Section, error) { return recall.ForFile(m, file) })
}

// ForCommand warns of a command line that is known to fail here.
func (w *Workspace) ForCommand(c Context, dir, line string) (recall.Block, error) {
	folder, root := w.reducer("").Folders(dir)
	checks := shell.Planned(line, folder, root)
	if len(checks) == 0 {
		return recall.Block{}, nil
	}
	return w.note(c, func(m recall.Moment) ([]recall.Section, error) { return recall.ForCommand(m, checks) })
}

// ForError is the fix that cured the error in a failed call's output before.
func (w *Workspace) ForError(c Context, output string) (recall.Block, error) {
	signature, _ := shell.Signature(output)
	if signature == "" {
		return recall.Block{}, nil
	}
	return w.note(c, func(m recall.Moment) ([]recall.Section, error) { return recall.ForError(m, secret.Redact(signature)) })
}

func (w *Workspace) note(c Context, fill func(recall.Moment) ([]recall.Section, error)) (recall.Block, error) {
	return w.offer(c, recall.NoteFrame, w.Settings.Context.PromptChars, fill)
}
