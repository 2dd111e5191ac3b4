package graph_test

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"carryover/src/internal/model/modeltest"
	"carryover/src/internal/project/config"
	"carryover/src/internal/vault"
	"carryover/src/internal/vault/graph"
	"carryover/src/internal/vault/vaulttest"
)

func chooseModel(t *testing.T, variables map[string]string) (graph.Model, error) {
	env := config.Env{Getenv: func(name string) string { return variables[name] }, Environ: func() []string { return nil }, Now: time.Now, Home: t.TempDir()}
	return graph.ChooseModel(t.Context(), env, config.Load(env, config.Place{}))
}

func enrich(t *testing.T, v vault.Vault, server *modeltest.Server) (graph.Enriched, error) {
	m := must(chooseModel(t, map[string]string{
		"CARRYOVER_OLLAMA_URL": server.URL, "CARRYOVER_OLLAMA_MODEL": "tiny", "CARRYOVER_OLLAMA_NUM_CTX": "2048", "CARRYOVER_OLLAMA_KEEP_ALIVE": "9m",
	}))
	return built(t, v).Enrich(t.Context(), m, 100, nil)
}

func inferredEdges(x *graph.Index) []string {
	g := graphOf(x).Overview(0)
	g.Edges = slices.DeleteFunc(g.Edges, func(e graph.Edge) bool { return !e.Inferred })
	return drawn(g)
}

func TestEnrichKeepsOnlyWhatTheNoteBearsOut(t *testing.T) {
	token := "ghp_" + strings.Repeat("k7Qz", 9)
	text := "The outbox publishes to Kafka topics with " + token + strings.Repeat(" and so on", 1000)
	v := vaulttest.New(t, map[string]string{"Events.md": text, "Kafka.md": "", "journal/day.md": "Kafka"})
	server := modeltest.Ollama(t)
	server.Answer(func(modeltest.Call) modeltest.Reply {
		return modeltest.Reply{Text: `{"concepts": ["Outbox", "kafka", "RabbitMQ", "outbox", "the"], "relations": [
			{"source": "outbox", "relation": "Publishes to", "target": "Kafka"}, {"source": "Outbox", "relation": "uses", "target": "RabbitMQ"}]}`}
	})
	if done := must(enrich(t, v, server)); done.Notes != 1 || done.Concepts != 2 || done.Relations != 1 || done.Dropped != 4 {
		t.Errorf("%+v", done)
	}
	call := server.Calls()[0]
	holds(t, call.Body, `"model":"tiny"`, `"num_ctx":2048`, `"keep_alive":"9m"`, "The outbox publishes")
	if strings.Contains(call.Body, token) || len(call.Prompt) > 2048*2 || string(must(os.ReadFile(v.Abs("Events.md")))) != text {
		t.Errorf("the note was changed, or sent whole or with its secret: %.200s", call.Prompt)
	}
	x, want := open(t, v), []string{"Events mentions Kafka", "Events mentions Outbox", "Outbox publishes_to Kafka"}
	same(t, inferredEdges(x), want...)
	holds(t, must(graphOf(x).Explain("outbox", 0)).Text(), "Outbox (concept)", "--publishes_to (inferred)--> Kafka (Kafka.md)")

	must(graph.Build(t.Context(), v, graph.BuildOptions{Now: now, Force: true}))
	if must(enrich(t, v, server)); len(server.Calls()) != 1 {
		t.Error("an unchanged note was sent again")
	}
	same(t, inferredEdges(x), want...)

	vaulttest.Write(t, v, "Events.md", "Now only Kafka.")
	build(t, v)
	same(t, labels(graphOf(x).Overview(0).Nodes), "Events", "Kafka", "day")
	must(enrich(t, v, server))
	same(t, inferredEdges(x), "Events mentions Kafka")
}

func TestEnrichPassesOverABadAnswerAndStopsAtABrokenServer(t *testing.T) {
	v := vaulttest.New(t, map[string]string{"a.md": "one Redis", "b.md": "two Redis", "c.md": "three Redis"})
	server := modeltest.Ollama(t)
	good := modeltest.Reply{Text: `{"concepts": ["Redis"], "relations": []}`}
	server.Script(modeltest.Reply{Text: "I cannot"}, good, modeltest.Reply{Status: 404, Text: "model 'tiny' not found"}, good, good)
	done, err := enrich(t, v, server)
	if holds(t, fmt.Sprint(err), "ollama pull tiny"); done.Notes != 1 || len(done.Skipped) != 1 {
		t.Errorf("%+v", done)
	}
	if done = must(enrich(t, v, server)); done.Notes != 2 || len(inferredEdges(open(t, v))) != 3 {
		t.Errorf("the second run: %+v", done)
	}
}

func TestHostedModelsAreCappedAndNoneIsExplained(t *testing.T) {
	server := modeltest.OpenAI(t)
	m := must(chooseModel(t, map[string]string{
		"CARRYOVER_SUMMARIZER": "openai", "CARRYOVER_SUMMARIZER_URL": server.URL, "CARRYOVER_SUMMARIZER_MODEL": "m",
	}))
	if done := must(built(t, agency(t)).Enrich(t.Context(), m, 2, nil)); !m.Metered || len(server.Calls()) != 2 || done.Left != 3 {
		t.Errorf("%d calls, %+v", len(server.Calls()), done)
	}
	holds(t, fmt.Sprint(only(chooseModel(t, map[string]string{"CARRYOVER_SUMMARIZER": "none"}))), "needs a model", "ollama.model")
}
