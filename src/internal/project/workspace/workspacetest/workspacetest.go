// Package workspacetest gives a test an empty machine to open workspaces on.
package workspacetest

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"carryover/src/internal/project/config"
	"carryover/src/internal/project/workspace"
)

// Env has a home of its own, works in its folder "shop", and has only the given
// variables, as NAME=VALUE. It has no program, so no worker starts: a test runs the jobs itself.
func Env(t testing.TB, variables ...string) config.Env {
	t.Helper()
	home, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	env := config.Env{Home: home, Dir: filepath.Join(home, "shop"), Now: time.Now, Environ: func() []string { return variables }}
	env.Getenv = func(name string) string {
		for _, pair := range variables {
			value, ok := strings.CutPrefix(pair, name+"=")
			if ok {
				return value
			}
		}
		return ""
	}
	if err := os.Mkdir(env.Dir, 0o700); err != nil {
		t.Fatal(err)
	}
	return env
}

// Open is the workspace of a folder in the home, which it makes. The end of the test closes it.
func Open(t testing.TB, env config.Env, folder string) *workspace.Workspace {
	t.Helper()
	dir := filepath.Join(env.Home, folder)
	if err := os.MkdirAll(dir, 0o700); err != nil {
		t.Fatal(err)
	}
	w := workspace.At(env, dir, workspace.Patient)
	t.Cleanup(func() { _ = w.Close() })
	return w
}
