package vault_test

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"carryover/src/internal/vault/vaulttest"
)

func link(t *testing.T, target, name string) {
	if err := os.Symlink(target, name); err != nil {
		t.Skipf("no symbolic links here: %v", err)
	}
}

func TestWhichFilesAreNotes(t *testing.T) {
	v := vaulttest.New(t, map[string]string{
		"a.md": "", "x/B.MD": "", "x/pic.png": "", ".obsidian/c.md": "", "x/.d.md": "", "graphify-out/e.md": "", "dir.md/f.md": "",
		"../vault-old/a.md": "", "../elsewhere/g.md": "",
	})
	link(t, ".", v.Abs("x/loop"))
	link(t, "..", v.Abs("up"))
	link(t, "a.md", v.Abs("again.md"))
	link(t, "self.md", v.Abs("self.md"))
	link(t, "../elsewhere", v.Abs("shared"))
	link(t, "../elsewhere", v.Abs("twice"))
	link(t, "vault", v.Abs("../alias"))

	all, err := v.List()
	var paths []string
	for _, note := range all.Notes {
		paths = append(paths, note.Path)
	}
	if want := []string{"a.md", "dir.md/f.md", "shared/g.md", "x/B.MD"}; err != nil || !slices.Equal(paths, want) || len(all.Attachments) != 1 {
		t.Errorf("listed %q and %q, %v", paths, all.Attachments, err)
	}

	for file, want := range map[string]string{
		"a.md": "a.md", "x/B.MD": "x/B.MD", "deleted.md": "deleted.md", "../alias/a.md": "a.md", "x/loop/B.MD": "x/B.MD",
		"again.md": "a.md", "shared/g.md": "shared/g.md",
		"../vault-old/a.md": "", "up/vault-old/a.md": "", ".obsidian/c.md": "", "x/.d.md": "", "x/pic.png": "", "graphify-out/e.md": "",
	} {
		if got, ok := v.NotePath(v.Abs(file)); got != want || ok != (want != "") {
			t.Errorf("%s is %q, want %q", file, got, want)
		}
	}
	if alias := vaulttest.At(t, v.Abs("../alias")); filepath.Base(alias.DataDir) != filepath.Base(v.DataDir) {
		t.Error("a vault has a second database under another name")
	}
}

func TestRepeatedNamesResolveAsInObsidian(t *testing.T) {
	paths := []string{"N.md", "a/N.md", "a/M.md", "b/c/M.md", "long/way/round/M.md", "Cafe\u0301.md", "v1.2.md", "K.md", "k.md"}
	for _, c := range [][3]string{
		{"a/x.md", "n", "N.md"}, {"a/x.md", "./N", "a/N.md"}, {"x.md", "A/n.md", "a/N.md"}, {"a/x.md", "/M", ""},
		{"x.md", "M", "a/M.md"}, {"b/x.md", "M", "b/c/M.md"}, {"x.md", "round/M", "long/way/round/M.md"}, {"x.md", "ound/M", ""},
		{"b/c/x.md", "../../a/M.md", "a/M.md"}, {"x.md", "CAFÉ", "Cafe\u0301.md"}, {"x.md", "v1.2", "v1.2.md"}, {"x.md", "k", "k.md"},
	} {
		if got := resolve(paths, c[0], c[1]); got != c[2] {
			t.Errorf("[[%s]] in %s is %q, want %q", c[1], c[0], got, c[2])
		}
	}
}

// steps is a context that ends after so many looks at it.
type steps struct {
	context.Context
	left int
}

func (s *steps) Err() error {
	if s.left--; s.left < 0 {
		return context.DeadlineExceeded
	}
	return nil
}

func TestConventionScanReadsLikelyNotesFirst(t *testing.T) {
	files := map[string]string{"z/Conventions/go/Errors.md": "#convention/go", "z/Hidden.md": "#Convention/x", "z/rules.md": "`#convention/no`"}
	for i := range 100 {
		files[fmt.Sprint(i, ".md")] = "text"
	}
	v := vaulttest.New(t, files)
	for limit, want := range map[int]int{0: 0, 30: 1, 1000: 2} {
		if got := v.Conventions(&steps{t.Context(), limit}); len(got) != want || want > 0 && got[0].Title != "Errors" {
			t.Errorf("in %d steps: %+v", limit, got)
		}
	}
}
