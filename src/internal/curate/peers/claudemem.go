package peers

import (
	"cmp"
	"slices"
	"strings"

	"github.com/goccy/go-json"

	"carryover/src/internal/memory"
	"carryover/src/internal/store/foreign"
)

// isClaudeMem reports whether claude-mem, version 3 or later, wrote the tables.
func isClaudeMem(db tables) bool {
	return db["observations"].Has("created_at_epoch") || db["memories"].Has("created_at_epoch") && db["overviews"].Has("content")
}

// fromClaudeMem also reads memories and overviews, which are version 3's. Later versions leave them in place.
func fromClaudeMem(db tables) *Source {
	src := newSource("claude-mem")
	usersSession := func(r foreign.Row) string { return r.First("content_session_id", "claude_session_id") }
	observer := func(r foreign.Row) string { return r.First("memory_session_id", "sdk_session_id") }
	sessions := map[string]foreign.Row{}
	for _, s := range db["sdk_sessions"].Rows {
		sessions[usersSession(s)], sessions[observer(s)] = s, s
	}
	delete(sessions, "")
	record := func(table string, r foreign.Row, kind memory.Kind, text string, files []string) (Item, []string) {
		id := cmp.Or(observer(r), usersSession(r), r["session_id"])
		created := r.First("created_at", "created_at_epoch")
		// A worktree's project is written as repository/worktree.
		name, _, _ := strings.Cut(cmp.Or(r.First("merged_into_project", "project"), sessions[id]["project"]), "/")
		m := memory.Memory{Kind: kind, Text: text, CreatedAt: parseDate(created), Files: files}
		m.SessionID = cmp.Or(usersSession(sessions[id]), id)
		return Item{m, Project{name, folderNamed(name, files)}}, []string{table, r["id"], created}
	}

	for _, table := range []string{"memories", "observations"} {
		for _, o := range db[table].Rows {
			if o["type"] == "sensitive" {
				src.Skipped["marked sensitive"]++
				continue
			}
			parts := []string{o["title"], o["subtitle"], o.First("narrative", "text")}
			for _, fact := range list(o["facts"]) {
				parts = append(parts, labelled("- ", fact))
			}
			files := list(o.First("files_modified", "files_touched"))
			if len(files) == 0 {
				files = list(o["files_read"])
			}
			item, origin := record(table, o, claudeMemKind(o["type"]), lines(parts...), files)
			src.add(item, memory.MaxText, origin...)
		}
	}
	for _, table := range []string{"overviews", "session_summaries"} {
		for _, s := range db[table].Rows {
			text := lines(s.First("request", "content"), labelled("Done: ", s["completed"]), labelled("Learned: ", s["learned"]),
				labelled("Next: ", s["next_steps"]), labelled("Looked at: ", s["investigated"]), labelled("Notes: ", s["notes"]))
			item, origin := record(table, s, memory.Summary, text, list(s["files_edited"]))
			src.add(item, memory.MaxText, origin...)
		}
	}
	for _, p := range db["user_prompts"].Rows {
		item, origin := record("user_prompts", p, memory.Episode, p["prompt_text"], nil)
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
