package repeated

import (
	"path"
	"slices"
	"strings"

	"carryover/src/internal/instruction"
	"carryover/src/internal/memory"
	"carryover/src/internal/store"
	"carryover/src/internal/words"
)

// nouns knows the project's own words. The user repeats those because of what
// they work on, not because of how they want it done.
type nouns struct {
	st *store.Store
	// named are the terms in the project's name and in the paths of the files that sessions changed.
	named    map[string]bool
	memories int64
}

func readNouns(st *store.Store, project string) (*nouns, error) {
	const sessions = 200
	n := &nouns{st: st, named: map[string]bool{}}
	summaries, err := st.List(store.Filter{Kinds: []memory.Kind{memory.Summary}}, sessions, 0)
	if err != nil {
		return nil, err
	}
	names := []string{project}
	for _, summary := range summaries {
		for _, file := range summary.Files {
			// The files at the top are mostly tools' settings, and tools are what preferences name.
			if strings.Contains(file, "/") && file[0] != '.' {
				names = append(names, strings.TrimSuffix(file, path.Ext(file)))
			}
		}
	}
	for _, name := range names {
		for _, term := range words.Terms(name) {
			n.named[term] = true
		}
	}
	n.memories, err = st.Span()
	return n, err
}

// has reports whether a qualifier is only one of the project's words.
func (n *nouns) has(q instruction.Qualifier, requests []request) (bool, error) {
	// Beyond these, a word is what the project is about.
	const leastOtherMemories, leastShare = 15, 0.15
	if q.Against || q.Term == instruction.First || slices.ContainsFunc(requests, func(r request) bool { return r.Lasting }) {
		return false, nil
	}
	terms := strings.Fields(q.Term)
	if q.Whole() && q.Action != "" {
		return false, nil
	}
	if slices.ContainsFunc(terms, func(term string) bool { return n.named[term] }) {
		return true, nil
	}
	if q.Action == "" && !slices.ContainsFunc(requests, n.isGeneral) {
		return true, nil
	}
	indexed := words.Terms(q.Term)
	if q.Whole() || len(indexed) == 0 || q.Action == "" && countSessions(requests) < preferenceSessions {
		return false, nil
	}
	enough := max(leastOtherMemories, int(leastShare*float64(n.memories))) + 2*len(requests)
	holding, err := n.st.Holding(enough, indexed...)
	return len(holding) == enough, err
}

// isGeneral reports whether a request asks for nothing that the project has a word for, as "use the invoice total" does.
func (n *nouns) isGeneral(r request) bool {
	return !slices.ContainsFunc(r.Qualifiers, func(q instruction.Qualifier) bool { return n.named[q.Term] })
}
