package graph_test

import (
	"errors"
	"os"
	"path/filepath"
	"testing"
	"testing/fstest"

	"carryover/src/internal/store/notes"
	"carryover/src/internal/store/sqlite"
	"carryover/src/internal/vault/graph"
	"carryover/src/internal/vault/vaulttest"
)

func TestTemplatesAreLinkedToButNotSearchedOrLinted(t *testing.T) {
	const template = "---\ntags: [convention/x]\n---\nMeeting agenda for [[{{title}}]]"
	const core, templater = ".obsidian/templates.json", ".obsidian/plugins/templater-obsidian/data.json"
	for name, files := range map[string]map[string]string{
		"core":      {core: `{"folder": "Meta/Forms/"}`, "meta/forms/sub/Form.md": template},
		"Templater": {templater: "\ufeff" + `{"templates_folder": "/Forms"}`, "Forms/Form.md": template},
		"both":      {core: `{"folder": "A"}`, templater: `{"templates_folder": "B"}`, "A/Form.md": template, "B/Other.md": template},
		"unnamed":   {core: `{"folder": "/"}`, "Templates/Form.md": template},
	} {
		t.Run(name, func(t *testing.T) {
			files["Templates explained.md"] = note("An agenda.", "scope/global, type/guide", "Start from [[Form]].")
			v := vaulttest.New(t, files)
			same(t, labels(graph.Brief(v, now).Conventions))
			x := built(t, v)
			same(t, titles(must(x.Search("agenda", 0))), "Templates explained")
			holds(t, must(x.Lint()).Text(10), "Nothing to tidy.")
		})
	}
}

func TestAFolderCalledTemplatesHoldsNotesIfTheSettingsNameAnother(t *testing.T) {
	v := vaulttest.New(t, map[string]string{".obsidian/templates.json": `{"folder": "Forms"}`, "Templates/Jinja.md": "Escape by default."})
	same(t, titles(must(built(t, v).Search("escape", 0))), "Jinja")
}

func TestAGraphBuiltUnderOlderRulesIsNotReadButBuiltAnew(t *testing.T) {
	v := vaulttest.New(t, map[string]string{"A.md": "%% zebra %% Giraffe."})
	build(t, v)
	// The first release kept comments, and recorded no rules.
	store := must(notes.Open(filepath.Join(v.DataDir, "graph.db"), sqlite.Options{}))
	old := notes.Entry{File: must(store.File(graph.NoteID("A.md"))), ID: graph.NoteID("A.md"), Terms: notes.Terms{" zebra "}}
	err := store.Write(func() error { return store.Put(old) })
	if err != nil || store.Close() != nil || os.Remove(filepath.Join(v.DataDir, "exclude.txt")) != nil {
		t.Fatal("the old graph could not be made", err)
	}

	if graph.Built(v) || !graph.Brief(v, now).RefreshDue || !must(graph.Update(v, "A.md", sqlite.Options{})).Deferred {
		t.Error("the old graph counts as current")
	}
	x := built(t, v)
	same(t, titles(must(x.Search("zebra", 0))))
	same(t, titles(must(x.Search("giraffe", 0))), "A")
}

func TestAnIndexOfTheLastReleaseIsBuiltAnewAndKeepsWhatAModelFound(t *testing.T) {
	v := vaulttest.New(t, map[string]string{"A.md": "We use Redis."})
	released := fstest.MapFS{}
	for _, name := range []string{"001_graph.sql", "002_vectors.sql"} {
		released[name] = &fstest.MapFile{Data: must(os.ReadFile("../../store/notes/migrations/" + name))}
	}
	db := must(sqlite.Open(filepath.Join(v.DataDir, "graph.db"), sqlite.Options{Create: true, Migrations: released}))
	must(0, errors.Join(
		db.Run("INSERT INTO inferences VALUES (?, ?)", v.Read("A.md").Hash, `{"concepts": ["Redis"]}`),
		db.Close(),
		os.WriteFile(filepath.Join(v.DataDir, "exclude.txt"), []byte("# rules 2\n"), 0o600),
	))
	same(t, inferredEdges(built(t, v)), "A mentions Redis")
}
