package graph

import (
	"fmt"
	"slices"
	"strings"

	"carryover/src/internal/memory"
	"carryover/src/internal/search/words"
	"carryover/src/internal/store/notes"
	"carryover/src/internal/vault"
)

const (
	// oversized is the length, in words, from which a note likely has several subjects.
	oversized = 1500
	// recurs is how many notes must link to a missing one for it to be worth writing.
	recurs = 3
)

// Lint is what would make a vault easier to use. Paths are inside the vault.
type Lint struct {
	// Duplicates are groups of notes that may be one.
	Duplicates []Duplicate `json:"duplicates"`
	// Recurring are the subjects that may deserve a note.
	Recurring []Recurring `json:"recurring"`
	Oversized []Oversized `json:"oversized"`
	Broken    []Broken    `json:"broken_links"`
	// Incomplete are the notes that lack a summary, a scope or a facet.
	Incomplete []Incomplete `json:"missing_frontmatter"`
	// Problems are for the caller to take from a build's report.
	Problems []vault.Problem `json:"problems"`
}

// Recurring is a missing note that several notes link to, or a memory that
// several projects hold.
type Recurring struct {
	Text     string   `json:"text"`
	Notes    []string `json:"notes,omitempty"`
	Projects []string `json:"projects,omitempty"`
}

// Oversized is a note that is worth splitting.
type Oversized struct {
	Path  string `json:"path"`
	Words int    `json:"words"`
}

// Broken is a link target that does not exist, and the notes that link to it.
type Broken struct {
	Target string   `json:"target"`
	Notes  []string `json:"notes"`
}

// Incomplete is a note and what its frontmatter lacks.
type Incomplete struct {
	Path  string   `json:"path"`
	Lacks []string `json:"lacks"`
}

// Lint examines the indexed notes. The journal is a record, so it is left out.
func (x *Index) Lint() (Lint, error) {
	l := Lint{[]Duplicate{}, []Recurring{}, []Oversized{}, []Broken{}, []Incomplete{}, []vault.Problem{}} // [] in JSON, not null
	err := x.WithGraph(func(g *Graph) error {
		entries, err := x.store.Entries()
		l.addNotes(slices.DeleteFunc(entries, func(e notes.Entry) bool { return e.Journal }))
		l.addLinks(g)
		return err
	})
	return l, err
}

func (l *Lint) addNotes(entries []notes.Entry) {
	slices.SortFunc(entries, func(a, b notes.Entry) int { return strings.Compare(a.Path, b.Path) })
	var all []fingerprint
	for _, e := range entries {
		all = append(all, newFingerprint(e))
		if e.Words > oversized {
			l.Oversized = append(l.Oversized, Oversized{e.Path, e.Words})
		}
		lacks := outlineOf(e).Lacks
		if len(lacks) > 0 {
			l.Incomplete = append(l.Incomplete, Incomplete{e.Path, lacks})
		}
	}
	l.Duplicates = duplicates(all)
	slices.SortStableFunc(l.Oversized, func(a, b Oversized) int { return b.Words - a.Words })
}

func (l *Lint) addLinks(g *Graph) {
	for _, target := range hubsFirst(g.where(func(n Node) bool { return n.Kind == Unresolved })) {
		broken := Broken{Target: target.Label}
		for _, n := range g.around(target) {
			if n.Kind == Note {
				broken.Notes = append(broken.Notes, n.Path)
			}
		}
		slices.Sort(broken.Notes)
		if len(broken.Notes) > 0 {
			l.Broken = append(l.Broken, broken)
		}
		if len(broken.Notes) >= recurs && !vault.IsAttachment(broken.Target) {
			l.Recurring = append(l.Recurring, Recurring{Text: "[[" + broken.Target + "]]", Notes: broken.Notes})
		}
	}
}

// Says reports whether a note's title and summary hold a statement already, so
// that a memory which recurs needs no other.
func (x *Index) Says(statement string) (bool, error) {
	hits, err := x.Recall(statement, 3)
	asked := words.Terms(statement)
	return slices.ContainsFunc(hits, func(h Hit) bool { return includes(words.Terms(h.Memory.Text), asked) }), err
}

// Text lists the findings, at most limit of each sort.
func (l Lint) Text(limit int) string {
	var b strings.Builder
	section(&b, limit, "Possible duplicates", l.Duplicates, func(d Duplicate) string { return d.Reason + ": " + words.Few(d.Notes) })
	section(&b, limit, "Recurring, with no note", l.Recurring, func(r Recurring) string {
		if len(r.Projects) > 0 {
			return fmt.Sprintf("%s (remembered in %s)", memory.Clip(r.Text, 200), words.Few(r.Projects))
		}
		return fmt.Sprintf("%s (linked from %s)", r.Text, words.Few(r.Notes))
	})
	section(&b, limit, "Oversized notes", l.Oversized, func(o Oversized) string { return fmt.Sprintf("%s: %d words", o.Path, o.Words) })
	section(&b, limit, "Broken links", l.Broken, func(k Broken) string { return fmt.Sprintf("[[%s]] in %s", k.Target, words.Few(k.Notes)) })
	section(&b, limit, "Missing frontmatter", l.Incomplete, func(i Incomplete) string {
		return i.Path + " lacks " + strings.Join(i.Lacks, ", ")
	})
	section(&b, limit, "Not fully read", l.Problems, func(p vault.Problem) string { return p.Path + ": " + p.Cause })
	if b.Len() == 0 {
		return "Nothing to tidy.\n"
	}
	return b.String()[1:]
}

func section[T any](b *strings.Builder, limit int, heading string, findings []T, line func(T) string) {
	if len(findings) > 0 {
		fmt.Fprintf(b, "\n%s (%d)\n", heading, len(findings))
	}
	for i, f := range findings {
		if i == limit {
			fmt.Fprintf(b, "- and %d more; --json lists them all\n", len(findings)-i)
			break
		}
		fmt.Fprintf(b, "- %s\n", memory.OneLine(line(f)))
	}
}
