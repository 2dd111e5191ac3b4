// Package vaulttest makes vaults for tests and benchmarks.
package vaulttest

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"carryover/src/internal/project/config"
	"carryover/src/internal/vault"
)

// New makes a vault that holds files, given as paths and their contents.
func New(t testing.TB, files map[string]string) vault.Vault {
	t.Helper()
	root := filepath.Join(t.TempDir(), "vault")
	if err := os.Mkdir(root, 0o755); err != nil {
		t.Fatal(err)
	}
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
	if err != nil {
		t.Fatal(err)
	}
	v, err := vault.Find(config.Env{Getenv: func(string) string { return "" }, Home: t.TempDir(), Dir: dir}, root)
	if err != nil {
		t.Fatal(err)
	}
	return v
}

// Write saves one file in the vault.
func Write(t testing.TB, v vault.Vault, path, content string) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(v.Abs(path)), 0o755); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(v.Abs(path), []byte(content), 0o644); err != nil {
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

// Word is the generated vocabulary's word of that rank; 0 is the commonest.
func Word(rank int) string {
	const consonants, vowels = "bdfgklmnprtvz", "aiou"
	var b strings.Builder
	for rank += len(consonants) * len(vowels); rank > 0; rank /= len(consonants) * len(vowels) {
		b.WriteByte(consonants[rank%len(consonants)])
		b.WriteByte(vowels[rank/len(consonants)%len(vowels)])
	}
	return b.String() + "k"
}

// Title is the name of the generated note with that number.
func Title(note int) string {
	return fmt.Sprintf("%s %s %d", Word(note%997), Word(note%1009+500), note)
}

// Generate makes a vault of so many notes, the same each time. A note has
// frontmatter, four tags, six links and about 300 words (2.2 KB). Words and
// the hubs among link targets follow Zipf's law.
func Generate(t testing.TB, notes int) vault.Vault {
	t.Helper()
	v := New(t, nil)
	r := rand.New(rand.NewPCG(1, 2))
	vocabulary, hubs := rand.NewZipf(r, 1.1, 3, 50_000), rand.NewZipf(r, 1.2, 5, uint64(notes-1))
	sentence := func(length int) string {
		words := make([]string, length)
		for i := range words {
			words[i] = Word(int(vocabulary.Uint64()))
			if i%4 == 3 {
				words[i] = []string{"the", "of", "and", "with", "is"}[r.IntN(5)]
			}
		}
		return strings.Join(words, " ") + "."
	}
	for i := range notes {
		var b strings.Builder
		facet := fmt.Sprintf("tool/%s", Word(r.IntN(200)))
		if i%(notes/10+1) == 0 {
			facet = "convention/" + Word(i)
		}
		fmt.Fprintf(&b, "---\nsummary: %s\ntags: [scope/global, type/%s, client/%s, %s]\nrelated: \"[[%s]]\"\ncreated: 2025-01-%02d\n---\n",
			sentence(14), Word(r.IntN(8)), Word(r.IntN(40)+100), facet, Title(int(hubs.Uint64())), i%28+1)
		near := func() int { return (i + 1 + r.IntN(20)) % notes }
		for _, target := range []int{int(hubs.Uint64()), r.IntN(notes), near(), near(), r.IntN(notes + notes/10)} {
			fmt.Fprintf(&b, "\n## %s\n\n%s See [[%s]] and `%s`.\n\n- **%s** %s\n",
				sentence(3), sentence(35), Title(target), Word(r.IntN(5000)), Word(r.IntN(500)), sentence(15))
		}
		Write(t, v, fmt.Sprintf("area %d/%s.md", i/100, Title(i)), b.String())
	}
	return v
}
