package graph_test

import (
	"strings"
	"testing"

	"carryover/src/internal/vault/vaulttest"
)

func TestAMissingAttachmentIsBrokenButDeservesNoNote(t *testing.T) {
	const text = "![[logo.PNG]] [[Node.js]]"
	l := must(built(t, vaulttest.New(t, map[string]string{"a.md": text, "b.md": text, "c.md": text})).Lint())
	if len(l.Broken) != 2 || len(l.Recurring) != 1 || l.Recurring[0].Text != "[[Node.js]]" {
		t.Errorf("%+v", l)
	}
}

func TestLint(t *testing.T) {
	const contract, prose = "scope/global, type/x", "Rotate the signing keys every quarter, revoke old certificates, and tell support before the window opens."
	x := built(t, vaulttest.New(t, map[string]string{
		"Keys.md":                note("Key rotation.", contract, prose+" [[Vault agent]]"),
		"Rotation.md":            note("Key rotation.", contract, prose+" Really. [[vault agent]]"),
		"Deploy checklist.md":    note("Before.", contract, "[[Vault agent]] [[Typo]]"),
		"x/checklist-deploys.md": note("After.", "scope/global", strings.Repeat("word ", 1600)),
		"journal/2026-01-02.md":  "[[Long gone]]",
		"2026-01-02.md":          note("A day.", contract, ""),
		"2026-02-01.md":          note("A day.", contract, ""),
	}))
	same(t, strings.Split(must(x.Lint()).Text(10), "\n"),
		"Possible duplicates (2)", "- similar text: Keys.md, Rotation.md", "- same name: Deploy checklist.md, x/checklist-deploys.md", "",
		"Recurring, with no note (1)", "- [[Vault agent]] (linked from Deploy checklist.md, Keys.md, Rotation.md)", "",
		"Oversized notes (1)", "- x/checklist-deploys.md: 1600 words", "",
		"Broken links (2)", "- [[Vault agent]] in Deploy checklist.md, Keys.md, Rotation.md", "- [[Typo]] in Deploy checklist.md", "",
		"Missing frontmatter (1)", "- x/checklist-deploys.md lacks a facet tag (such as type/…, client/…, tool/… or convention/…)", "")
}
