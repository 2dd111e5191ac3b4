package ops

import (
	"cmp"
	"fmt"
	"strings"

	"carryover/src/internal/graph"
	"carryover/src/internal/recall"
	"carryover/src/internal/vault"
	"carryover/src/internal/worker"
)

// vaultSections are the pack's part on the vault, and on the project's own
// graph. A hook also starts a refresh of the graph if one is due.
func (w *Workspace) vaultSections(m recall.Moment) []recall.Section {
	conventions := recall.Section{Title: "Conventions, from the vault", Share: 0.2, First: true}
	places := recall.Section{Title: "Vault", Share: 0.2, First: true}
	add := func(s *recall.Section, key, text string) {
		if !m.Window.Held[key] {
			s.Lines = append(s.Lines, recall.Line{Key: key, Text: "- " + text})
		}
	}
	if v, err := w.Vault(); err == nil {
		briefing := graph.Brief(v, m.Now)
		if briefing.RefreshDue && w.pace == Hurried {
			if err := w.Later(w.graphJob()); err != nil {
				w.Log.Warn("the graph's refresh could not be started", "error", err)
			}
		}
		for _, note := range briefing.Conventions {
			add(&conventions, graph.NoteID(note.Path), recall.Quote(cmp.Or(note.Summary, note.Label), 240)+" ("+recall.Quote(note.Path, 160)+")")
		}
		if w.Settings.Vault.Journal {
			today := vault.JournalPath(m.Now)
			add(&places, today, "Today's journal: "+recall.Quote(v.Abs(today), 1000))
		}
		if len(briefing.Gods) > 0 {
			add(&places, "god nodes", "God nodes, the best-connected notes: "+nodeList(briefing.Gods))
		}
		if len(briefing.Tags) > 0 {
			add(&places, "tags", "Main tags: "+nodeList(briefing.Tags[:min(len(briefing.Tags), 5)]))
		}
	}
	own := recall.Section{Title: "This project's code graph", Share: 0.1, First: true}
	if file, found := graph.ProjectFile(w.Project.Root); found && w.Project.Root != "" {
		add(&own, "project graph", recall.Quote(file, 1000)+" answers `carryover graph query QUESTION --graph FILE`")
	}
	return []recall.Section{conventions, places, own}
}

func nodeList(nodes []graph.Node) string {
	names := make([]string, len(nodes))
	for i, n := range nodes {
		names[i] = fmt.Sprintf("%s (%d)", recall.Quote(n.Label, 36), n.Degree)
	}
	return strings.Join(names, ", ")
}

// graphJob is one job for a vault, whichever project asks.
func (w *Workspace) graphJob() worker.Job {
	job := w.Job(JobGraph)
	job.Key = w.Settings.Vault.Path
	return job
}
