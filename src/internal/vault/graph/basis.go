package graph

import (
	"fmt"
	"os"
	"slices"
	"strings"

	"carryover/src/internal/project/textfile"
	"carryover/src/internal/vault"
)

// rulesLine names the rules by which notes are read. Raise its number whenever packages
// vault, words or secret make something else of the same note: every graph is then built anew.
const rulesLine = "# rules 3"

// A basis is what a graph was built under. Under another, it may hold an
// excluded note, a secret or terms that no query has, and must not be read.
type basis struct {
	currentRules bool
	exclude      []string
}

func readBasis(v vault.Vault) basis {
	raw, _ := os.ReadFile(dataFile(v, basisFile)) // there is none before the first build
	patterns, current := strings.CutPrefix(string(raw), rulesLine+"\n")
	lines := strings.FieldsFunc(patterns, func(r rune) bool { return r == '\n' })
	return basis{current, slices.DeleteFunc(lines, func(line string) bool { return strings.HasPrefix(line, "# rules ") })}
}

func (b basis) write(v vault.Vault) error {
	text := strings.Join(b.exclude, "\n")
	if b.currentRules {
		text = rulesLine + "\n" + text
	}
	if err := textfile.Write(dataFile(v, basisFile), []byte(text)); err != nil {
		return fmt.Errorf("record what the graph is built under: %w", err)
	}
	return nil
}

// Excluded lists the patterns that the last build kept out of the graph.
func Excluded(v vault.Vault) []string { return readBasis(v).exclude }

// isCurrent reports whether the graph was built under today's rules and the vault's present patterns.
func isCurrent(v vault.Vault) bool {
	was := readBasis(v)
	return was.currentRules && slices.Equal(was.exclude, v.Exclude)
}
