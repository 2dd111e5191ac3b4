package peers

import (
	"cmp"
	"slices"
	"strings"

	"github.com/goccy/go-json"

	"carryover/src/internal/memory"
	"carryover/src/internal/store/foreign"
)

func fromClaudeMem(all foreign.ClaudeMem) *Source {
	src := newSource("claude-mem")
	sessions := map[string]foreign.ClaudeMemSession{}
	for _, s := range all.Sessions {
		sessions[s.ID], sessions[s.Observer] = s, s
	}
	delete(sessions, "")
	record := func(row foreign.ClaudeMemRow, kind memory.Kind, text string, files []string) (Item, []string) {
		session := sessions[row.Session]
		// A worktree's project is written as repository/worktree.
		name, _, _ := strings.Cut(cmp.Or(row.Project, session.Project), "/")
		m := memory.Memory{Kind: kind, Text: text, CreatedAt: parseDate(row.CreatedAt), Files: files}
		m.SessionID = cmp.Or(session.ID, row.Session)
		return Item{m, Project{name, folderNamed(name, files)}}, []string{row.Table, row.ID, row.CreatedAt}
	}
	for _, o := range all.Observations {
		if o.Type == "sensitive" {
			src.Skipped["marked sensitive"]++
			continue
		}
		parts := []string{o.Title, o.Subtitle, o.Narrative}
		for _, fact := range list(o.Facts) {
			parts = append(parts, labelled("- ", fact))
		}
		files := list(o.FilesModified)
		if len(files) == 0 {
			files = list(o.FilesRead)
		}
		item, origin := record(o.ClaudeMemRow, claudeMemKind(o.Type), lines(parts...), files)
		src.add(item, memory.MaxText, origin...)
	}
	for _, s := range all.Summaries {
		text := lines(s.Request, labelled("Done: ", s.Completed), labelled("Learned: ", s.Learned),
			labelled("Next: ", s.NextSteps), labelled("Looked at: ", s.Investigated), labelled("Notes: ", s.Notes))
		item, origin := record(s.ClaudeMemRow, memory.Summary, text, list(s.FilesEdited))
		src.add(item, memory.MaxText, origin...)
	}
	for _, p := range all.Prompts {
		item, origin := record(p.ClaudeMemRow, memory.Episode, p.Text, nil)
		src.addPrompt(item, origin...)
	}
	return src
}

func claudeMemKind(observed string) memory.Kind {
	switch observed {
	case "decision":
		return memory.Decision
	case "bugfix":
		return memory.Fix
	case "feature", "refactor", "change":
		return memory.Episode
	}
	return memory.Fact
}

func labelled(label, text string) string {
	if strings.TrimSpace(text) == "" {
		return ""
	}
	return label + text
}

// list reads a column that holds a JSON array or, in old rows, one bare value.
func list(column string) []string {
	var values []string
	if json.Unmarshal([]byte(column), &values) != nil {
		values = []string{column}
	}
	return slices.DeleteFunc(values, func(v string) bool { return v == "" })
}

// folderNamed recovers a project's folder, of which claude-mem keeps only the
// name, from the absolute path of a file inside it.
func folderNamed(name string, files []string) string {
	for _, file := range files {
		slashed := strings.ReplaceAll(file, `\`, "/")
		absolute := strings.HasPrefix(slashed, "/") || strings.HasPrefix(slashed[1:], ":/")
		at := strings.Index(slashed, "/"+name+"/")
		if absolute && name != "" && at >= 0 {
			return file[:at+1+len(name)]
		}
	}
	return ""
}
