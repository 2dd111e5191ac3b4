package record

import (
	"cmp"
	"slices"
	"strings"

	"carryover/src/internal/memory"
)

// View is the memory that some records amount to. Its Sightings are filled in, and Global says that it has become personal.
type View struct {
	memory.Memory
	// Key is the second name under which its further records are written.
	Key     string
	Records []Record
	// Rivals are wordings by the user that lost to another, made without knowing of them.
	Rivals []string

	// base is the record that gives each field its value until that is set.
	base Record
	// undismissed is the memory as it is under a dismissal.
	undismissed memory.Memory
}

// Exists reports whether anything that was said still stands.
func (v View) Exists() bool { return v.ID != "" }

// Fold makes one memory of all the records that share its names. Their order does not matter.
func Fold(records []Record) View {
	v := View{Records: records}
	saids := v.Saids()
	if len(saids) == 0 {
		own := slices.DeleteFunc(slices.Clone(records), func(r Record) bool { return !r.Whole() })
		if len(own) == 0 {
			return v
		}
		saids = []Record{slices.MaxFunc(own, Compare)}
	}
	v.base = saids[0]
	v.Memory, v.Key = *v.base.Value, v.base.Key
	v.ID, v.Status = v.base.Of, memory.Active
	v.applySets()
	v.countOccasions(saids)
	v.Cues = v.Cues.Clone()
	return v
}

// Saids lists the occasions that stand. First comes the one that words the memory: the user's own, or else the oldest.
func (v View) Saids() []Record {
	saids := slices.DeleteFunc(slices.Clone(v.Records), func(r Record) bool { return r.Type != Said || r.Value == nil })
	slices.SortFunc(saids, func(a, b Record) int {
		return cmp.Or(
			falseFirst(a.Again, b.Again),
			falseFirst(a.Value.Source != memory.ByUser, b.Value.Source != memory.ByUser),
			a.Value.CreatedAt.Compare(b.Value.CreatedAt),
			strings.Compare(a.Of, b.Of),
			Compare(b, a),
		)
	})
	return saids
}

func falseFirst(a, b bool) int {
	switch {
	case a == b:
		return 0
	case b:
		return -1
	}
	return 1
}

// heads lists the sets of a field that nothing replaces. The last is in force: the user's comes after learning's.
func (v View) heads(f Field) []Record {
	var sets []Record
	var replaced []string
	for _, r := range v.Records {
		if r.Field == f {
			sets = append(sets, r)
			replaced = append(replaced, r.Replaces...)
		}
	}
	if len(replaced) > 0 {
		sets = slices.DeleteFunc(sets, func(r Record) bool { return slices.Contains(replaced, r.Version()) })
	}
	slices.SortFunc(sets, func(a, b Record) int {
		return cmp.Or(falseFirst(a.ByUser, b.ByUser), compareCopies(a, b), Compare(a, b))
	})
	return sets
}

// compareCopies orders two sets that came without their history, as in formats 1 and 2. Their dates are all there is to go by.
func compareCopies(a, b Record) int {
	if a.Rank > 0 || b.Rank > 0 || a.Life != b.Life {
		return 0
	}
	return a.Value.UpdatedAt.Compare(b.Value.UpdatedAt)
}

func (v *View) applySets() {
	for _, f := range fields {
		if f == Dismissed {
			v.undismissed = v.Memory
		}
		heads := v.heads(f)
		if len(heads) > 0 {
			f.copy(&v.Memory, *heads[len(heads)-1].Value)
		}
	}
	for _, head := range v.heads(Text) {
		text := head.Value.Text
		if head.ByUser && text != v.Text && !slices.Contains(v.Rivals, text) {
			v.Rivals = append(v.Rivals, text)
		}
	}
}

func (v *View) countOccasions(saids []Record) {
	for _, r := range v.Records {
		if r.Value != nil {
			v.LastSeen = memory.Later(v.LastSeen, r.Value.LastSeen)
			v.UpdatedAt = memory.Later(v.UpdatedAt, r.Value.UpdatedAt)
		}
	}
	v.Sightings = nil
	for _, r := range saids {
		v.Sightings = append(v.Sightings, r.Sighting())
		if r.Value.CreatedAt.Before(v.CreatedAt) {
			v.CreatedAt = r.Value.CreatedAt
		}
		latestProof := r.Value.Verified && r.Value.LastSeen.Equal(v.LastSeen) && v.LastSeen.After(v.base.Value.LastSeen)
		if latestProof {
			v.Evidence = r.Value.Evidence
		}
	}
	v.Sightings = memory.UniteSightings(v.Sightings)
	v.Count, v.Sessions = memory.CountSightings(v.Sightings)
}

// Names lists every name that its records have.
func (v View) Names() []string {
	var names []string
	for _, r := range v.Records {
		names = append(names, r.Of, r.Key)
	}
	slices.Sort(names)
	return slices.DeleteFunc(slices.Compact(names), func(name string) bool { return name == "" })
}

// Wordings lists the memory in each wording that it has had, the present one first.
func (v View) Wordings() []memory.Memory {
	if !v.Exists() {
		return nil
	}
	all := []memory.Memory{v.Memory}
	records := slices.SortedFunc(slices.Values(v.Records), func(a, b Record) int {
		return cmp.Or(falseFirst(a.Type == Said, b.Type == Said), Compare(b, a))
	})
	for _, r := range records {
		worded := r.Whole() || r.Field == Text
		if !worded || slices.ContainsFunc(all, func(m memory.Memory) bool { return m.Text == r.Value.Text }) {
			continue
		}
		m := v.Memory
		Text.copy(&m, *r.Value)
		if r.Type == Said {
			Origin.copy(&m, *r.Value)
		}
		all = append(all, m)
	}
	return all
}

// Undismissed is the memory with the status that it has when it is not dismissed.
func (v View) Undismissed() memory.Memory {
	Status.copy(&v.Memory, v.undismissed)
	return v.Memory
}

// Life is the highest of its records', and so that of a forget which erases them all.
func (v View) Life() (life int) {
	for _, r := range v.Records {
		life = max(life, r.Life)
	}
	return life
}

// Tellings adds to the Wordings the memory with each other quote that it has rested on.
func (v View) Tellings() []memory.Memory {
	all := v.Wordings()
	if v.Kind == memory.Command || len(all) == 0 { // its quotes are a program's output
		return all
	}
	for _, r := range v.Records {
		if r.Value == nil || r.Value.Evidence.Quote == "" {
			continue
		}
		if !slices.ContainsFunc(all, func(m memory.Memory) bool { return m.Evidence == r.Value.Evidence }) {
			m := v.Memory
			Origin.copy(&m, *r.Value)
			all = append(all, m)
		}
	}
	return all
}
