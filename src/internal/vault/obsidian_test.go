package vault_test

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/goccy/go-json"

	"carryover/src/internal/vault"
	"carryover/src/internal/vault/vaulttest"
)

// recorded is a note beside what Obsidian parsed from it.
type recorded struct {
	FilePath, FileContents string
	GetAllTags             []string
	ResolveLinkToPath      map[string]string
	CachedMetadata         struct{ Links, Embeds, FrontmatterLinks []struct{ Link string } }
}

func TestAgreesWithObsidian(t *testing.T) {
	files, _ := filepath.Glob(filepath.Join(vaulttest.Shared(t, "obsidian"), "*.json"))
	all, contents, paths := make([]recorded, len(files)), map[string]string{}, map[string]bool{}
	for i, file := range files {
		raw, err := os.ReadFile(file)
		if err == nil {
			err = json.Unmarshal(raw, &all[i])
		}
		if err != nil {
			t.Fatal(err)
		}
		contents[all[i].FilePath], paths[all[i].FilePath] = all[i].FileContents, true
		for _, path := range all[i].ResolveLinkToPath {
			paths[path] = true
		}
	}
	v, agreed := vaulttest.New(t, contents), 0
	for _, r := range all {
		note := v.Read(r.FilePath).Parse()
		var ours, theirs []string
		for _, tag := range note.Tags {
			ours = append(ours, "#"+tag)
		}
		for _, link := range note.Links {
			kind := link.Relation
			if kind != vault.LinksTo && kind != vault.Embeds {
				kind = "property"
			}
			ours = append(ours, kind+" "+link.Target)
		}
		for _, tag := range r.GetAllTags {
			theirs = append(theirs, strings.ToLower(tag))
		}
		meta := r.CachedMetadata
		for kind, links := range map[string][]struct{ Link string }{vault.LinksTo: meta.Links, vault.Embeds: meta.Embeds, "property": meta.FrontmatterLinks} {
			for _, link := range links {
				theirs = append(theirs, kind+" "+link.Link)
			}
		}
		for target, path := range r.ResolveLinkToPath {
			got := r.FilePath
			if file := (vault.Link{Target: target}).File(); file != "" {
				got = resolve(slices.Collect(maps.Keys(paths)), r.FilePath, file)
			}
			ours, theirs = append(ours, target+" is "+got), append(theirs, target+" is "+path)
		}
		slices.Sort(ours)
		slices.Sort(theirs)
		if ours, theirs = slices.Compact(ours), slices.Compact(theirs); slices.Equal(ours, theirs) {
			agreed++
		} else {
			t.Logf("%s disagrees:\n  ours     %q\n  Obsidian %q", r.FilePath, ours, theirs)
		}
	}
	t.Logf("%d of %d notes agree", agreed, len(all))
	if agreed == 0 || agreed*100 < len(all)*98 {
		t.Error("fewer than 98% agree")
	}
}

func resolve(paths []string, from, file string) string {
	namesakes := slices.DeleteFunc(slices.Clone(paths), func(p string) bool { return vault.Name(p) != vault.Name(file) })
	path, _ := vault.ByName(namesakes)[vault.Name(file)].Resolve(from, file)
	return path
}

func TestReadsARealVault(t *testing.T) {
	v := vaulttest.At(t, vaulttest.Shared(t, "vault"))
	all, err := v.List()
	if err != nil || len(all.Notes) == 0 {
		t.Fatalf("no notes, %v", err)
	}
	paths := slices.DeleteFunc(all.Attachments, func(path string) bool { return !vault.IsMarkdown(path) }) // the templates
	for _, file := range all.Notes {
		paths = append(paths, file.Path)
	}
	if len(paths) != 103 {
		t.Fatalf("%d notes and templates, want 103", len(paths))
	}
	for _, path := range paths {
		if note := v.Read(path).Parse(); note.Problem != "" {
			t.Errorf("%s: %s", path, note.Problem)
		}
	}
}
