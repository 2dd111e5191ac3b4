package graph

import (
	"os"
	"slices"
	"strings"

	"carryover/src/internal/textfile"
	"carryover/src/internal/vault"
)

// Excluded lists the patterns that the last build kept out of the graph.
func Excluded(v vault.Vault) []string {
	raw, _ := os.ReadFile(dataFile(v, excludeFile)) // there is none without patterns
	return strings.FieldsFunc(string(raw), func(r rune) bool { return r == '\n' })
}

// obeysExclude reports whether the graph was built under the vault's present
// patterns. If not, it may hold an excluded note and must not be read.
func obeysExclude(v vault.Vault) bool { return slices.Equal(Excluded(v), v.Exclude) }

// underExclude runs a build, and records the patterns that it obeyed.
func underExclude(v vault.Vault, build func() error) error {
	if obeysExclude(v) {
		return build()
	}
	record := func(patterns ...string) error {
		return textfile.Write(dataFile(v, excludeFile), []byte(strings.Join(patterns, "\n")))
	}
	// Until the build has finished, the graph suits neither the old patterns nor the new.
	if err := record(slices.Concat(Excluded(v), v.Exclude, []string{"(being built)"})...); err != nil {
		return err
	}
	if err := build(); err != nil {
		return err
	}
	return record(v.Exclude...)
}
