//go:build unix

package tests

import (
	"fmt"
	"net/http"
	"net/url"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"carryover/src/internal/project/workspace"
	"carryover/src/internal/search"
	"carryover/src/internal/vault/graph"
)

func TestViewerListsAndFilters(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	m.importMemories(
		fields{"id": "a", "kind": "decision", "text": "Orders are queued in Postgres.", "created_at": "2025-03-01T10:00:00Z", "files": []string{"queue/orders.go"}, "session_id": "s1"},
		fields{"id": "b", "kind": "todo", "text": "Index the orders table.", "created_at": "2025-03-02T23:59:00Z", "status": "done"},
		fields{"id": "c", "kind": "fact", "text": "Staging resets each night.", "created_at": "2025-03-03T00:00:00Z"},
	)
	personal := m.remember("--global", "Keep commit subjects short.")
	v := m.web()
	for query, want := range map[string]string{
		"": personal + " c b a of 4", "limit=2&offset=1": "c b of 4", "offset=9": " of 4", "scope=personal": personal + " of 1",
		"kind=decision,todo": "b a of 2", "status=done": "b of 1", "file=orders.go": "a of 1", "session=s1": "a of 1",
		"since=2025-03-02&until=2025-03-02": "b of 1", "q=postg": "a of 1", "q=orders&kind=todo": "b of 1",
		"q=orders+postgres&offset=1": "b of 2", "q=orders&offset=9": " of 2", "q=commit&scope=project": " of 0", "q=%22%27+OR+(*": " of 0",
	} {
		page := viewed[memoryListing](v, "/api/memories?"+query)
		var ids []string
		for _, one := range page.Memories {
			ids = append(ids, one.ID)
		}
		if got := fmt.Sprintf("%s of %d", strings.Join(ids, " "), page.Total); got != want || page.Memories == nil {
			t.Errorf("%q lists %q, not %q", query, got, want)
		}
	}
	for _, query := range []string{"kind=idea", "status=new", "since=whenever", "until=9999-01-01", "limit=0", "offset=-1", "scope=team", "q=" + strings.Repeat("a", 100_000)} {
		wantText(t, "the refusal", v.want(http.StatusBadRequest, "GET", "/api/memories?"+query, ""), "bad_request")
	}
}

func TestViewerPicksProjects(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	m.remember("The shop sells tea.")
	wantText(t, "the list from a folder that is no project", m.in(m.home).web().want(http.StatusOK, "GET", "/api/memories", ""), "sells tea")
	m.in(filepath.Join(m.root, "blog")).remember("The blog is static.")
	v := m.web("--project", "blog")
	listed := viewed[struct {
		Projects []workspace.ProjectInfo
		Default  string
	}](v, "/api/projects")
	if len(listed.Projects) != 2 || listed.Default != listed.Projects[0].ID {
		t.Fatalf("the projects are %+v", listed)
	}
	if got := textsOf(viewed[memoryListing](v, "/api/memories?project="+listed.Projects[1].ID).Memories); !slices.Equal(got, []string{"The shop sells tea."}) {
		t.Errorf("the shop has %q", got)
	}
	wantText(t, "a folder as the project", v.want(http.StatusNotFound, "GET", "/api/memories?project="+url.QueryEscape(m.project), ""), "no_project")
}

func TestViewerCorrectsMemories(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	const odd = "../a b/%2F?#"
	m.importMemories(fields{"id": odd, "kind": "fact", "text": "The till speaks zanzibar."})
	old := m.remember("--kind", "decision", "Queue orders in Redis.")
	id := m.remember("--supersedes", old, "Queue orders in Postgres.")
	m.hook("session-start", nil)
	v := m.web()
	if d := viewed[search.Detail](v, "/api/memory?id="+id); len(d.Supersedes) != 1 || d.Supersedes[0].ID != old || len(d.Injections) != 1 {
		t.Errorf("the detail is %+v", d)
	}

	key := "ghp_" + strings.Repeat("aB3dE6", 6)
	wantNone(t, "the answer", v.change(http.StatusOK, "edit", id, `{"text":"Queue orders in SQLite, token `+key+`","pinned":true}`), key)
	wantText(t, "show", m.run("show", id), "in SQLite", "pinned")
	wantText(t, "sharing", v.change(http.StatusOK, "share", id, ""), ".carryover/memory/")
	if files := filesUnder(t, m.project); len(files) != 1 {
		t.Errorf("sharing wrote %q", files)
	}
	v.change(http.StatusOK, "personal", id, "")
	v.change(http.StatusOK, "edit", id, `{"status":"done"}`)
	if got := m.list("--global", "--status", "done"); len(got) != 1 || got[0].ID != id {
		t.Errorf("personal and done are %+v", got)
	}

	for body, status := range map[string]int{
		`{"text":" "}`: 422, `{"kind":"idea"}`: 422, `{"text":"` + strings.Repeat("a", 20_001) + `"}`: 422,
		``: 400, `{}`: 400, `{"txt":"a"}`: 400, `{"pinned":"yes"}`: 400, `{"text":"` + strings.Repeat("a", 1<<20) + `"}`: 413,
	} {
		v.change(status, "edit", odd, body)
	}
	m.settings("mode: read-only\n")
	wantText(t, "the refusal", v.change(http.StatusUnprocessableEntity, "edit", odd, `{"text":"Other."}`), "read-only")
	m.settings("")
	wantText(t, "the memory after refusals", m.run("show", odd), "zanzibar")
	v.change(http.StatusOK, "forget", odd, "")
	v.change(http.StatusNotFound, "forget", odd, "")
	v.interrupt()
	if files := append(m.onDisk("zanzibar"), m.onDisk(key)...); len(files) > 0 {
		t.Errorf("what was forgotten or secret is in %v", files)
	}
}

func TestViewerTimeline(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	m.session("today").prompt("Round the tax on each line of an invoice.").edit("tax.go").bash("go test ./...", "ok  \tshop\t0.01s").
		bash(`git commit -m "Round tax; fix totals"`, "[main 1a2b3c4] Round tax; fix totals\n 1 file changed").reply("Tax is now rounded per line.").stop()
	m.importMemories(fields{"kind": "fact", "text": "Staging resets each night.", "session_id": "earlier", "created_at": "2025-03-01T10:00:00Z"})
	m.remember("This belongs to no session.")
	v := m.web()
	type timeline struct {
		Sessions []search.PastSession
		Total    int
	}
	got := viewed[timeline](v, "/api/timeline")
	if got.Total != 2 || len(got.Sessions) != 2 {
		t.Fatalf("the timeline is %+v", got)
	}
	s := got.Sessions[0]
	wantText(t, "the summary", s.Summary, "Round the tax")
	if s.Turns != 1 || s.Branch != "main" || !slices.Equal(s.Files, []string{"tax.go"}) || !slices.Equal(s.Commits, []string{"1a2b3c4 Round tax; fix totals"}) || !slices.Contains(textsOf(s.Memories), "go test ./...") {
		t.Errorf("the session is %+v", s)
	}
	if rest := viewed[timeline](v, "/api/timeline?offset=1").Sessions; len(rest) != 1 || rest[0].ID != "earlier" || rest[0].MemoryCount != 1 {
		t.Errorf("the second page is %+v", rest)
	}
	v.change(http.StatusOK, "forget", m.list("--kind", "summary")[0].ID, "")
	if s := viewed[timeline](v, "/api/timeline").Sessions[0]; s.Summary != "" || len(s.Commits)+len(s.Files) > 0 {
		t.Errorf("with its summary forgotten the session is %+v", s)
	}
}

func TestViewerShowsWhatHooksInjectAndItsCost(t *testing.T) {
	m, model := withModel(t)
	model.Script(modelSays(nil, queueDecision()))
	m.queueTalk("s0").endAndWait()
	v := m.web()
	pack := viewed[struct {
		Text          string
		Chars, Budget int
	}](v, "/api/pack")
	if injected := m.hook("session-start", nil).context; pack.Text != injected || injected == "" || pack.Chars != len([]rune(injected)) || pack.Budget != 4000 {
		t.Errorf("the viewer shows %+v, and the hook injects %q", pack, injected)
	}
	wantText(t, "a prompt's recall", v.want(http.StatusOK, "POST", "/api/recall", `{"prompt":"why is the order queue in Postgres?"}`), "broker lost orders", `"why":"`)
	wantText(t, "a trivial prompt's", v.want(http.StatusOK, "POST", "/api/recall", `{"prompt":"yes"}`), `"trivial":true`, `"text":""`)

	days := viewed[[]struct {
		Day                string
		Tokens, Injections int
		Calls              int `json:"model_calls"`
	}](v, "/api/cost?days=7")
	var tokens, injections, calls int
	for _, day := range days {
		tokens, injections, calls = tokens+day.Tokens, injections+day.Injections, calls+day.Calls
	}
	if last, err := time.Parse(time.DateOnly, days[len(days)-1].Day); err != nil || time.Since(last) > 25*time.Hour || len(days) != 7 || tokens != (pack.Chars+3)/4 || injections != 1 || calls != 1 {
		t.Errorf("the cost is %+v", days)
	}
}

func TestViewerGraph(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	v := m.web()
	wantText(t, "no vault", v.want(http.StatusNotFound, "GET", "/api/graph", ""), "no_vault", "vault.path")
	withVault(m)
	v.want(http.StatusOK, "POST", "/api/graph/build", "")
	type part struct {
		graph.Subgraph
		More bool
		Link string
	}
	whole, hub := viewed[part](v, "/api/graph"), viewed[part](v, "/api/graph?limit=1")
	if whole.More || len(whole.Edges) == 0 || !hub.More || len(hub.Nodes) != 1 || hub.Nodes[0].Label != "Acme billing" || len(hub.Edges) != 0 {
		t.Fatalf("the graph is %+v, and its hub %+v", whole, hub)
	}
	found := viewed[[]graph.Node](v, "/api/graph/search?q=stripe")
	if len(found) != 1 || found[0].ID != hub.Nodes[0].ID {
		t.Fatalf("the search finds %+v", found)
	}
	note := viewed[part](v, "/api/graph/node?id="+found[0].ID)
	wantText(t, "its neighbours", fmt.Sprint(note.Nodes), "Postgres", "Retries")
	wantText(t, "its link", note.Link, "obsidian://open?path=%2F", "SecondBrain%2FAcme%20billing.md")
	v.want(http.StatusNotFound, "GET", "/api/graph/node?id=none", "")
}
