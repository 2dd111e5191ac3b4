//go:build unix

package tests

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestViewerNeedsItsToken(t *testing.T) {
	t.Parallel()
	m := newMachine(t, "CARRYOVER_DEBUG=1")
	id := m.remember("Invoices are numbered without gaps.")
	v, other := m.web(), m.web()
	if !strings.HasPrefix(v.origin, "http://127.0.0.1:") || len(v.token) < 26 || v.token == other.token {
		t.Fatalf("two runs are at %s and %s", v.address, other.address)
	}
	entry := v.bare("GET", "/?token="+v.token, "")
	cookie, _, _ := strings.Cut(entry.header.Get("Set-Cookie"), ";")
	wantText(t, "the cookie", entry.header.Get("Set-Cookie"), "HttpOnly", "SameSite")
	wantNone(t, "the first answer", fmt.Sprint(entry), v.token, "Invoices")
	if page := v.bare("GET", "/timeline", "", "Cookie", cookie); entry.status != http.StatusOK || page.status != http.StatusOK {
		t.Errorf("with the token a page gets %d, and with its cookie %d", entry.status, page.status)
	}
	for _, path := range []string{"/", "/graph", "/assets/js/app.js", "/?token=", "/?token=" + other.token, "/?ticket=", "/api/memories", "/api/memories?token=" + v.token[1:]} {
		if reply := v.bare("GET", path, ""); reply.status != http.StatusUnauthorized || !strings.Contains(reply.body, "carryover web") {
			t.Errorf("GET %s without the token: %+v", path, reply)
		}
	}
	// Other servers on this machine are sent the cookie too, so it must open no data.
	for _, path := range []string{"/api/memories", "//api/memories", "/%61pi/memories", "/assets/../api/memories", "/assets/%2e%2e/api/memories"} {
		if reply := v.bare("GET", path, "", "Cookie", cookie); reply.status == http.StatusOK {
			t.Errorf("the cookie opened %s: %s", path, reply.body)
		}
	}
	if reply := v.bare("POST", "/api/memory/forget?id="+id, "", "Cookie", cookie); reply.status != http.StatusUnauthorized || len(m.list()) != 1 {
		t.Errorf("forgetting with the cookie: %+v", reply)
	}
	v.want(http.StatusNotFound, "GET", "/api/memory?id=none&token="+v.token, "")
	if code, second := v.interrupt(), other.interrupt(); code != 0 || second != 0 {
		t.Errorf("after Ctrl-C they exit with %d and %d", code, second)
	}
	if files := m.onDisk(v.token); len(files) > 0 || strings.Contains(v.stderr.String(), v.token) {
		t.Errorf("the token is in %v, or in %q", files, &v.stderr)
	}
}

func TestViewerChecksHostAndOrigin(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	id := m.remember("Invoices are numbered without gaps.")
	v := m.web()
	for _, header := range [][]string{
		{"Host", "example.com:" + v.port()}, {"Host", "127.0.0.1.example.com:" + v.port()}, {"Host", "127.0.0.1"}, {"Host", "localhost:1"},
		{"Origin", "http://example.com"}, {"Origin", "null"}, {"Origin", "http://127.0.0.1:1"}, {"Origin", v.origin + "0"},
		{"Sec-Fetch-Site", "cross-site"}, {"Sec-Fetch-Site", "same-site"},
	} {
		for method, path := range map[string]string{"GET": "/api/memories", "POST": "/api/memory/forget?id=" + id, "OPTIONS": "/api/memories"} {
			if reply := v.ask(method, path, "", header...); reply.status != http.StatusForbidden || reply.header.Get("Access-Control-Allow-Origin") != "" {
				t.Errorf("%s with %v: %+v", method, header, reply)
			}
		}
	}
	local := "localhost:" + v.port()
	wantText(t, "the list at localhost", v.ask("GET", "/api/memories", "", "Host", local, "Origin", "http://"+local).body, "without gaps")
	for _, reply := range []webReply{v.ask("GET", "/", ""), v.ask("GET", "/api/pack", ""), v.ask("GET", "/nowhere", ""), v.bare("GET", "/", "")} {
		policy := reply.header.Get("Content-Security-Policy")
		wantText(t, "the policy", policy, "default-src 'none'", "script-src 'self';", "frame-ancestors 'none'", "require-trusted-types-for")
		wantNone(t, "the policy", policy, "unsafe", "*", "http", "data:")
		wantText(t, "the headers", fmt.Sprint(reply.header), "nosniff", "no-referrer", "no-store")
	}
}

// digests hashes each file of the machine, apart from SQLite's own scratch files.
func (m *machine) digests() map[string][32]byte {
	all := map[string][32]byte{}
	for _, name := range filesUnder(m.t, m.root) {
		if content := fileText(m.t, filepath.Join(m.root, name)); !strings.HasSuffix(name, "-shm") && (content != "" || !strings.HasSuffix(name, "-wal")) {
			all[name] = sha256.Sum256([]byte(content))
		}
	}
	return all
}

func TestViewerChangesNothingOnGet(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	putFile(t, filepath.Join(m.project, "tax.go"), "package shop")
	id := m.remember("Tax is rounded per line.", "--file", "tax.go")
	// A refresh would now find a file gone, a memory shared and a graph to build.
	must(t, os.Remove(filepath.Join(m.project, "tax.go")))
	putFile(t, filepath.Join(m.project, ".carryover/memory/rule.md"), "---\nkind: constraint\n---\nPrices are whole cents.\n")
	withVault(m)
	v := m.web()
	before := m.digests()
	for _, path := range []string{"/", "/api/projects", "/api/memories", "/api/memories?q=tax", "/api/memory?id=" + id, "/api/timeline", "/api/pack", "/api/cost"} {
		v.want(http.StatusOK, "GET", path, "")
	}
	for _, path := range []string{"/api/graph", "/api/graph/node?id=x", "/api/graph/search?q=acme"} {
		wantText(t, path, v.want(http.StatusConflict, "GET", path, ""), "no_graph")
	}
	for _, path := range []string{"memory/edit", "memory/personal", "memory/share", "memory/forget", "refresh", "graph/build"} {
		v.want(http.StatusMethodNotAllowed, "GET", "/api/"+path+"?id="+id, `{"pinned":true}`)
	}
	v.want(http.StatusOK, "POST", "/api/recall", `{"prompt":"how is tax rounded?"}`)
	if after := m.digests(); !maps.Equal(before, after) {
		t.Errorf("the files changed from\n%x\nto\n%x", before, after)
	}
	v.want(http.StatusOK, "POST", "/api/refresh", "")
	wantText(t, "the refreshed list", v.want(http.StatusOK, "GET", "/api/memories", ""), `"stale"`, "whole cents")
}

func TestViewerSearchesByMeaningAndQueuesNothing(t *testing.T) {
	m, model := withEmbeddings(t)
	m.remember("car insurance")
	m.settle()
	m.with("CARRYOVER_EMBEDDINGS_PROVIDER=none").remember("Tax is rounded per line.")
	wantText(t, "the search", m.web().want(http.StatusOK, "GET", "/api/memories?q=automobile", ""), "car insurance")
	m.awaitWorkers()
	wantNone(t, "the model's input", sentTo(model), "rounded per line")
}

func TestViewerOnATakenPort(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	first := m.web()
	taken := m.try("", "web", "--no-open", "--port", first.port())
	wantText(t, "the message", taken.stderr, first.port(), "in use", "--port")
	if wrong := m.try("", "web", "--no-open", "--port", "70000"); taken.code != 1 || taken.stdout != "" || wrong.code != 2 {
		t.Errorf("a taken port gives %+v, and an impossible one %+v", taken, wrong)
	}
}

func TestViewerHandsTheBrowserATicketForOneUse(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	browser, opened := filepath.Join(m.root, "browser"), filepath.Join(m.root, "opened")
	// A link to the script, since a file that another test's child holds open cannot be run.
	script, err := filepath.Abs("testdata/web/browser.sh")
	must(t, err)
	must(t, os.Symlink(script, browser))
	v := m.with("BROWSER="+browser, "OPENED="+opened).startViewer([]string{"web"})
	var address []byte
	eventually(t, "the browser starts", func() bool { address, _ = os.ReadFile(opened); return len(address) > 0 })
	wantNone(t, "the browser's command line", string(address), v.token)
	path := strings.TrimPrefix(string(address), v.origin)
	if first, again := v.bare("GET", path, ""), v.bare("GET", path, ""); first.header.Get("Location") != v.origin+"/?token="+v.token || again.status != http.StatusUnauthorized {
		t.Errorf("the ticket gets %+v, and then %d", first, again.status)
	}
}
