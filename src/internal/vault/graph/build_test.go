package graph_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"carryover/src/internal/store/sqlite"
	"carryover/src/internal/vault"
	"carryover/src/internal/vault/graph"
	"carryover/src/internal/vault/vaulttest"
)

func counts(r graph.Report) []string {
	return []string{fmt.Sprintf("+%d ~%d -%d =%d", r.Added, r.Changed, r.Removed, r.Unchanged)}
}

func TestBuildMakesNodesAndEdges(t *testing.T) {
	v := vaulttest.New(t, map[string]string{
		"A.md":        "---\nauthor: \"[[b]]\"\ntags: Client/Acme\n---\n[[B#Top]] ![[B]] [[Missing]] [[#Self]] ![[pic.png]] ![[lost.png]]",
		"sub/B.md":    "[back](../A.md)",
		"pic.png":     "",
		".trash/C.md": "[[A]]",
	})
	same(t, drawn(graphOf(built(t, v)).Overview(0)),
		"#client/acme subtag_of #client", "A author B", "A embeds B", "A embeds lost.png",
		"A links_to B", "A links_to Missing", "A tagged #client/acme", "B links_to A")
}

func TestBuildIsIncremental(t *testing.T) {
	v := agency(t)
	same(t, counts(build(t, v)), "+5 ~0 -0 =0")
	read := 0
	opts := graph.BuildOptions{Now: now, StaleDays: 7, Progress: func(_, total int) { read = total }}
	again := func(want string, wantRead int) {
		t.Helper()
		read = 0
		if same(t, counts(must(graph.Build(t.Context(), v, opts))), want); read != wantRead {
			t.Errorf("read %d notes, want %d", read, wantRead)
		}
	}
	again("+0 ~0 -0 =5", 0)

	must(0, os.Chtimes(v.Abs("Lonely.md"), now, now))
	again("+0 ~0 -0 =5", 1)
	again("+0 ~0 -0 =5", 0)

	// An edit that keeps size and time is found once the graph is stale.
	vaulttest.Write(t, v, "Lonely.md", "Nothing links HERE.\n")
	must(0, os.Chtimes(v.Abs("Lonely.md"), now, now))
	again("+0 ~0 -0 =5", 0)
	opts.Now = now.AddDate(0, 0, 8)
	again("+0 ~1 -0 =4", 5)

	opts.Force = true
	again("+5 ~0 -0 =0", 5)
}

func TestRenamedAndDeletedNotesLeaveNoGhosts(t *testing.T) {
	v := vaulttest.New(t, map[string]string{"A.md": "[[B]] [[C]]", "B.md": "zebra #only/here [[Nowhere]]"})
	x := built(t, v)
	must(0, os.Rename(v.Abs("B.md"), v.Abs("C.md")))
	build(t, v)
	same(t, titles(must(x.Search("zebra", 0))), "C")
	if kind := must(graphOf(x).Explain("B", 0)).Node.Kind; kind != "unresolved" {
		t.Errorf("B is a %s", kind)
	}
	must(0, os.Remove(v.Abs("C.md")))
	build(t, v)
	same(t, labels(graphOf(x).Overview(0).Nodes), "A", "B", "C")
	same(t, titles(must(x.Search("zebra", 0))))
}

func TestNoNoteStopsABuild(t *testing.T) {
	v := vaulttest.New(t, map[string]string{
		"good.md":   "[[yaml]] [[binary]] [[huge]]",
		"yaml.md":   "---\nsummary: a: b: [\n---\nwalrus #kept",
		"binary.md": "\x89PNG\x00\x01walrus",
		"huge.md":   strings.Repeat("walrus ", vault.MaxNoteBytes/7+1),
	})
	for range 2 { // also when nothing has changed
		holds(t, fmt.Sprint(build(t, v).Problems), "binary.md it holds binary", "huge.md it is over 10 MB", "yaml.md invalid frontmatter, line 2")
	}
	x := open(t, v)
	same(t, titles(must(x.Search("walrus", 0))), "yaml")
	if broken := must(x.Lint()).Broken; len(broken) > 0 {
		t.Errorf("links to reported notes are broken: %v", broken)
	}
}

func TestReadersSeeTheOldGraphUntilTheNewIsWhole(t *testing.T) {
	v := agency(t)
	x := built(t, v)
	before := drawn(graphOf(x).Overview(0))
	vaulttest.Write(t, v, "Lonely.md", "[[Retries]]")
	must(graph.Build(t.Context(), v, graph.BuildOptions{Now: now, Force: true, Progress: func(int, int) {
		same(t, drawn(graphOf(x).Overview(0)), before...)
		if _, err := graph.Build(t.Context(), v, graph.BuildOptions{Leave: true}); !errors.Is(err, graph.ErrBuilding) {
			t.Errorf("a second builder got %v", err)
		}
	}}))
	if after := drawn(graphOf(x).Overview(0)); !slices.Contains(after, "Lonely links_to Retries") {
		t.Errorf("after the build: %q", after)
	}
}

func TestCancelledBuildChangesNothing(t *testing.T) {
	v := vaulttest.Generate(t, 400)
	x := built(t, v)
	before := drawn(graphOf(x).Overview(0))
	ctx, cancel := context.WithCancel(t.Context())
	if _, err := graph.Build(ctx, v, graph.BuildOptions{Force: true, Progress: func(int, int) { cancel() }}); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
	same(t, drawn(graphOf(x).Overview(0)), before...)
}

func TestKilledBuildLeavesTheOldGraphAndNoLock(t *testing.T) {
	if root := os.Getenv("KILLED_BUILD_VAULT"); root != "" {
		v := vaulttest.At(t, root)
		v.DataDir = os.Getenv("KILLED_BUILD_DATA")
		must(graph.Build(t.Context(), v, graph.BuildOptions{Force: true, Progress: func(done, _ int) {
			if done == 3 {
				must(0, must(os.FindProcess(os.Getpid())).Kill())
				time.Sleep(time.Minute)
			}
		}}))
		return
	}
	v := agency(t)
	x := built(t, v)
	before := drawn(graphOf(x).Overview(0))
	child := exec.Command(os.Args[0], "-test.run=^"+t.Name()+"$")
	child.Env = []string{"KILLED_BUILD_VAULT=" + v.Root, "KILLED_BUILD_DATA=" + v.DataDir, "TMPDIR=" + t.TempDir()}
	if out, err := child.CombinedOutput(); err == nil || len(out) > 0 {
		t.Fatalf("the builder was not killed: %v\n%s", err, out)
	}
	same(t, drawn(graphOf(x).Overview(0)), before...)
	same(t, counts(must(graph.Build(t.Context(), v, graph.BuildOptions{Now: now, Leave: true}))), "+0 ~0 -0 =5")
}

func TestDamagedDatabaseIsSetAsideAndRebuilt(t *testing.T) {
	for name, from := range map[string]int{"header": 0, "pages": 8192} {
		t.Run(name, func(t *testing.T) {
			v := agency(t)
			build(t, v)
			file := filepath.Join(v.DataDir, "graph.db")
			raw := must(os.ReadFile(file))
			copy(raw[from:], bytes.Repeat([]byte{0xa5}, len(raw)))
			must(0, os.WriteFile(file, raw, 0o600))

			var hits []graph.Hit
			must(0, graph.Use(t.Context(), v, graph.BuildOptions{Now: now}, func(x *graph.Index) (err error) {
				hits, err = x.Search("jitter", 0)
				return err
			}))
			same(t, titles(hits), "Retries")
			if len(sqlite.SetAsideFiles(file)) == 0 {
				t.Error("the damaged file was not kept")
			}
		})
	}
}

func TestOpenBeforeAnyBuild(t *testing.T) {
	if _, err := graph.Open(agency(t), sqlite.Options{}); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("got %v", err)
	}
}

func TestSecretsReachNoFile(t *testing.T) {
	token, password := "ghp_"+strings.Repeat("k7Qz", 9), "hunter"+"two9Xq"
	v := vaulttest.New(t, map[string]string{"A.md": "---\nsummary: Deploy with " + token + " daily.\npassword: " + password +
		"\naliases: [" + token + "]\ntags: [convention/x]\n---\nUse " + token + " <private>kumquat [[kumquat]] #kumquat</private> here."})
	x := built(t, v)
	hit := must(x.Search("deploy daily", 0))[0]
	holds(t, hit.Memory.Text, "Deploy with", "daily.")
	written := must(x.Note(hit.Memory.ID)).Text
	must(graphOf(x).Export(v.DataDir, now))
	for _, entry := range must(os.ReadDir(v.DataDir)) {
		written += string(must(os.ReadFile(filepath.Join(v.DataDir, entry.Name()))))
	}
	for _, secret := range []string{"k7qz", "hunter", "kumquat"} {
		if strings.Contains(strings.ToLower(written), secret) {
			t.Errorf("%s was stored", secret)
		}
	}
}

func TestCommunitiesFollowTheLinks(t *testing.T) {
	files := map[string]string{}
	for _, group := range []string{"a", "b", "c"} {
		for i := range 5 {
			files[fmt.Sprint(group, i, ".md")] = fmt.Sprintf("#scope/global [[%s%d]] [[%[1]s%[3]d]]", group, (i+1)%5, (i+2)%5)
		}
	}
	files["a0.md"] += " [[b0]]"
	members := map[int]string{}
	for _, n := range graphOf(built(t, vaulttest.New(t, files))).Overview(0).Nodes {
		if n.Kind == "note" {
			members[n.Community] += n.Label[:1]
		}
	}
	var got []string
	for _, letters := range members {
		got = append(got, letters)
	}
	slices.Sort(got)
	same(t, got, "aaaaa", "bbbbb", "ccccc")
}
