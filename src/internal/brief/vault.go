package brief

import (
	"cmp"
	"fmt"
	"strings"

	"carryover/src/internal/project/workspace"
	"carryover/src/internal/vault"
	"carryover/src/internal/vault/graph"
	"carryover/src/internal/vault/notes"
)

// vaultSections are the pack's part on the vault, and on the project's own
// graph. A hook also starts a refresh of the graph if one is due.
func (r *request) vaultSections() []Section {
	w := r.w
	conventions := Section{Title: "Conventions, from the vault", Share: 0.2, First: true}
	places := Section{Title: "Vault", Share: 0.2, First: true}
	add := func(s *Section, key, text string) {
		if !r.window.Held[key] {
			s.Lines = append(s.Lines, Line{Key: key, Text: "- " + text})
		}
	}
	v, err := notes.FindVault(w)
	if err == nil {
		briefing := graph.Brief(v, r.Now)
		if briefing.RefreshDue && w.Pace == workspace.InHook {
			if err := w.Later(notes.GraphJob(w)); err != nil {
				w.Log.Warn("the graph's refresh could not be started", "error", err)
			}
		}
		for _, note := range briefing.Conventions {
			summary := Quote(cmp.Or(note.Summary, note.Label), 240)
			add(&conventions, graph.NoteID(note.Path), summary+" ("+Quote(note.Path, 160)+")")
		}
		if w.Settings.Vault.Journal {
			today := vault.JournalPath(r.Now)
			add(&places, today, "Today's journal: "+Quote(v.Abs(today), 1000))
		}
		// The skills' own descriptions are short, since those who have no vault pay for them too.
		add(&places, "vault skills", "Use the skill memory-query before choosing a tool or convention, "+
			"and memory-write for what other projects will need")
		if len(briefing.Gods) > 0 {
			add(&places, "god nodes", "God nodes, the best-connected notes: "+nodeList(briefing.Gods))
		}
		if len(briefing.Tags) > 0 {
			add(&places, "tags", "Main tags: "+nodeList(briefing.Tags[:min(len(briefing.Tags), 5)]))
		}
	}
	own := Section{Title: "This project's code graph", Share: 0.1, First: true}
	file, found := graph.ProjectFile(w.Project.Root)
	if found && w.Project.Root != "" {
		add(&own, "project graph", Quote(file, 1000)+" answers `carryover graph query QUESTION --graph FILE`")
	}
	return []Section{conventions, places, own}
}

func nodeList(nodes []graph.Node) string {
	names := make([]string, len(nodes))
	for i, n := range nodes {
		names[i] = fmt.Sprintf("%s (%d)", Quote(n.Label, 36), n.Degree)
	}
	return strings.Join(names, ", ")
}
