package model_test

import (
	"errors"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"carryover/src/internal/model"
	"carryover/src/internal/model/modeltest"
	"carryover/src/internal/project/config"
)

var question = model.Request{System: "Be brief.", Prompt: "What was decided?", Schema: `{"type":"object"}`}

type variables = map[string]string

// world is a clean environment with these variables, and the settings they give.
func world(t *testing.T, sets ...variables) (config.Env, config.Settings) {
	vars := variables{}
	for _, set := range sets {
		maps.Copy(vars, set)
	}
	env := config.Env{
		Home: t.TempDir(), Dir: t.TempDir(),
		Now:    func() time.Time { return time.Date(2026, 3, 1, 12, 0, 0, 0, time.UTC) },
		Getenv: func(name string) string { return vars[name] },
		Environ: func() (pairs []string) {
			for name, value := range vars {
				pairs = append(pairs, name+"="+value)
			}
			return pairs
		},
	}
	s := config.Load(env, config.Place{})
	if s.Broken != nil {
		t.Fatal(s.Broken)
	}
	return env, s
}

func ask(t *testing.T, sets ...variables) (model.Reply, error) {
	env, s := world(t, sets...)
	provider, err := model.Choose(t.Context(), env, s)
	if err != nil {
		return model.Reply{}, err
	}
	return provider.Ask(t.Context(), question)
}

func serve(t *testing.T, provider string) (*modeltest.Server, variables) {
	start := modeltest.Ollama
	if provider == "openai" {
		start = modeltest.OpenAI
	}
	server := start(t)
	return server, variables{
		"CARRYOVER_OLLAMA_URL": server.URL, "CARRYOVER_SUMMARIZER_TIMEOUT_SECONDS": "1",
		"CARRYOVER_SUMMARIZER": provider, "CARRYOVER_SUMMARIZER_URL": server.URL, "CARRYOVER_SUMMARIZER_MODEL": "small",
		"CARRYOVER_EMBEDDINGS_PROVIDER": provider, "CARRYOVER_EMBEDDINGS_URL": server.URL, "CARRYOVER_EMBEDDINGS_MODEL": "near",
	}
}

func wantAll(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is missing from:\n%s", part, text)
		}
	}
}

func TestRequestsFollowEachAPI(t *testing.T) {
	for provider, want := range map[string][]string{
		"ollama": {`"format":{"type":"object"}`, `"num_ctx":8192`, `"keep_alive":"5m"`, `"stream":false`, `"think":false`, `"truncate":false`, `"shift":false`},
		"openai": {`"response_format":{"type":"json_schema","json_schema":{"name":"answer","strict":true,"schema":{"type":"object"}}}`},
	} {
		server, vars := serve(t, provider)
		server.Script(modeltest.Reply{Text: "<think>{maybe}</think>```json\n{\"a\": 1}\n```"})
		reply, err := ask(t, vars, variables{"OPENAI_API_KEY": "unasked"})
		if err != nil || string(reply.JSON) != `{"a": 1}` || reply.InputTokens != modeltest.InputTokens || reply.OutputTokens != modeltest.OutputTokens {
			t.Fatalf("%s: %+v, %v", provider, reply, err)
		}
		call := server.Calls()[0]
		wantAll(t, call.Body, want...)
		if call.Model != "small" || call.Prompt != question.Prompt || !strings.HasPrefix(call.System, question.System) || call.Authorization != "" {
			t.Errorf("%s: %+v", provider, call)
		}
	}
}

func TestAddressesAsUsersWriteThem(t *testing.T) {
	for provider, tails := range map[string][]string{"ollama": {"/", "/api", "/v1/", "/api/chat"}, "openai": {"/", "/v1", "/v1/", "/v1/chat/completions"}} {
		server, vars := serve(t, provider)
		for _, tail := range tails {
			if _, err := ask(t, vars, variables{"CARRYOVER_SUMMARIZER_URL": strings.TrimPrefix(server.URL, "http://") + tail}); err != nil {
				t.Errorf("%s at %s: %v", provider, tail, err)
			}
		}
	}
}

func TestKeepAliveInSecondsIsANumber(t *testing.T) {
	server, vars := serve(t, "ollama")
	if _, err := ask(t, vars, variables{"CARRYOVER_OLLAMA_KEEP_ALIVE": "-1"}); err != nil {
		t.Fatal(err)
	}
	wantAll(t, server.Calls()[0].Body, `"keep_alive":-1`)
}

func TestFailuresSayWhatToDo(t *testing.T) {
	for _, c := range []struct {
		provider   string
		reply      modeltest.Reply
		says       string
		retry, bad bool
		after      time.Duration
	}{
		{provider: "ollama", reply: modeltest.Reply{Status: 404, Text: "model 'small' not found"}, says: "`ollama pull small`"},
		{provider: "ollama", reply: modeltest.Reply{Status: 400, Text: "the input length exceeds the context length"}, says: "ollama.num_ctx", bad: true},
		{provider: "ollama", reply: modeltest.Reply{Status: 503, Text: "server busy"}, says: "server busy", retry: true},
		{provider: "ollama", reply: modeltest.Reply{Text: `{"a":`, CutOff: true}, says: "cut off", bad: true},
		{provider: "ollama", reply: modeltest.Reply{Text: `{"a":[}`}, says: "broken JSON", bad: true},
		{provider: "ollama", reply: modeltest.Reply{Text: "I cannot help."}, says: "prose", bad: true},
		{provider: "ollama", reply: modeltest.Reply{Delay: time.Minute}, says: "timed out", retry: true},
		{provider: "openai", reply: modeltest.Reply{Status: 429, RetryAfter: "7"}, says: "429", retry: true, after: 7 * time.Second},
		{provider: "openai", reply: modeltest.Reply{Status: 429, RetryAfter: "Sun, 01 Mar 2026 12:01:00 GMT"}, says: "429", retry: true, after: time.Minute},
		{provider: "openai", reply: modeltest.Reply{Status: 429, Code: "insufficient_quota"}, says: "add credit", retry: true, after: time.Hour},
		{provider: "openai", reply: modeltest.Reply{Status: 402}, says: "add credit", retry: true, after: time.Hour},
		{provider: "openai", reply: modeltest.Reply{Status: 429}, says: "429", retry: true, after: time.Hour},
		{provider: "openai", reply: modeltest.Reply{Status: 429, RetryAfter: "1e12"}, says: "429", retry: true, after: 8 * 24 * time.Hour},
		{provider: "openai", reply: modeltest.Reply{Status: 401}, says: "summarizer.api_key_env"},
		{provider: "openai", reply: modeltest.Reply{Status: 502, Body: "<html>"}, says: "502", retry: true},
		{provider: "openai", reply: modeltest.Reply{Body: "<html>"}, says: "summarizer.url"},
		{provider: "openai", reply: modeltest.Reply{Refusal: true, Text: "No."}, says: "refused", bad: true},
	} {
		server, vars := serve(t, c.provider)
		server.Script(c.reply)
		_, err := ask(t, vars)
		got, ok := errors.AsType[*model.Error](err)
		if !ok || !strings.Contains(got.Error(), c.says) || got.Retry != c.retry || got.BadAnswer != c.bad || got.After != c.after || got.Limit != (c.after > 0) {
			t.Errorf("%s %+v: got %#v", c.provider, c.reply, err)
		}
	}
}

func TestServerThatIsDown(t *testing.T) {
	server, vars := serve(t, "ollama")
	server.Close()
	if _, err := ask(t, vars); err == nil || !model.Explain(err).Retry || !strings.Contains(err.Error(), "ollama serve") {
		t.Errorf("got %v", err)
	}
}

func TestNamedKeyIsSentAndNeverRepeated(t *testing.T) {
	server, vars := serve(t, "openai")
	server.Script(modeltest.Reply{Status: 401, Text: "Incorrect key: opensesame"})
	_, err := ask(t, vars, variables{"CARRYOVER_SUMMARIZER_API_KEY_ENV": "MY_KEY", "MY_KEY": "opensesame"})
	if got := server.Calls()[0].Authorization; got != "Bearer opensesame" || strings.Contains(err.Error(), "opensesame") {
		t.Errorf("sent %q, and failed with %v", got, err)
	}
}

func TestServerWithoutSchemasGetsJSONMode(t *testing.T) {
	server, vars := serve(t, "openai")
	server.Script(modeltest.Reply{Status: 400, Text: "response_format is unavailable"})
	if _, err := ask(t, vars); err != nil {
		t.Fatal(err)
	}
	wantAll(t, server.Calls()[1].Body, `"response_format":{"type":"json_object"}`)
}

func TestVectorsComeInTheOrderOfTheirTexts(t *testing.T) {
	for _, provider := range []string{"ollama", "openai"} {
		server, vars := serve(t, provider)
		embedder, err := model.ChooseEmbedder(world(t, vars))
		if err != nil {
			t.Fatal(err)
		}
		texts := []string{"one", "two words"}
		vectors, err := embedder.Embed(t.Context(), texts)
		if err != nil || embedder.Name() != provider+"/near" || !slices.Equal(vectors[1], modeltest.WordVector(texts[1], 64)) {
			t.Errorf("%s: %v, %v", embedder.Name(), vectors, err)
		}
		server.Embed(func(_ modeltest.Call, text string) []float32 { return make([]float32, len(text)) })
		if _, err := embedder.Embed(t.Context(), texts); err == nil {
			t.Errorf("%s: vectors of unequal length were accepted", provider)
		}
	}
}

func TestModelThatCannotStopThinking(t *testing.T) {
	for name, wantCalls := range map[string]int{"gpt-oss:20b": 1, "my-copy": 2} {
		server, vars := serve(t, "ollama")
		server.Answer(func(call modeltest.Call) modeltest.Reply {
			return modeltest.Reply{Empty: !strings.Contains(call.Body, `"think":"low"`)}
		})
		reply, err := ask(t, vars, variables{"CARRYOVER_SUMMARIZER_MODEL": name})
		if err != nil || len(server.Calls()) != wantCalls || reply.InputTokens != wantCalls*modeltest.InputTokens {
			t.Errorf("%s: %+v, %v after %d calls", name, reply, err, len(server.Calls()))
		}
	}
}

func TestEmptyAnswerIsWorthAskingForAgain(t *testing.T) {
	server, vars := serve(t, "ollama")
	server.Script(modeltest.Reply{Empty: true}, modeltest.Reply{Status: 400, Text: `"small" does not support thinking`})
	if _, err := ask(t, vars); err == nil || !model.Explain(err).BadAnswer || !strings.Contains(err.Error(), "empty") {
		t.Errorf("got %v", err)
	}
}

func TestLongPromptAtLlamaCpp(t *testing.T) {
	server, vars := serve(t, "openai")
	server.Script(modeltest.LlamaCppLongPrompt(4096))
	_, err := ask(t, vars)
	if err == nil || !model.Explain(err).TooLong || model.Explain(err).Context != 4096 || len(server.Calls()) != 1 {
		t.Errorf("got %#v after %d calls", err, len(server.Calls()))
	}
}

func TestTextThatIsTooLongIsEmbeddedByItsStart(t *testing.T) {
	server, vars := serve(t, "openai")
	server.Answer(func(call modeltest.Call) modeltest.Reply {
		if slices.ContainsFunc(call.Input, func(text string) bool { return len(text) > 300 }) {
			return modeltest.LlamaCppLongInput()
		}
		return modeltest.Reply{}
	})
	embedder, err := model.ChooseEmbedder(world(t, vars))
	if err != nil {
		t.Fatal(err)
	}
	long := strings.Repeat("долго ", 200)
	vectors, err := embedder.Embed(t.Context(), []string{long, "short"})
	if err != nil || len(vectors[0]) == 0 || !slices.Equal(vectors[1], modeltest.WordVector("short", 64)) {
		t.Errorf("%v, %v", vectors, err)
	}
	if _, err := embedder.EmbedQuery(t.Context(), long); err != nil {
		t.Error(err)
	}
}

func TestEmbeddingModelsGetThePrefixesThatTheyWereTrainedOn(t *testing.T) {
	for name, want := range map[string][]string{
		"nomic-embed-text:latest":             {"search_document: a", "search_query: b"},
		"nomic-ai/Nomic-Embed-Text-v1.5-GGUF": {"search_document: a", "search_query: b"},
		"text-embedding-3-small":              {"a", "b"},
	} {
		server, vars := serve(t, "ollama")
		embedder, err := model.ChooseEmbedder(world(t, vars, variables{"CARRYOVER_EMBEDDINGS_MODEL": name}))
		if err != nil {
			t.Fatal(err)
		}
		_, err = embedder.Embed(t.Context(), []string{"a"})
		_, queryErr := embedder.EmbedQuery(t.Context(), "b")
		if err != nil || queryErr != nil {
			t.Fatal(err, queryErr)
		}
		if got := append(server.Calls()[0].Input, server.Calls()[1].Input...); !slices.Equal(got, want) {
			t.Errorf("%s got %q", name, got)
		}
		// Vectors that were made without the prefix must not be compared with the new ones.
		if prefixed := want[0] != "a"; (embedder.Space() != embedder.Name()) != prefixed {
			t.Errorf("%s keeps its vectors under %q", name, embedder.Space())
		}
	}
}

func TestHalfOfAnEmptyQueryIsTakenOffForE5(t *testing.T) {
	server, vars := serve(t, "ollama")
	server.Embed(func(_ modeltest.Call, text string) []float32 {
		return map[string][]float32{"query: ": {1, 0}, "query: b": {1, 1}}[text]
	})
	embedder, err := model.ChooseEmbedder(world(t, vars, variables{"CARRYOVER_EMBEDDINGS_MODEL": "e5-small-v2"}))
	if err != nil {
		t.Fatal(err)
	}
	v, err := embedder.EmbedQuery(t.Context(), "b")
	if err != nil || !slices.Equal(v, []float32{0.5, 1}) || len(server.Calls()) != 1 {
		t.Errorf("%v, %v, after %d calls", v, err, len(server.Calls()))
	}
}
