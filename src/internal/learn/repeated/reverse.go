package repeated

import (
	"fmt"
	"strings"

	"carryover/src/internal/action"
	"carryover/src/internal/instruction"
	"carryover/src/internal/memory"
	"carryover/src/internal/store"
)

// A new rule is compared with the latest few of each kind, and of those that have each of its words.
const latestOfKind, latestWithWord = 3, 6

var ruleKinds = [...]memory.Kind{memory.Preference, memory.Constraint, memory.Decision, memory.Fact}

// Reverse leaves one of two rules active where they contradict each other: the
// one that was said last, in whatever order they are read. It returns the ids of those that m replaced.
func Reverse(tx *store.Tx, m memory.Memory) (replaced []string, err error) {
	if !m.Rule() || m.Status != memory.Active {
		return nil, nil
	}
	others, err := relatedRules(tx, m)
	if err != nil {
		return nil, fmt.Errorf("read the rules: %w", err)
	}
	choice := latestChoice(others, m)
	for _, other := range others {
		newer, older := m, other
		if other.LastSeen.After(m.LastSeen) {
			newer, older = other, m
		}
		answersChoice := other.ID == choice && instruction.Replaces(m.Text, other.Text)
		if !mayReplace(newer, older) || !answersChoice && !contradicts(newer, older) {
			continue
		}
		err := supersede(tx, older, newer)
		if err != nil || older.ID == m.ID {
			return replaced, err
		}
		replaced = append(replaced, older.ID)
	}
	return replaced, nil
}

func supersede(tx *store.Tx, older, newer memory.Memory) error {
	_, err := tx.Update(older.ID, func(m *memory.Memory) {
		m.Status = memory.Superseded
		m.SupersededBy = newer.ID
		m.UpdatedAt = memory.Later(m.UpdatedAt, newer.LastSeen)
	})
	return err
}

func relatedRules(tx *store.Tx, except memory.Memory) ([]memory.Memory, error) {
	var numbers []int64
	for _, kind := range ruleKinds {
		latest, err := tx.Latest(kind, latestOfKind)
		if err != nil {
			return nil, err
		}
		numbers = append(numbers, latest...)
	}
	// A rule is indexed by every step of work and every uncommon word that it has.
	for _, name := range action.OfRule(strings.Join(append(instruction.Rivals(except.Text), except.Text), " ")) {
		cued, err := tx.Cued(store.ActionCue(name), latestWithWord)
		if err != nil {
			return nil, err
		}
		numbers = append(numbers, cued...)
	}
	rows, err := tx.Load(numbers)
	var rules []memory.Memory
	for _, row := range rows {
		if row.ID != except.ID && row.Status == memory.Active && row.Rule() && row.SharedFile == "" {
			rules = append(rules, row.Memory)
		}
	}
	return rules, err
}

// latestChoice is the id of the last decision before m.
func latestChoice(rules []memory.Memory, m memory.Memory) string {
	var latest memory.Memory
	for _, rule := range rules {
		if rule.Kind == memory.Decision && !rule.LastSeen.After(m.LastSeen) && !rule.LastSeen.Before(latest.LastSeen) {
			latest = rule
		}
	}
	return latest.ID
}

// mayReplace keeps a passing request, or anybody else's word, from overruling the user's own rule.
func mayReplace(newer, older memory.Memory) bool {
	if newer.AskedBefore() {
		return older.AskedBefore()
	}
	if older.Pinned {
		return newer.Source == memory.ByUser
	}
	if newer.Source == memory.ByModel {
		learned := !older.Edited && (older.Source == memory.ByRule || older.Source == memory.ByModel)
		return learned && (restsOnUser(newer) || !restsOnUser(older))
	}
	return newer.InUsersWords() || !older.InUsersWords()
}

// restsOnUser reports whether a rule is in the user's words, or of a kind for which a model must quote them.
func restsOnUser(m memory.Memory) bool {
	return m.InUsersWords() || m.Kind == memory.Preference || m.Kind == memory.Constraint
}

func contradicts(newer, older memory.Memory) bool {
	// What was only ever asked along the way has no wording that an exception could be told from.
	habit := older.AskedBefore() || older.Kind == memory.Preference
	return instruction.Reverses(newer.Text, older.Text) || habit && instruction.Opposes(newer.Text, older.Text)
}
