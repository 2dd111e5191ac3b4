package secret

import (
	"bytes"
	"os"
	"path/filepath"
	"testing"

	"github.com/goccy/go-json"
)

// prose is what people and the assistant wrote in a folder of public transcripts.
func prose(tb testing.TB, folder string) []string {
	files, _ := filepath.Glob("../../../../shared/data/" + folder + "/*/*.jsonl")
	if len(files) == 0 {
		tb.Skip("no transcripts in ../shared/data")
	}
	var texts []string
	for _, file := range files {
		data, err := os.ReadFile(file)
		if err != nil {
			tb.Fatal(err)
		}
		for line := range bytes.Lines(data) {
			var typed struct{ Message struct{ Content string } }
			var blocks struct {
				Message struct {
					Content []struct{ Text, Thinking string }
				}
			}
			if json.Unmarshal(line, &typed) == nil {
				texts = append(texts, typed.Message.Content)
			} else if json.Unmarshal(line, &blocks) == nil {
				for _, b := range blocks.Message.Content {
					texts = append(texts, b.Text+b.Thinking)
				}
			}
		}
	}
	return texts
}

func TestRealProseIsLeftAlone(t *testing.T) {
	size := 0
	for _, text := range prose(t, "transcripts") {
		size += len(text)
		s := scanner{text: text}
		for at := s.next(); at.found(); at = s.next() {
			t.Errorf("taken for a secret: %q after %q", text[at.start:at.end], text[max(0, at.start-40):at.start])
		}
		if IsDump(text) {
			t.Errorf("taken for a dump: %.200q", text)
		}
	}
	if size < 100_000 {
		t.Errorf("only %d bytes of prose were read", size)
	}
	t.Logf("%d bytes of prose", size)
}

// These histories were scrubbed before they were published, so every redaction counts as a false one.
func TestFalseRedactionsAreRare(t *testing.T) {
	var texts, size, changed int
	for _, text := range prose(t, "histories") {
		size += len(text)
		texts += min(len(text), 1)
		if Holds(text) {
			changed++
		}
	}
	t.Logf("%d of %d texts (%d bytes) are changed", changed, texts, size)
	if changed*500 > texts {
		t.Error("that is more than 1 in 500")
	}
}

func BenchmarkRedact(b *testing.B) {
	texts, size := prose(b, "transcripts"), 0
	for _, text := range texts {
		size += len(text)
	}
	b.SetBytes(int64(size))
	for b.Loop() {
		for _, text := range texts {
			Redact(text)
		}
	}
}
