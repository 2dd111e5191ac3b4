package learn

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"carryover/src/internal/evidence/stale"
	"carryover/src/internal/memory"
	"carryover/src/internal/session"
	"carryover/src/internal/shell"
	"carryover/src/internal/store"
)

const (
	// recentCommands bounds the commands among which variants are looked for.
	recentCommands = 100
	// maxFixes bounds the fixes of one command.
	maxFixes = 10
)

// Apply makes the changes that the gates admit, inside Write, which returns any failure.
func (l *Learner) Apply(changes ...session.Change) {
	for _, c := range changes {
		if !l.Gates.Admit(c.Memory.Kind) {
			continue
		}
		c.Memory.Evidence.Commit = cmp.Or(c.Memory.Evidence.Commit, l.commit)
		err := l.apply(c.Op, c.Memory)
		if errors.Is(err, store.ErrRefused) {
			l.W.Log.Debug("a memory was refused", "kind", c.Memory.Kind, "why", err)
		} else {
			l.check("store memory", c.Memory.ID, err)
		}
	}
}

func (l *Learner) apply(op session.Op, m memory.Memory) error {
	switch op {
	case session.Save:
		return l.save(m)
	case session.Put:
		return l.put(m)
	case session.Retract:
		return l.retract(m.ID)
	case session.Close:
		return l.retireAlike(m, memory.Done)
	case session.Expire:
		return l.retireAlike(m, memory.Stale)
	case session.ExpireVariants:
		return l.expireVariants(m)
	case session.ExpireFixes:
		return l.expireFixes(m)
	}
	return fmt.Errorf("unknown operation %d", op)
}

func (l *Learner) save(m memory.Memory) error {
	saved, outcome, err := l.Tx.Save(m)
	switch {
	case err != nil || outcome != store.Added:
	case l.provesFolder(saved):
		err = l.St.Anchor(saved.ID)
	default:
		err = stale.Anchor(l.W.Project.Root, l.St, saved)
	}
	return l.count(outcome, err)
}

// provesFolder reports whether a command's pass shows that its folder was once in this repository,
// so that it goes stale even if the folder was deleted before the transcript was read.
func (l *Learner) provesFolder(m memory.Memory) bool {
	if m.Kind != memory.Command || len(m.Files) == 0 {
		return false
	}
	surelyFolder := strings.Contains(m.Text, "cd "+m.Files[0]) || strings.Contains(m.Text, " ./"+m.Files[0])
	return surelyFolder && l.W.Project.Commit() != ""
}

func (l *Learner) put(m memory.Memory) error {
	return l.count(l.Tx.Upsert(m, func(stored *memory.Memory) {
		if stored.Source != memory.ByUser { // what the user rewrote stays
			stored.Text = m.Text
			stored.Files = m.Files
			stored.Evidence = m.Evidence
			stored.CreatedAt = m.CreatedAt
			stored.Source = m.Source
		}
		stored.LastSeen = m.LastSeen
	}))
}

func (l *Learner) retract(id string) error {
	row, err := l.St.Get(id)
	if errors.Is(err, store.ErrNotFound) || row.Source == memory.ByUser || row.Status == memory.Dismissed {
		return nil
	}
	if err != nil {
		return err
	}
	return l.Tx.Delete(row)
}

func (l *Learner) retireAlike(m memory.Memory, status memory.Status) error {
	rows, err := l.St.Alike(m)
	return cmp.Or(err, l.retire(rows, m, status))
}

func (l *Learner) expireVariants(command memory.Memory) error {
	rows, err := l.load(l.St.Latest(memory.Command, recentCommands))
	isVariant := shell.VariantOf(command.Text)
	rows = slices.DeleteFunc(rows, func(r store.Row) bool { return !isVariant(r.Text) })
	return cmp.Or(err, l.retire(rows, command, memory.Stale), l.retireAlike(command, memory.Stale))
}

func (l *Learner) expireFixes(command memory.Memory) error {
	rows, err := l.load(l.St.Cued(store.CommandCue(command.Text), maxFixes))
	command.StaleReason = "the command has since passed as it is"
	return cmp.Or(err, l.retire(rows, command, memory.Stale))
}

// load takes the result of a query for memories' numbers.
func (l *Learner) load(numbers []int64, err error) ([]store.Row, error) {
	if err != nil {
		return nil, err
	}
	return l.St.Load(numbers)
}

// retire changes the status of the active rows that are no newer than the
// cause, so the order in which sessions are read does not matter.
func (l *Learner) retire(rows []store.Row, cause memory.Memory, status memory.Status) error {
	for _, row := range rows {
		if row.Status != memory.Active || row.LastSeen.After(cause.LastSeen) {
			continue
		}
		_, err := l.Tx.Update(row.ID, func(m *memory.Memory) {
			m.Status = status
			m.StaleReason = cause.StaleReason
			m.Verified = false
			m.LastSeen = cause.LastSeen
		})
		if err != nil {
			return err
		}
		l.updated++
	}
	return nil
}

// count takes the result of a write, and adds it to the learner's totals.
func (l *Learner) count(outcome store.Outcome, err error) error {
	switch {
	case err != nil:
		return err
	case outcome == store.Added:
		l.added++
	case outcome == store.Updated, outcome == store.Merged:
		l.updated++
	}
	return nil
}
