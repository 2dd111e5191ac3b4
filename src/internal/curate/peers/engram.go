package peers

import (
	"bytes"
	"cmp"
	"fmt"
	"strings"

	"github.com/goccy/go-json"

	"carryover/src/internal/memory"
	"carryover/src/internal/project/textfile"
	"carryover/src/internal/store/foreign"
)

const maxExportBytes = 512 << 20

// isEngramExport looks at the first key only, which in an export of ours or a
// transcript is never one of these.
func isEngramExport(start []byte) bool {
	rest, isObject := bytes.CutPrefix(bytes.TrimSpace(start), []byte("{"))
	key, _, _ := bytes.Cut(rest, []byte(":"))
	switch string(bytes.TrimSpace(key)) {
	case `"exported_at"`, `"sessions"`, `"observations"`, `"prompts"`:
		return isObject
	case `"version"`:
		return isObject && (bytes.Contains(rest, []byte(`"exported_at"`)) || bytes.Contains(rest, []byte(`"sessions"`)))
	}
	return false
}

func readEngramExport(path string) (*Source, error) {
	text, err := textfile.Read(path, maxExportBytes)
	if err != nil {
		return nil, fmt.Errorf("%w; import engram.db instead", err)
	}
	var all struct{ Sessions, Observations, Prompts []map[string]json.RawMessage }
	if err := json.Unmarshal([]byte(text), &all); err != nil {
		return nil, fmt.Errorf("%s is not a sound engram export (%w); write it again with `engram export`", path, err)
	}
	return fromEngram(rowsOf(all.Sessions), rowsOf(all.Observations), rowsOf(all.Prompts)), nil
}

// rowsOf gives an export's objects as its database would.
func rowsOf(objects []map[string]json.RawMessage) (rows []foreign.Row) {
	for _, object := range objects {
		row := foreign.Row{}
		for column, raw := range object {
			var text string
			if json.Unmarshal(raw, &text) != nil {
				text = string(raw) // a number
			}
			row[column] = text
		}
		rows = append(rows, row)
	}
	return rows
}

func fromEngram(sessions, observations, prompts []foreign.Row) *Source {
	src := newSource("engram")
	byID := map[string]foreign.Row{}
	for _, s := range sessions {
		byID[s["id"]] = s
		if s["summary"] != "" {
			m := memory.Memory{Kind: memory.Summary, Text: s["summary"], CreatedAt: parseDate(s["started_at"]), SessionID: s["id"]}
			src.add(Item{m, Project{s["project"], s["directory"]}}, memory.MaxText, "session", s["id"])
		}
	}
	record := func(r foreign.Row) Item {
		session := byID[r["session_id"]]
		home := Project{Name: cmp.Or(r["project"], session["project"])}
		if session["project"] == "" || strings.EqualFold(home.Name, session["project"]) {
			home.Dir = session["directory"]
		}
		return Item{memory.Memory{
			Kind: engramKind(r["type"]), Text: lines(r["title"], r["content"]), SessionID: r["session_id"],
			CreatedAt: parseDate(r["created_at"]), LastSeen: parseDate(r["updated_at"]), Global: isPersonal(r["scope"]),
		}, home}
	}
	for _, o := range observations {
		if o["deleted_at"] != "" {
			src.Skipped["deleted"]++
			continue
		}
		item := record(o)
		src.add(item, memory.MaxText, "observation", o["id"], item.CreatedAt.String())
	}
	for _, p := range prompts {
		item := record(p)
		src.addPrompt(item, "prompt", p["id"], item.CreatedAt.String())
	}
	return src
}

// isPersonal reports whether a scope reaches past one project.
func isPersonal(scope string) bool {
	scope = strings.ToLower(strings.TrimSpace(scope))
	return scope == "personal" || scope == "global"
}

func engramKind(observed string) memory.Kind {
	switch strings.ToLower(strings.TrimSpace(observed)) {
	case "decision", "architecture":
		return memory.Decision
	case "bugfix", "bug":
		return memory.Fix
	case "session_summary":
		return memory.Summary
	case "tool_use", "file_change", "file_read", "command", "search":
		return memory.Episode
	}
	return memory.Fact
}
