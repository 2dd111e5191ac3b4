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
	var all foreign.Engram
	if err := json.Unmarshal([]byte(text), &all); err != nil {
		return nil, fmt.Errorf("%s is not a sound engram export (%w); write it again with `engram export`", path, err)
	}
	return fromEngram(all), nil
}

func fromEngram(all foreign.Engram) *Source {
	src := newSource("engram")
	sessions := map[string]foreign.EngramSession{}
	for _, s := range all.Sessions {
		sessions[s.ID] = s
		if s.Summary != "" {
			m := memory.Memory{Kind: memory.Summary, Text: s.Summary, CreatedAt: parseDate(s.StartedAt), SessionID: s.ID}
			src.add(Item{m, Project{s.Project, s.Directory}}, memory.MaxText, "session", s.ID)
		}
	}
	record := func(e foreign.EngramEntry) Item {
		session := sessions[e.Session]
		home := Project{Name: cmp.Or(e.Project, session.Project)}
		if session.Project == "" || strings.EqualFold(home.Name, session.Project) {
			home.Dir = session.Directory
		}
		return Item{memory.Memory{
			Kind: engramKind(e.Type), Text: lines(e.Title, e.Content), SessionID: e.Session,
			CreatedAt: parseDate(e.CreatedAt), LastSeen: parseDate(e.UpdatedAt), Global: isPersonal(e.Scope),
		}, home}
	}
	for _, o := range all.Observations {
		if o.DeletedAt != "" {
			src.Skipped["deleted"]++
			continue
		}
		item := record(o)
		src.add(item, memory.MaxText, "observation", string(o.ID), item.CreatedAt.String())
	}
	for _, p := range all.Prompts {
		item := record(p)
		src.addPrompt(item, "prompt", string(p.ID), item.CreatedAt.String())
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
