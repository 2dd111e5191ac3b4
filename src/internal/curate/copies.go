package curate

import (
	"slices"
	"strings"

	"github.com/goccy/go-json"

	"carryover/src/internal/agent"
	"carryover/src/internal/agent/known"
	"carryover/src/internal/memory"
	"carryover/src/internal/project/workspace"
	"carryover/src/internal/store"
	"carryover/src/internal/vault/notes"
)

// nameCopies names the user's own files that may still hold what was forgotten.
func nameCopies(w *workspace.Workspace, rows []store.Row, sessions ...string) {
	ids := map[string]bool{}
	for _, row := range rows {
		ids[row.ID] = true
		sessions = append(sessions, row.SessionID)
		if twin := personalTwin(w, row.Memory); twin != "" {
			w.Warnf("a personal memory says the same, so your agent is still told; `carryover forget %s` erases that too", twin)
		}
	}
	nameInstructions(w, instructionsWith(w, rows))
	nameFiles(w, sharedFiles(w, func(id string) bool { return ids[id] }), sessions)
}

func nameFiles(w *workspace.Workspace, shared, sessions []string) {
	for _, file := range shared {
		w.Warnf("%s is still in the repository, for your teammates; delete it there too if it is wrong", file)
	}
	vault, err := notes.FindVault(w)
	if err != nil {
		return // without a vault there is no journal
	}
	for _, file := range vault.Accounts(sessions) {
		w.Warnf("%s still tells of a session that this came from; the journal is never rewritten, so edit it yourself", file)
	}
}

func nameInstructions(w *workspace.Workspace, files []string) {
	for _, file := range files {
		w.Warnf("%s still says it, so your agent is still told; take it out there too", file)
	}
}

// nameOldWording names the files that still have a rule as it was before the user changed it.
func nameOldWording(w *workspace.Workspace, old store.Row) {
	for _, file := range instructionsWith(w, []store.Row{old}) {
		w.Warnf("%s still has the old rule, so your agent is told both; change it there too", file)
	}
}

// promotedFact lists, as JSON, the files to which something was promoted.
const promotedFact = "promoted to"

// promotedTo lists those files. Trouble with the list costs only a hint.
func promotedTo(st *store.Store) (files []string) {
	list, _ := st.Fact(promotedFact)
	_ = json.Unmarshal([]byte(list), &files)
	return files
}

func notePromoted(st *store.Store, file string) error {
	files := promotedTo(st)
	if slices.Contains(files, file) {
		return nil
	}
	list, _ := json.Marshal(append(files, file)) // strings always encode
	return st.SetFact(promotedFact, string(list))
}

// instructionsWith lists the files that hold the text of any of the entries, among those that a client reads or that were promoted to.
func instructionsWith(w *workspace.Workspace, rows []store.Row) []string {
	var files []string
	for _, client := range known.Hooked() {
		files = append(files, client.InstructionFiles(w.Env, w.Project.Root, w.Project.Main)...)
	}
	stores, _ := w.Stores() // what is forgotten was found in them
	for _, st := range stores {
		files = append(files, promotedTo(st.Store)...)
	}
	slices.Sort(files)
	return slices.DeleteFunc(slices.Compact(files), func(file string) bool {
		text := memory.OneLine(string(agent.ReadSettings(file)))
		return !slices.ContainsFunc(rows, func(r store.Row) bool {
			return !r.Kind.History() && r.Kind != memory.Command && strings.Contains(text, memory.OneLine(r.Text))
		})
	})
}
