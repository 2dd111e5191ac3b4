package repeated

import (
	"fmt"
	"slices"
	"strings"

	"carryover/src/internal/instruction"
	"carryover/src/internal/memory"
	"carryover/src/internal/store"
)

// rewordingsFact holds what FindRewordings found: a checksum of what it compared,
// and then "KEY=KEY" for each pair. The keys are hashes, so no words are kept.
const rewordingsFact = "rewordings"

// Compare says how alike any two of some texts are, from 0 to 1.
type Compare func(texts []string) (likeness func(i, j int) float64, err error)

// FindRewordings notes which of the latest habits ask for the same thing in other
// words, so that Learn counts them together. It reports whether that has changed.
//
// To a small model "a draft PR" is as near to "a small PR" as to its own rewordings.
// So the qualifiers must be alike by themselves too, which misses many and confuses few.
func FindRewordings(st *store.Store, project string, compare Compare) (changed bool, err error) {
	const mostHabits, alikeWordings, alikeQualifiers = 40, 0.45, 0.4
	_, habits, err := readHabits(st, project, nil)
	if err != nil {
		return false, err
	}
	habits = slices.DeleteFunc(habits, func(h habit) bool { return h.Term == instruction.First })
	slices.SortStableFunc(habits, func(a, b habit) int { return b.lastAsked().Compare(a.lastAsked()) })
	habits = habits[:min(len(habits), mostHabits)]
	var texts []string
	for _, h := range habits {
		texts = append(texts, h.wording.Instruction.Text, h.Typed(h.wording.Instruction.Text))
	}
	checksum := memory.NewID(texts...)
	noted, err := st.Fact(rewordingsFact)
	if err != nil || len(habits) < 2 || strings.HasPrefix(noted, checksum) {
		return false, err
	}
	likeness, err := compare(texts)
	if err != nil {
		return false, fmt.Errorf("compare what was asked: %w", err)
	}
	same := readRewordings(noted)
	for i, one := range habits {
		for j, other := range habits[:i] {
			alike := likeness(2*i, 2*j) >= alikeWordings && likeness(2*i+1, 2*j+1) >= alikeQualifiers
			if alike && one.mayBe(other) && !same.has(one.Qualifier, other.Qualifier) {
				same = append(same, keyOf(one.Qualifier)+"="+keyOf(other.Qualifier))
				changed = true
			}
		}
	}
	return changed, st.SetFact(rewordingsFact, strings.Join(append([]string{checksum}, same...), " "))
}

// mayBe reports whether nothing in their words tells two habits apart.
func (h habit) mayBe(other habit) bool {
	renamed := other.Qualifier
	renamed.Term = h.Term
	return h.Like(renamed) && !instruction.Reverses(h.wording.Instruction.Text, other.wording.Instruction.Text)
}

// rewordings are pairs of qualifiers that mean the same.
type rewordings []string

func readRewordings(fact string) rewordings {
	_, pairs, _ := strings.Cut(fact, " ")
	return strings.Fields(pairs)
}

func (r rewordings) has(one, other instruction.Qualifier) bool {
	return slices.Contains(r, keyOf(one)+"="+keyOf(other)) || slices.Contains(r, keyOf(other)+"="+keyOf(one))
}

// join counts the requests of each pair under one qualifier.
func (r rewordings) join(requests map[instruction.Qualifier][]request) {
	if len(r) == 0 {
		return
	}
	byKey := map[string]instruction.Qualifier{}
	for q := range requests {
		byKey[keyOf(q)] = q
	}
	for _, pair := range r {
		from, to, _ := strings.Cut(pair, "=")
		reworded, kept := byKey[from], byKey[to]
		if reworded == kept || len(requests[reworded]) == 0 || len(requests[kept]) == 0 {
			continue
		}
		requests[kept] = append(requests[kept], requests[reworded]...)
		delete(requests, reworded)
		for key, q := range byKey {
			if q == reworded {
				byKey[key] = kept
			}
		}
	}
}

// keyOf names a qualifier. It is also the id of the memory that its habit makes.
func keyOf(q instruction.Qualifier) string {
	return memory.NewID(memory.Asked, q.Action, q.Term, fmt.Sprint(q.Against))
}
