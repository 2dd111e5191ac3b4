//go:build unix

package tests

import (
	"flag"
	"fmt"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/goccy/go-json"
	"pgregory.net/rapid"

	"carryover/src/internal/memory"
	"carryover/src/internal/secret"
)

// fewCases checks a property whose every case starts many processes. -rapid.checks
// and -rapid.seed ask for more, or for others.
func fewCases(t *testing.T, property func(*rapid.T)) {
	t.Helper()
	for name, value := range map[string]string{"rapid.checks": "40", "rapid.seed": "1", "rapid.nofailfile": "true"} {
		if f := flag.Lookup(name).Value; f.String() == flag.Lookup(name).DefValue {
			defer f.Set(f.String()) //nolint:errcheck // it held that value before
			must(t, f.Set(value))
		}
	}
	rapid.Check(t, property)
}

func (m *machine) jsonLines(name string, memories ...memory.Memory) string {
	var lines []byte
	for _, each := range memories {
		line, err := json.Marshal(each)
		must(m.t, err)
		lines = append(append(lines, line...), '\n')
	}
	putFile(m.t, filepath.Join(m.root, name), string(lines))
	return filepath.Join(m.root, name)
}

func TestNoDoorLetsASecretReachTheDisk(t *testing.T) {
	shapes := []string{"gh" + "p_%s", "sk-" + "ant-api03-%s", "postgres://shop:%s@db.example.com/shop", "API_" + "TOKEN=%s", "Authorization: Bearer %s", "<private>%s</private>"}
	fewCases(t, func(rt *rapid.T) {
		m := ruleMachine(t, "CARRYOVER_DEBUG=1")
		// The mark shows even where only a part of the secret was kept, or it was split into words.
		const mark = "zq7xk9"
		value := mark + strings.ToUpper(memory.NewID(fmt.Sprint(rapid.Int().Draw(rt, "a")))) + memory.NewID(fmt.Sprint(rapid.Int().Draw(rt, "b"))) + "R4t8Wv2Ym5"
		around := rapid.SampledFrom([]string{" %s ", " `%s` ", ` "%s", `, " (%s) ", "\n%s\n"}).Draw(rt, "around")
		// The padding moves the secret across the places where texts are clipped.
		padding := strings.Repeat("and so ", rapid.IntRange(0, 90).Draw(rt, "padding"))
		text := "the invoice service " + padding + "uses" + fmt.Sprintf(around, fmt.Sprintf(rapid.SampledFrom(shapes).Draw(rt, "shape"), value)) + "for staging"

		m.remember(text)
		m.remember("--global", text)
		m.run("edit", m.remember("A text to be replaced"), text)
		m.run("import", m.jsonLines("export.jsonl", memory.Memory{
			Kind: memory.Fix, Text: text, SessionID: text, Files: []string{text}, StaleReason: text, CreatedAt: time.Now(),
			Evidence: memory.Evidence{Quote: text, Branch: text}, Cues: memory.Cues{Command: text, Error: text},
		}))
		t.Run("mcp", func(t *testing.T) {
			own := *m
			own.t = t
			if answer, failed := own.connect().try("save", fields{"text": text, "kind": "todo"}); failed {
				rt.Error(answer)
			}
		})
		s := m.session("s1").prompt("Remember: "+text).todos(text).bash("go test ./...", "Exit code 1\nerror: "+text).reply(text)
		s.hook("user-prompt-submit", fields{"prompt": text})
		s.hook("post-tool-use-failure", fields{"tool_name": "Bash", "tool_input": fields{"command": "go test ./..."}, "error": "Exit code 1\nerror: " + text})
		s.stop()
		s.hook("pre-compact", fields{"custom_instructions": text})
		m.with("CARRYOVER_MODE=manual").hook("user-prompt-submit", fields{"prompt": "Remember: " + text})
		m.try(text, "hook", "stop")
		s.hook("session-end", nil)
		m.settle()
		if files := m.onDisk(mark); len(files) > 0 || len(m.search("invoice")) < 5 {
			rt.Fatalf("%q is in %q; %d memories have the rest", text, files, len(m.search("invoice")))
		}
	})
}

func anyMemory(t *rapid.T) memory.Memory {
	text := rapid.OneOf(rapid.String(), rapid.StringOfN(rapid.RuneFrom([]rune("ab \t\r\n\"\\<&é\u2028\uFEFF数😀\x00")), 0, 30, -1)).Filter(func(s string) bool { return !secret.Holds(s) })
	created := time.Unix(rapid.Int64Range(0, 4e9).Draw(t, "seconds"), rapid.Int64Range(0, 1e9-1).Draw(t, "nanos")).In(time.FixedZone("", 900*rapid.IntRange(-48, 56).Draw(t, "zone")))
	m := memory.Memory{
		ID: rapid.StringMatching(`[a-z0-9é/ .-]{1,20}`).Draw(t, "id"), Text: "x" + text.Draw(t, "text"), SessionID: text.Draw(t, "session"),
		Kind: rapid.SampledFrom(memory.Kinds).Draw(t, "kind"), Status: rapid.SampledFrom(memory.Statuses).Draw(t, "status"), Source: rapid.SampledFrom(memory.Sources).Draw(t, "source"),
		CreatedAt: created, LastSeen: created.Add(time.Duration(rapid.Int64Range(0, 1e16).Draw(t, "seen"))).UTC(), Count: rapid.IntRange(1, 1000).Draw(t, "count"),
		Files:    rapid.SliceOfNDistinct(rapid.StringMatching(`[a-zé /.]{1,20}`), 0, 3, rapid.ID).Draw(t, "files"),
		Evidence: memory.Evidence{MessageID: text.Draw(t, "message"), Branch: text.Draw(t, "branch"), Commit: text.Draw(t, "commit"), Quote: text.Draw(t, "quote")},
		Pinned:   rapid.Bool().Draw(t, "pinned"), Verified: rapid.Bool().Draw(t, "verified"), SupersededBy: text.Draw(t, "by"), StaleReason: text.Draw(t, "reason"),
		Cues: memory.Cues{Command: text.Draw(t, "command"), Error: text.Draw(t, "error")},
	}
	m.UpdatedAt = m.LastSeen.Add(time.Duration(rapid.Int64Range(0, 1e15).Draw(t, "updated")))
	m.Sessions = min(1, len(m.SessionID))
	if m.Kind == memory.Command && m.Verified {
		m.Text = rapid.SampledFrom([]string{"go test ./...", "cd api && CGO_ENABLED=0 go vet ./...", "uv run pytest -k 'a or b'"}).Draw(t, "check")
	}
	return m
}

func TestExportGivesBackWhatWasImported(t *testing.T) {
	fewCases(t, func(rt *rapid.T) {
		given := rapid.SliceOfNDistinct(rapid.Custom(anyMemory), 1, 40, func(m memory.Memory) string { return m.ID }).Draw(rt, "memories")
		m := ruleMachine(t)
		path := m.jsonLines("given.jsonl", given...)
		want := slices.Sorted(strings.Lines(fileText(t, path)))
		m.run("import", path)
		export := m.run("export")
		var got []memory.Memory
		for line := range strings.Lines(export) {
			got = append(got, memory.Memory{})
			must(t, json.Unmarshal([]byte(line), &got[len(got)-1]))
		}
		if got := slices.Sorted(strings.Lines(fileText(t, m.jsonLines("got.jsonl", got...)))); !reflect.DeepEqual(got, want) {
			rt.Fatalf("exported:\n%s\nimported:\n%s", got, want)
		}
		putFile(t, path, export)
		other := ruleMachine(t)
		for range 2 {
			if other.run("import", path); other.run("export") != export {
				rt.Fatalf("the second export differs from the first:\n%s", export)
			}
		}
	})
}
