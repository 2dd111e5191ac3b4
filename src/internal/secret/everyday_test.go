package secret

import (
	"os"
	"strings"
	"testing"
)

func cases(t *testing.T, file string) []string {
	t.Helper()
	raw, err := os.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	var lines []string
	for line := range strings.Lines(string(raw)) {
		line = strings.TrimRight(line, "\r\n")
		if line != "" && !strings.HasPrefix(line, "# ") {
			lines = append(lines, strings.ReplaceAll(line, "↵", "\n"))
		}
	}
	return lines
}

func TestEverydayShapesAreRedacted(t *testing.T) {
	samples := map[string][]string{
		"password": {"hunter22x", "Winter2026!", "Tr0ub4dor&3"},
		"key":      {fake(mixed, 32, 1), fake(mixed, 24, 2), fake(mixed, 48, 3)},
		"hex":      {fake("0123456789abcdef", 32, 4), fake("0123456789abcdef", 64, 5)},
		"base64":   {"aHVudGVyMjI=", fake(mixed, 32, 6)},
		"pin":      {"4821"},
		"words":    {"apple river stone cloud tiger maple ocean brick lemon piano quilt zebra"},
	}
	var values []string
	for _, line := range cases(t, "testdata/everyday.txt") {
		if !strings.Contains(line, "§") {
			values = nil
			for kind := range strings.FieldsSeq(strings.Trim(line, "[]")) {
				values = append(values, samples[kind]...)
			}
			continue
		}
		for _, value := range values {
			expect(t, strings.Replace(line, "§", value, 1), strings.Replace(line, "§", mark, 1))
		}
	}
}

func TestATokenWithoutADigitIsKnownByItsPrefix(t *testing.T) {
	expect(t, "use gldt-"+"XKdRqbn_wTZHcuLmPAVe", "use "+mark)
	expect(t, "use glrt-Shared-Runner-Settings", "use glrt-Shared-Runner-Settings")
}

func TestEverydayTextStays(t *testing.T) {
	for _, line := range cases(t, "testdata/ordinary.txt") {
		expect(t, line, line)
	}
}
