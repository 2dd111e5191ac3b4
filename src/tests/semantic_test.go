//go:build unix

package tests

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"carryover/src/internal/model/modeltest"
	"carryover/src/internal/store"
)

// withEmbeddings is a machine whose mock model takes a car for an automobile.
func withEmbeddings(t *testing.T) (*machine, *modeltest.Server) {
	t.Parallel()
	server := modeltest.OpenAI(t)
	server.Embed(carVectors(512))
	return newMachine(t, "CARRYOVER_EMBEDDINGS_PROVIDER=openai", "CARRYOVER_EMBEDDINGS_URL="+server.URL, "CARRYOVER_EMBEDDINGS_MODEL=first"), server
}

func carVectors(dimensions int) func(modeltest.Call, string) []float32 {
	return func(_ modeltest.Call, text string) []float32 {
		return modeltest.WordVector(strings.ReplaceAll(text, "automobile", "car"), dimensions)
	}
}

func (m *machine) wantFound(query string, texts ...string) {
	m.t.Helper()
	if got := textsOf(m.search(strings.Fields(query)...)); strings.Join(got, "|") != strings.Join(texts, "|") {
		m.t.Errorf("%q found %q", query, got)
	}
}

func TestSearchFusesMeaningWithWords(t *testing.T) {
	m, server := withEmbeddings(t)
	m.remember("car insurance", "--kind", "todo")
	m.remember("automobile museum")
	m.remember("my car", "--global")
	m.remember("tabs over spaces")
	wantCalls(t, server, 0)
	m.settle()
	if found := textsOf(m.search("automobile")); len(found) != 3 || found[0] != "automobile museum" {
		t.Errorf("found %q", found)
	}
	m.wantFound("automobile --kind todo", "car insurance")
	wantText(t, "status", m.run("status"), "3 of 3 memories have a vector from openai/first")

	key := "ghp_" + strings.Repeat("aB3d", 9)
	m.search("automobile " + key)
	wantNone(t, "the endpoint's input", sentTo(server), key)

	before := len(server.Calls())
	m.hook("session-start", nil)
	m.hook("user-prompt-submit", fields{"prompt": "renew the car insurance policy"})
	m.awaitWorkers()
	wantCalls(t, server, before)

	server.Close()
	if o := m.try("", "search", "automobile"); o.code != 0 || !strings.Contains(o.stdout, "museum") || strings.Count(o.stderr, "\n") != 1 || !strings.Contains(o.stderr, "by words alone") {
		t.Errorf("with the endpoint down: %+v", o)
	}
}

func TestNonsenseFindsNothingWhateverTheModelsScale(t *testing.T) {
	m, server := withEmbeddings(t)
	// To this model, any two texts have a cosine of 0.8 or more, and all words that it does not know are alike.
	server.Embed(func(_ modeltest.Call, text string) []float32 {
		switch text {
		case "car insurance", "automobile":
			return []float32{2, 1, 0, 0}
		case "project notes", "how it works", "settings", "common problems":
			return []float32{2, 0, 1, 0}
		}
		return []float32{2, 0, 0, 1}
	})
	m.remember("car insurance")
	m.settle()
	m.wantFound("automobile", "car insurance")
	m.wantFound("xyzzy")
}

func TestStopHasNewTurnsEmbedded(t *testing.T) {
	m, _ := withEmbeddings(t)
	m.session("s1").prompt("Wash the car").reply("Washed.").stop()
	m.awaitWorkers()
	m.wantFound("automobile --kind episode", "Wash the car\n→ Washed.")
}

func TestAnotherModelEmbedsAnew(t *testing.T) {
	m, server := withEmbeddings(t)
	m.remember("car insurance")
	m.settle()
	second := m.with("CARRYOVER_EMBEDDINGS_MODEL=second")
	for _, dimensions := range []int{256, 128} { // under a new name, and then under the same
		server.Embed(carVectors(dimensions))
		wantText(t, "the warning", second.try("", "search", "automobile").stderr, "by words alone")
		m.awaitWorkers()
		second.wantFound("automobile", "car insurance")
	}
}

func TestOneRefusedTextHoldsUpNoOther(t *testing.T) {
	m, server := withEmbeddings(t)
	server.Answer(func(call modeltest.Call) (reply modeltest.Reply) {
		if strings.Contains(call.Body, "indigestible") {
			reply.Status = 400
		}
		return reply
	})
	for _, text := range []string{"car insurance", "indigestible words", "tabs over spaces"} {
		m.remember(text)
	}
	m.settle()
	m.wantFound("automobile", "car insurance")
}

func TestForgetRemovesTheVector(t *testing.T) {
	m, _ := withEmbeddings(t)
	id := m.remember("car insurance")
	m.settle()
	m.run("forget", id)
	databases, _ := filepath.Glob(m.data("projects", "*", "memory.db"))
	st, err := store.Open(databases[0], store.Options{})
	must(t, err)
	left, err := st.Embedded()
	must(t, err)
	must(t, st.Close())
	m.remember("tabs over spaces") // takes the forgotten memory's number
	if m.wantFound("automobile"); left != 0 {
		t.Errorf("%d vectors are left", left)
	}
}

func TestASmallProjectDoesNotWaitBehindALargeOne(t *testing.T) {
	m, server := withEmbeddings(t)
	var export strings.Builder
	for i := range 200 {
		fmt.Fprintf(&export, `{"kind":"episode","session_id":"s1","text":"Turn %d was about layout"}`+"\n", i)
	}
	putFile(t, filepath.Join(m.project, "export.jsonl"), export.String())
	small := m.in(filepath.Join(m.root, "small"))
	putFile(t, filepath.Join(m.root, "small", "README"), "")

	smallIsQueued := make(chan struct{})
	server.Answer(func(modeltest.Call) (reply modeltest.Reply) {
		<-smallIsQueued
		return reply
	})
	m.run("import", "export.jsonl")
	small.remember("car insurance")
	close(smallIsQueued)
	m.settle()
	before, after, found := strings.Cut(sentTo(server), "car insurance")
	if first, rest := strings.Count(before, "layout"), strings.Count(after, "layout"); !found || first > 64 || first+rest != 200 {
		t.Errorf("the large project had %d texts embedded before the small one's, and %d after", first, rest)
	}
}
