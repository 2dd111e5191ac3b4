// Package vaulttest makes vaults for tests and benchmarks.
package vaulttest

import (
	"os"
	"path/filepath"
	"runtime"
	"testing"

	"carryover/src/bench/sample"
	"carryover/src/internal/project/config"
	"carryover/src/internal/vault"
)

// New makes a vault that holds files, given as paths and their contents.
func New(t testing.TB, files map[string]string) vault.Vault {
	t.Helper()
	root := filepath.Join(t.TempDir(), "vault")
	must(t, os.Mkdir(root, 0o755))
	v := At(t, root)
	for path, content := range files {
		Write(t, v, path, content)
	}
	return v
}

// At finds the vault at root, with a data folder of its own.
func At(t testing.TB, root string) vault.Vault {
	t.Helper()
	dir, err := os.Getwd()
	must(t, err)
	v, err := vault.Find(config.Env{Getenv: func(string) string { return "" }, Home: t.TempDir(), Dir: dir}, root)
	must(t, err)
	return v
}

// Write saves one file in the vault.
func Write(t testing.TB, v vault.Vault, path, content string) {
	t.Helper()
	must(t, os.MkdirAll(filepath.Dir(v.Abs(path)), 0o755))
	must(t, os.WriteFile(v.Abs(path), []byte(content), 0o644))
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// Shared is a path in the test data kept beside the repository. The test is
// skipped if it is absent. It serves packages directly under src/internal.
func Shared(t testing.TB, path string) string {
	t.Helper()
	_, thisFile, _, _ := runtime.Caller(0)
	path = filepath.Join(filepath.Dir(thisFile), "..", "..", "..", "..", "..", "shared", "data", path)
	if _, err := os.Stat(path); err != nil {
		t.Skipf("the shared test data is absent: %v", err)
	}
	return path
}

// Generate makes a vault of so many notes, the same each time.
func Generate(t testing.TB, notes int) vault.Vault {
	t.Helper()
	v := New(t, nil)
	source := sample.New(1)
	for n := range notes {
		path, content := source.Note(n, notes)
		Write(t, v, path, content)
	}
	return v
}
