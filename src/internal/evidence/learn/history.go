package learn

import (
	"slices"

	"carryover/src/internal/agent"
	"carryover/src/internal/agent/known"
	"carryover/src/internal/project/config"
	"carryover/src/internal/project/workspace"
	"carryover/src/internal/worker/queue"
)

// historyAsked is set once a project's earlier sessions have been looked for, to start its playbook from.
const historyAsked = "history for the playbook"

// History lists the clients' transcripts that may be this project's.
func History(w *workspace.Workspace) (paths []string) {
	for _, adapter := range known.All() {
		paths = append(paths, adapter.History(w.Env, w.Project.Place().Dirs)...)
	}
	return paths
}

// WholeHistory lists the transcripts of every client that has run on this machine.
func WholeHistory(env config.Env) (paths []string) {
	for _, adapter := range known.All() {
		paths = append(paths, adapter.History(env, nil)...)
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
	asked, err := st.Fact(historyAsked)
	if err != nil || asked != "" {
		return false, err
	}
	earlier := slices.ContainsFunc(known.All(), func(adapter agent.Adapter) bool {
		return slices.ContainsFunc(adapter.History(w.Env, w.Project.Place().Dirs), func(path string) bool { return path != current })
	})
	imported, err := st.Undigested()
	if err != nil {
		return false, err
	}
	if earlier || len(imported) > 0 {
		if err := w.Later(w.Job(queue.JobHistory)); err != nil {
			return false, err
		}
	}
	return earlier, st.SetFact(historyAsked, "1")
}
