package recall

import (
	"cmp"
	"path/filepath"
	"slices"

	"carryover/src/internal/learn"
	"carryover/src/internal/memory"
	"carryover/src/internal/secret"
	"carryover/src/internal/shell"
	"carryover/src/internal/stale"
	"carryover/src/internal/store"
	"carryover/src/internal/words"
	"carryover/src/internal/workspace"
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
func offer(w *workspace.Workspace, c Context, frame string, budget int, fill func(Moment) ([]Section, error)) (Block, error) {
	if !w.Settings.Mode.Recalls() {
		return Fit(frame, nil, budget), nil
	}
	shelves, err := w.StoresToRecall()
	if err != nil {
		return Block{}, err
	}
	m := Moment{Shelves: shelves, Now: w.Env.Now(), Branch: w.Project.Branch(), Holds: func(h Hit) bool { return stillTrue(w, h) }}
	if c.Agent == "" {
		m.Session = c.Session
	}
	if len(shelves) == 0 {
		sections, err := fill(m)
		return Fit(frame, sections, budget), err
	}
	// One snapshot takes the file's locks once, not for each statement.
	var sections []Section
	err = shelves[0].Read(func() (err error) {
		if c.Session != "" && !c.Emptied {
			m.Window, err = shelves[0].Window(c.key())
		}
		if err == nil {
			sections, err = fill(m)
		}
		return err
	})
	return Fit(frame, sections, budget), err
}

// Injected records a block in the ledger, which is in the project's store, or
// in the personal one where the project has none. also, if not nil, joins the
// same transaction.
func Injected(w *workspace.Workspace, c Context, event string, b Block, also func() error) error {
	st := cmp.Or(w.Own.Store, w.Personal.Store)
	if c.Session == "" || b.Text == "" && (st == nil || !c.Emptied && also == nil) {
		return nil
	}
	if st == nil {
		var err error
		if st, err = w.Target(true); err != nil {
			return err
		}
	}
	return st.Write(func(*store.Tx) (err error) {
		if c.Emptied {
			err = st.ResetWindow(c.key(), w.Env.Now())
		}
		if err == nil && b.Text != "" {
			err = st.Record(c.key(), event, w.Env.Now(), b.Chars, forLedger(w, b))
		}
		if err == nil && also != nil {
			err = also()
		}
		return err
	})
}

// forLedger drops the reasons, which quote the prompt, where nothing may be recorded.
func forLedger(w *workspace.Workspace, b Block) []store.Injected {
	items := b.Injected()
	if w.OffTheRecord() {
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
func Pack(w *workspace.Workspace, c Context, opts PackOptions) (Block, error) {
	budget := w.Settings.Context.SessionChars
	if opts.Full {
		budget = Unlimited
	}
	return offer(w, c, PackFrame, budget, func(m Moment) ([]Section, error) {
		sections, err := packLayout{Full: opts.Full}.Sections(m)
		if err == nil && opts.Compacted {
			sections, err = afterCompaction(w, m, sections)
		}
		if opts.Limit > 0 {
			sections = Limit(sections, opts.Limit)
		}
		return append(sections, vaultSections(w, m)...), err
	})
}

// ForSubagent is the little that a subagent needs: constraints and verified commands.
func ForSubagent(w *workspace.Workspace, c Context) (Block, error) {
	return offer(w, c, NoteFrame, min(w.Settings.Context.PromptChars, w.Settings.Context.SessionChars), func(m Moment) ([]Section, error) {
		sections, err := packLayout{Brief: true}.Sections(m)
		for i := range sections {
			sections[i].Share = min(1, 2*sections[i].Share)
		}
		return sections, err
	})
}

// ForPrompt is the few memories that bear on a prompt.
func ForPrompt(w *workspace.Workspace, c Context, text string) (Block, error) {
	return forPrompt(w, c, text, false)
}

// NearPrompt is the best few for a prompt, whether or not they would be offered.
func NearPrompt(w *workspace.Workspace, text string) (Block, error) {
	return forPrompt(w, Context{}, text, true)
}

func forPrompt(w *workspace.Workspace, c Context, text string, noBar bool) (Block, error) {
	return offer(w, c, NoteFrame, w.Settings.Context.PromptChars, func(m Moment) ([]Section, error) {
		p := readPrompt(w, text)
		p.Notes, p.NoBar = notesFor(w, p.Text), noBar
		return promptSections(m, p)
	})
}

func readPrompt(w *workspace.Workspace, text string) Prompt {
	p := Prompt{Text: secret.Redact(memory.Clip(text, MaxQuery))}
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
func ForFile(w *workspace.Workspace, c Context, dir, file string) (Block, error) {
	if rel, inside := w.Project.Rel(dir, file); inside {
		file = rel
	}
	return offerNote(w, c, func(m Moment) ([]Section, error) { return fileSections(m, file) })
}

// ForCommand warns of a command line that is known to fail here.
func ForCommand(w *workspace.Workspace, c Context, dir, line string) (Block, error) {
	folder, root := learn.Reducer(w, "").Folders(dir)
	checks := shell.Planned(line, folder, root)
	if len(checks) == 0 {
		return Block{}, nil
	}
	return offerNote(w, c, func(m Moment) ([]Section, error) { return commandSections(m, checks) })
}

// ForError is the fix that cured the error in a failed call's output before.
func ForError(w *workspace.Workspace, c Context, output string) (Block, error) {
	signature, _ := shell.Signature(output)
	if signature == "" {
		return Block{}, nil
	}
	return offerNote(w, c, func(m Moment) ([]Section, error) { return errorSections(m, secret.Redact(signature)) })
}

func offerNote(w *workspace.Workspace, c Context, fill func(Moment) ([]Section, error)) (Block, error) {
	return offer(w, c, NoteFrame, w.Settings.Context.PromptChars, fill)
}

// stillTrue checks a memory's files just before it is offered.
func stillTrue(w *workspace.Workspace, h Hit) bool {
	if h.Global || h.Project != "" || !h.Anchored || h.Kind.History() || stale.HasFiles(w, h.Memory) || !stale.JudgesFiles(w) {
		return true
	}
	if w.Pace == workspace.InHook && w.MayChange() == nil {
		if err := w.Own.Store.SetStaleHere(h.ID, memory.FilesGone); err != nil {
			w.Log.Debug("a stale memory could not be marked", "id", h.ID, "error", err)
		}
	}
	return false
}
