package cli

import (
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/urfave/cli/v3"

	"carryover/src/internal/curate"
	"carryover/src/internal/memory"
	"carryover/src/internal/project/workspace"
	"carryover/src/internal/search/dates"
	"carryover/src/internal/search/words"
)

func (a *app) reviewCommand() *cli.Command {
	return &cli.Command{
		Name: "review", Usage: "go through what conflicts, what was newly learned and what has gone stale",
		Description: "Each memory takes one key. Without a terminal, answers are read one to a line. --json only lists them.",
		Flags: []cli.Flag{
			&cli.StringFlag{Name: "keep", Usage: "ask nothing, and keep the memory with this `ID`"},
			&cli.StringFlag{Name: "beside", Usage: "with --keep, the `ID` of a conflicting entry or line that stays too"},
			&cli.StringFlag{Name: "over", Usage: "with --keep, the `ID` of a conflicting entry or line that loses"},
			jsonFlag(),
		},
		Action: a.reading(0, 0, a.review),
	}
}

// reviewer is one walk through the questions.
type reviewer struct {
	*app
	w    *workspace.Workspace
	keys keyboard
}

func (a *app) review(cmd *cli.Command, w *workspace.Workspace) error {
	curate.Refresh(w)
	if cmd.IsSet("keep") || cmd.IsSet("over") || cmd.IsSet("beside") {
		return a.answerByFlags(cmd, w)
	}
	curate.CheckCode(w)
	questions, err := curate.Review(w)
	switch {
	case err != nil:
		return err
	case cmd.Bool("json"):
		return a.printJSON(questions)
	case len(questions) == 0:
		a.printf("There is nothing to review.\n")
		return nil
	}
	if err := w.MayChange(); err != nil {
		return err
	}
	r := reviewer{app: a, w: w, keys: a.keyboard()}
	for i, q := range questions {
		if r.overtaken(q) {
			continue
		}
		r.show(q, fmt.Sprintf("%d of %d", i+1, len(questions)))
		err := r.ask(q)
		if errors.Is(err, io.EOF) {
			break
		}
		if err != nil {
			return err
		}
	}
	left, err := curate.Review(w)
	a.printf("\n%s left to review.\n", words.Count(len(left), "memory"))
	return err
}

func (a *app) answerByFlags(cmd *cli.Command, w *workspace.Workspace) (err error) {
	done := "Kept."
	switch {
	case !cmd.IsSet("keep") || cmd.IsSet("over") && cmd.IsSet("beside"):
		return usagef(cmd, "give --keep, and at most one of --over and --beside")
	case cmd.IsSet("over"):
		done, err = curate.Settle(w, cmd.String("keep"), cmd.String("over"))
	default:
		_, err = curate.Keep(w, cmd.String("keep"), cmd.String("beside"))
	}
	if err == nil {
		a.printf("%s\n", done)
	}
	return err
}

// overtaken reports whether an earlier answer, or another program, has dismissed or removed a memory of the question.
func (r reviewer) overtaken(q curate.Question) bool {
	gone := func(m memory.Memory) bool {
		now, _, err := r.w.Find(m.ID)
		return err != nil || now.Status != m.Status || r.w.SetAside(m)
	}
	return gone(q.Memory) || q.Other != nil && gone(*q.Other)
}

func (r reviewer) show(q curate.Question, place string) {
	paint := r.painter()
	concern := "Newly learned"
	switch q.Concern {
	case curate.EditedTwice:
		concern = "Edited on two machines"
	case curate.Conflicting:
		concern = "In conflict"
	case curate.Broken:
		concern = "Told, and broken anyway"
	case curate.GoneStale:
		concern = strings.TrimSuffix("Stale: "+memory.OneLine(q.Memory.StaleReason), ": ")
	}
	r.write("\n%s  %s\n", paint(faint, place), paint(yellow, concern))
	r.showMemory(q.Memory)
	if q.Guard != nil {
		r.printf("Proposed: a guard on the %s\n", memory.OneLine(q.Guard.String()))
	}
	for _, rival := range q.Rivals {
		r.write("%s\n", paint(yellow, "Another edit said:"))
		r.printf("  %s\n", memory.Clip(memory.OneLine(rival), memory.MaxOutcome))
	}
	if q.Other != nil {
		r.write("%s\n", paint(yellow, "The other says:"))
		r.showMemory(*q.Other)
	}
	if q.Line != nil {
		r.write("%s\n", paint(yellow, "The other is a line of "+memory.Printable(memory.OneLine(q.Line.File))+":"))
		r.printf("  %s\n", memory.Clip(q.Line.Text, memory.MaxOutcome))
	}
}

func (r reviewer) showMemory(m memory.Memory) {
	facts := append([]string{string(m.Kind), m.ID, dates.Age(m.LastSeen, r.env.Now())}, m.Marks()...)
	if m.Sessions > 1 {
		facts = append(facts, "in "+words.Count(m.Sessions, "session"))
	}
	r.printf("  %s\n", memory.Clip(memory.OneLine(m.Text), memory.MaxOutcome))
	if m.Evidence.Quote != "" && !strings.EqualFold(m.Evidence.Quote, m.Text) {
		r.printf("  from: “%s”\n", memory.Clip(memory.OneLine(m.Evidence.Quote), memory.MaxQuote))
	}
	r.write("  %s\n", r.painter()(faint, memory.OneLine(strings.Join(facts, " · "))))
}

// ask goes on until it has an answer that works. A refusal is said, and the question stays.
func (r reviewer) ask(q curate.Question) error {
	prompt := "[k]eep  [e]dit  [d]ismiss  [s]hare  [n]ext  [q]uit "
	if q.Concern == curate.Conflicting {
		prompt = "Which wins?  [1] the first  [2] the other  [k]eep both  [e]dit  [n]ext  [q]uit "
	}
	if q.Guard != nil {
		prompt = "[g]uard it  [k]eep it unguarded  [n]ext  [q]uit "
	}
	for {
		key, err := r.keys.key(prompt)
		if err != nil {
			return err
		}
		done, err := r.answer(q, key)
		switch {
		case errors.Is(err, io.EOF):
			return err
		case err != nil:
			r.warn(workspace.Explain(err))
		case done != "":
			r.printf("%s\n", done)
			return nil
		}
	}
}

// answer does what a key asks and says what was done, or nothing if the key means nothing here.
func (r reviewer) answer(q curate.Question, key rune) (done string, err error) {
	switch {
	case key == 'g' && q.Guard != nil:
		return "Guarded; `carryover guard " + q.Memory.ID + " --off` undoes that.", curate.DecideGuard(r.w, *q.Guard, true)
	case key == 'k' && q.Guard != nil:
		return "Left unguarded.", curate.DecideGuard(r.w, *q.Guard, false)
	case key == 'k':
		return "Kept.", r.keep(q)
	case key == 'e':
		return r.edit(q)
	case q.Concern == curate.Conflicting && (key == '1' || key == 'o'):
		return curate.Settle(r.w, q.Memory.ID, q.Against())
	case q.Concern == curate.Conflicting && (key == '2' || key == 'd'):
		return curate.Settle(r.w, q.Against(), q.Memory.ID)
	case key == 'd':
		return r.dismiss(q.Memory.ID)
	case key == 's':
		files, err := curate.Share(r.w, []string{q.Memory.ID})
		return "Shared as " + strings.Join(files, "") + "; review and commit it.", err
	case key == 'n' || key == '\r':
		return "Left for later.", nil
	case key == 'q':
		return "", io.EOF
	}
	return "", nil
}

func (r reviewer) keep(q curate.Question) error {
	_, err := curate.Keep(r.w, q.Memory.ID, q.Against())
	return err
}

func (r reviewer) dismiss(id string) (string, error) {
	_, err := curate.Dismiss(r.w, []string{id})
	return "Dismissed; `carryover dismiss --undo " + id + "` brings it back.", err
}

func (r reviewer) edit(q curate.Question) (string, error) {
	const longestLine = 2000
	m := q.Memory
	if strings.Contains(m.Text, "\n") || len(m.Text) > longestLine {
		return "", fmt.Errorf("it does not fit on one line; use `carryover edit %s` or `carryover web`", m.ID)
	}
	text, err := r.keys.line("> ", memory.OneLine(m.Text))
	if err != nil || strings.TrimSpace(text) == "" {
		return "", err
	}
	_, err = curate.Correct(r.w, m.ID, curate.Edit{Text: &text, Was: &curate.Content{Text: m.Text}})
	if err != nil {
		return "", err
	}
	return "Saved.", r.keep(q)
}
