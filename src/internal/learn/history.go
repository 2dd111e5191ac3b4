package learn

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"carryover/src/internal/config"
	"carryover/src/internal/queue"
	"carryover/src/internal/workspace"
)

// HistoryDir is where Claude Code keeps its transcripts.
func HistoryDir(env config.Env) string { return filepath.Join(env.ClaudeDir(), "projects") }

// historyAsked is set once a project's earlier sessions have been looked for.
const historyAsked = "history"

// History lists the client's transcripts that may be this project's. The
// client names a folder after the path, with a dash for all but letters and digits.
func History(w *workspace.Workspace) (paths []string) {
	var prefixes []string
	for _, dir := range w.Project.Place().Dirs {
		slug := strings.Map(func(r rune) rune {
			if 'a' <= r|0x20 && r|0x20 <= 'z' || '0' <= r && r <= '9' {
				return r
			}
			return '-'
		}, dir)
		prefixes = append(prefixes, slug[:min(len(slug), 200)])
	}
	entries, _ := os.ReadDir(HistoryDir(w.Env))
	for _, e := range entries {
		if slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(e.Name(), prefix) }) {
			found, _ := JSONLFiles(filepath.Join(HistoryDir(w.Env), e.Name()))
			paths = append(paths, found...)
		}
	}
	return paths
}

// Own keeps the planned transcripts that are this project's.
func Own(w *workspace.Workspace, plan []Transcript) []Transcript {
	return slices.DeleteFunc(plan, func(t Transcript) bool { return t.Dir == "" || t.Project.ID != w.Project.ID })
}

// AskForHistory has the worker learn the project's earlier sessions, the first
// time that it is called for a project. It reports whether there are any.
func AskForHistory(w *workspace.Workspace, current string) (bool, error) {
	st, err := w.Writable()
	if err != nil || !w.Settings.AutoImportHistory {
		return false, err
	}
	if asked, err := st.Fact(historyAsked); err != nil || asked != "" {
		return false, err
	}
	earlier := slices.ContainsFunc(History(w), func(path string) bool { return path != current })
	if earlier {
		if err := w.Later(w.Job(queue.JobHistory)); err != nil {
			return false, err
		}
	}
	return earlier, st.SetFact(historyAsked, "1")
}
