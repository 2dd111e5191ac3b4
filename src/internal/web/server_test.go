package web

import (
	"io"
	"net/http"
	"strings"
	"testing"

	"carryover/src/internal/project/textfile"
	"carryover/src/internal/project/workspace/workspacetest"
)

func TestTheViewerOffersProjectsThatAreNotOff(t *testing.T) {
	env := workspacetest.Env(t)
	ids := map[string]string{}
	for _, name := range []string{"shop", "blog", "payroll"} {
		w := workspacetest.Open(t, env, name)
		if _, err := w.Writable(); err != nil {
			t.Fatal(err)
		}
		ids[name] = w.Project.ID
	}
	if err := textfile.Write(env.SettingsFile(), []byte("projects:\n  payroll:\n    mode: off\n")); err != nil {
		t.Fatal(err)
	}
	viewer, err := Listen(workspacetest.Open(t, env, "shop"), "", 0)
	if err != nil {
		t.Fatal(err)
	}
	go viewer.Serve(t.Context()) //nolint:errcheck // the requests below would fail

	get := func(route string) (int, string) {
		response, err := http.Get(viewer.origin() + route + "&token=" + viewer.token)
		if err != nil {
			t.Fatal(err)
		}
		defer response.Body.Close()
		body, _ := io.ReadAll(response.Body)
		return response.StatusCode, string(body)
	}
	if _, listed := get("/api/projects?"); !strings.Contains(listed, ids["blog"]) || strings.Contains(listed, "payroll") {
		t.Errorf("the projects are %s", listed)
	}
	for name, want := range map[string]int{"blog": http.StatusOK, "payroll": http.StatusNotFound} {
		if status, body := get("/api/memories?project=" + ids[name]); status != want {
			t.Errorf("%s: %d %s", name, status, body)
		}
	}
}
