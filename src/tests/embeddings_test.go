//go:build unix

package tests

import (
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
)

// hub serves models in Hugging Face's place.
func hub(t *testing.T, serve http.HandlerFunc) (variable string, requests *atomic.Int32) {
	requests = new(atomic.Int32)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		requests.Add(1)
		serve(w, r)
	}))
	t.Cleanup(server.Close)
	return "HF_ENDPOINT=" + server.URL, requests
}

func TestAModelThatIsNotRightIsNotInstalled(t *testing.T) {
	t.Parallel()
	const size = 231_508 // of the vocabulary, which comes first
	for cause, serve := range map[string]http.HandlerFunc{
		"404 Not Found":             http.NotFound,
		"has 6 bytes, not 231508":   func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write([]byte("<html>")) },
		"does not have the SHA-256": func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write(make([]byte, size)) },
		"broke off":                 func(w http.ResponseWriter, _ *http.Request) { w.Header().Set("Content-Length", "231508") },
	} {
		endpoint, _ := hub(t, serve)
		m := newMachine(t, endpoint)
		o := m.try("", "embeddings", "on")
		wantText(t, "the error", o.stderr, "vocab.txt", cause, "name their folder")
		left, _ := filepath.Glob(m.data("carryover-models/*/*"))
		if provider := m.run("config", "get", "embeddings.provider"); o.code != 1 || len(left) > 0 || provider != "none\n" {
			t.Errorf("%s: exit code %d, files %q, provider %s", cause, o.code, left, provider)
		}
	}
	m := newMachine(t)
	wantText(t, "an empty folder", m.try("", "embeddings", "on", ".").stderr, "must hold model.safetensors and vocab.txt")
	wantText(t, "another name", m.try("", "embeddings", "on", "--model", "big").stderr, "choose e5-small-v2 or")
	m.settings("embeddings:\n  provider: none\n  model: all-MiniLM-L6-v2\n")
	wantText(t, "the model chosen before", m.try("", "embeddings", "on", ".").stderr, "sentence-transformers/all-MiniLM-L6-v2")
}

func TestNoModelIsDownloadedUnasked(t *testing.T) {
	t.Parallel()
	endpoint, requests := hub(t, http.NotFound)
	m := newMachine(t, endpoint)
	m.settings("embeddings:\n  provider: builtin\n")
	m.remember("car insurance")
	m.try("", "compress")
	m.wantWordsAlone("is missing")
	wantText(t, "status", m.run("status"), "by words alone", "carryover embeddings on")
	m.run("embeddings", "off")
	if o := m.try("", "search", "car"); o.stderr != "" || requests.Load() > 0 {
		t.Errorf("after %d requests, search says %s", requests.Load(), o.stderr)
	}
}

// wantWordsAlone checks that a search finds the car insurance, with one warning about the model's file.
func (m *machine) wantWordsAlone(cause string) {
	m.t.Helper()
	o := m.try("", "search", "insurance")
	wantText(m.t, "the warning", o.stderr, "by words alone", cause, "carryover embeddings on")
	if o.code != 0 || !strings.Contains(o.stdout, "car insurance") || strings.Count(o.stderr, "\n") != 1 {
		m.t.Errorf("with a file that %s: %+v", cause, o)
	}
}

func TestEmbeddingsOffSaysWhatOverridesIt(t *testing.T) {
	m, _ := withEmbeddings(t)
	wantText(t, "the error", m.try("", "embeddings", "off").stderr, "stays openai", "CARRYOVER_EMBEDDINGS_PROVIDER")
}

func TestNotesAreFoundByMeaning(t *testing.T) {
	m, server := withEmbeddings(t)
	vault := filepath.Join(m.root, "vault")
	putFile(t, filepath.Join(vault, "Garage.md"), "car\n\ncar wash with "+fakeGitHubToken)
	putFile(t, filepath.Join(vault, "Kitchen.md"), "tea")
	putFile(t, filepath.Join(vault, "payroll/Fleet.md"), "car allowance")
	m.settings("exclude: [payroll/]\nvault:\n  path: " + vault)
	m.try("", "search", "automobile")
	m.awaitWorkers()
	m.wantFound("automobile", "Garage: car")
	m.wantFound("automobile --kind fact")
	wantNone(t, "the model's input", sentTo(server), fakeGitHubToken, "allowance")

	must(t, os.Remove(filepath.Join(vault, "Garage.md")))
	m.run("graph", "build")
	m.wantFound("automobile")
}
