//go:build unix && e2e

package tests

import (
	"net/http"
	"os"
	"path"
	"path/filepath"
	"testing"
)

func TestTheBuiltInModel(t *testing.T) {
	folder := os.Getenv("CARRYOVER_TEST_MODEL")
	if folder == "" {
		t.Fatal("CARRYOVER_TEST_MODEL is not set; run `. .ci/tools` first")
	}
	endpoint, requests := hub(t, func(w http.ResponseWriter, r *http.Request) {
		http.ServeFile(w, r, filepath.Join(folder, path.Base(r.URL.Path)))
	})
	m := newMachine(t, endpoint)
	m = m.with("CARRYOVER_HOME=" + filepath.Join(m.root, "data"))
	putFile(t, filepath.Join(m.home, "vault/Sourdough.md"), "Feed the starter with rye flour, and bake the loaf for 40 minutes.")
	m.settings("vault:\n  path: ~/vault\n")
	for _, text := range []string{"Renew the car insurance in March", "The login page flickers on Safari", "Use tabs for indentation"} {
		m.remember(text)
	}
	m.wantFound("automobile coverage")

	wantText(t, "the download", m.run("embeddings", "on"), "Downloading 133.7 MB", "Search by meaning is on")
	m.awaitWorkers()
	wantText(t, "status", m.run("status"), "3 of 3 memories have a vector from builtin/e5-small-v2")
	m.wantFound("automobile coverage -n 1", "Renew the car insurance in March")
	for _, nonsense := range []string{"xyzzy", "asdkjh qwpoei", "zxcvbnm", "blarg fnord wug", "tttt"} {
		m.wantFound(nonsense)
	}
	wantText(t, "a note", m.run("search", "-n", "1", "how to make bread"), "Sourdough")
	wantText(t, "MCP", m.connect().call("search", fields{"query": "browser bug in the sign-in screen", "limit": 1}), "flickers")
	wantText(t, "the viewer", m.web().want(http.StatusOK, "GET", "/api/memories?q=whitespace+style&limit=1", ""), "Use tabs")

	weights := filepath.Join(m.root, "data/carryover-models/e5-small-v2/model.safetensors")
	file, err := os.OpenFile(weights, os.O_WRONLY, 0)
	must(t, err)
	_, err = file.WriteAt([]byte("wrong"), 100_000_000)
	must(t, err)
	must(t, file.Close())
	m.wantWordsAlone("does not have the SHA-256")
	must(t, os.Truncate(weights, 1000))
	m.wantWordsAlone("has 1000 bytes")
	must(t, os.Remove(weights))
	m.wantWordsAlone("is missing")

	m.run("embeddings", "on", folder)
	m.run("embeddings", "off")
	m.wantFound("automobile coverage")
	m.run("embeddings", "on")
	m.wantFound("automobile coverage -n 1", "Renew the car insurance in March")
	if requests.Load() != 2 {
		t.Errorf("the two files took %d requests", requests.Load())
	}

	m.awaitWorkers()
	m.run("uninstall", "--purge", "--yes")
	if _, err := os.Stat(weights); err == nil {
		t.Error("the model is still there after a purge")
	}
}
