package secret

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/goccy/go-json"
)

// written is what people and the assistant wrote in some folders of public transcripts.
func written(tb testing.TB, folders string) (prose, commands []string) {
	files, _ := filepath.Glob("../../../../shared/data/" + folders + "/*.jsonl")
	if len(files) == 0 {
		tb.Skip("no transcripts in ../shared/data")
	}
	for _, file := range files {
		data, err := os.ReadFile(file)
		if err != nil {
			tb.Fatal(err)
		}
		for line := range bytes.Lines(data) {
			var typed struct{ Message struct{ Content string } }
			var blocks struct {
				Message struct {
					Content []struct {
						Text, Thinking string
						Input          struct{ Command string }
					}
				}
			}
			if json.Unmarshal(line, &typed) == nil {
				prose = append(prose, typed.Message.Content)
			} else if json.Unmarshal(line, &blocks) == nil {
				for _, b := range blocks.Message.Content {
					prose = append(prose, b.Text+b.Thinking)
					commands = append(commands, b.Input.Command)
				}
			}
		}
	}
	empty := func(text string) bool { return text == "" }
	return slices.DeleteFunc(prose, empty), slices.DeleteFunc(commands, empty)
}

func TestRealProseIsLeftAlone(t *testing.T) {
	size := 0
	prose, _ := written(t, "transcripts/*")
	for _, text := range prose {
		size += len(text)
		for _, at := range secrets(text) {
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

// Every redaction counts as a false one here, so the figure is an upper bound.
func TestFalseRedactionsAreRare(t *testing.T) {
	prose, commands := written(t, "histories/*")
	for kind, texts := range map[string][]string{"prompts and replies": prose, "commands": commands} {
		changed := 0
		for _, text := range texts {
			if Holds(text) {
				changed++
			}
		}
		t.Logf("%d of %d %s are changed", changed, len(texts), kind)
		if len(texts) == 0 || changed*500 > len(texts) {
			t.Error("that is more than 1 in 500")
		}
	}
}

func BenchmarkRedact(b *testing.B) {
	texts, _ := written(b, "transcripts/*")
	size := 0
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
