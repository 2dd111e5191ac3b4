package ops

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"carryover/src/internal/config"
)

// HistoryDir is where Claude Code keeps its transcripts.
func HistoryDir(env config.Env) string { return filepath.Join(env.ClaudeDir(), "projects") }

// historyAsked is set once a project's earlier sessions have been looked for.
const historyAsked = "history"

// History lists the client's transcripts that may be this project's. The
// client names a folder after the path, with a dash for all but letters and digits.
func (w *Workspace) History() (paths []string) {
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
func (w *Workspace) Own(plan []Transcript) []Transcript {
	return slices.DeleteFunc(plan, func(t Transcript) bool { return t.Dir == "" || t.Project.ID != w.Project.ID })
}

// AskForHistory has the worker learn the project's earlier sessions, the first
// time that it is called for a project. It reports whether there are any.
func (w *Workspace) AskForHistory(current string) (bool, error) {
	st, err := w.Writable()
	if err != nil || !w.Settings.AutoImportHistory {
		return false, err
	}
	if asked, err := st.Fact(historyAsked); err != nil || asked != "" {
		return false, err
	}
	earlier := slices.ContainsFunc(w.History(), func(path string) bool { return path != current })
	if earlier {
		if err := w.Later(w.Job(JobHistory)); err != nil {
			return false, err
		}
	}
	return earlier, st.SetFact(historyAsked, "1")
}

func (w *Workspace) learnHistory() error {
	plan, unreadable := w.Plan(w.History(), false)
	if unreadable != nil {
		w.warn("some earlier sessions could not be read: %v", unreadable)
	}
	var total Learned
	if err := w.studyAll(w.Own(plan), false, &total, nil); err != nil {
		return err
	}
	w.Log.Info("learned earlier sessions", "project", w.Project.ID, "transcripts", total.Transcripts, "added", total.Added)
	return errors.Join(w.Later(w.Job(JobUpkeep)), w.EmbedLater())
}
