package datadir

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"carryover/src/internal/project/config"
)

func folderWith(t *testing.T, files map[string]string) config.Env {
	dir := t.TempDir()
	for name, content := range files {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	variables := map[string]string{"CARRYOVER_HOME": dir}
	return config.Env{Getenv: func(name string) string { return variables[name] }, Now: time.Now}
}

func TestCheck(t *testing.T) {
	for _, c := range []struct {
		files    map[string]string
		stranger string
	}{
		{nil, ""},
		{map[string]string{"notes.txt": "mine", "backup/taxes.db": "mine"}, ""},
		{map[string]string{"projects.json": `[{"id":"shop-0123456789","name":"shop","clones":null}]`, "hooks/stop": "mine"}, ""},
		{map[string]string{"personal/memory.db": "damaged", "personal/memory.db.lock": "", "hooks/stop": "mine"}, ""},
		{map[string]string{"projects.json": `[{"id":"shop-production","name":"shop"}]`}, "projects.json"},
		{map[string]string{"hooks/stop": "mine"}, "stop"},
	} {
		err := Check(folderWith(t, c.files))
		if (err == nil) != (c.stranger == "") || err != nil && !strings.Contains(err.Error(), c.stranger) {
			t.Errorf("%q: %v", c.files, err)
		}
	}
}

func TestRemoveProjectLeavesTheRest(t *testing.T) {
	stays := map[string]bool{
		"projects/shop-0123456789/memory.db": false, "projects/shop-0123456789/memory.db.lock": false,
		"projects/shop-0123456789/memory.db.before-v1": false, "backup/shop-0123456789.db": false,
		"projects/shop-0123456789/notes.txt": true, "projects/blog-0123456789/memory.db.lock": true,
	}
	files := map[string]string{}
	for name := range stays {
		files[name] = ""
	}
	env := folderWith(t, files)
	if err := RemoveProject(env, "shop-0123456789"); err != nil {
		t.Fatal(err)
	}
	for name, want := range stays {
		if exists(filepath.Join(env.DataDir(), name)) != want {
			t.Errorf("%s should stay: %v", name, want)
		}
	}
}
