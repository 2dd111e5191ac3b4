package install

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"
)

// withTable gives a TOML file a table, whose text includes its heading. If the file has it
// already, only the table's own keys are replaced, and only with force. Every other byte stays.
func withTable(content []byte, name []string, text string, force bool) ([]byte, error) {
	if err := checkTOML(content); err != nil {
		return nil, fmt.Errorf("%w. Correct it and run this again", err)
	}
	newline := "\n"
	if bytes.Contains(content, []byte("\r\n")) {
		newline = "\r\n"
	}
	text = strings.ReplaceAll(text, "\n", newline)
	tables := tablesIn(content)
	at := slices.IndexFunc(tables, func(t table) bool { return slices.Equal(t.name, name) })
	var changed []byte
	switch {
	case bytes.Contains(content, []byte(text)):
		return content, nil
	case at >= 0 && !force:
		return nil, errDiffers
	case at >= 0:
		changed = tables[at].replaceKeys(content, text)
	case len(content) > 0:
		changed = slices.Concat(content, []byte(newline+text))
	default:
		changed = []byte(text)
	}
	if checkTOML(changed) != nil {
		return nil, fmt.Errorf("it writes %s inline, so no table can be added; write each of those as a [%[1]s.NAME] table", name[0])
	}
	return changed, nil
}

// replaceKeys puts a text in place of the table's heading and of the keys that the text has too.
func (t table) replaceKeys(content []byte, text string) []byte {
	ours := tablesIn([]byte(text))[0].keys
	changed := slices.Clone(content)
	for _, key := range slices.Backward(t.keys) {
		if slices.ContainsFunc(ours, func(our lines) bool { return slices.Equal(our.name, key.name) }) {
			changed = slices.Delete(changed, key.start, key.end)
		}
	}
	return slices.Replace(changed, t.start, t.end, []byte(text)...)
}

// withoutTable cuts a table, the tables below it and the line break that withTable put before it. It returns nil if nothing is left.
func withoutTable(content []byte, name []string) ([]byte, error) {
	if err := checkTOML(content); err != nil {
		return nil, fmt.Errorf("%w. Correct it and run this again", err)
	}
	var kept []byte
	from := 0
	for _, t := range tablesIn(content) {
		if len(t.name) < len(name) || !slices.Equal(t.name[:len(name)], name) {
			continue
		}
		before := content[from:t.start]
		from = t.lastLineEnd()
		shorter := bytes.TrimSuffix(bytes.TrimSuffix(before, []byte("\n")), []byte("\r"))
		if from == len(content) || len(shorter) == 0 || bytes.HasSuffix(shorter, []byte("\n")) {
			before = shorter
		}
		kept = append(kept, before...)
	}
	return append(kept, content[from:]...), nil
}

func checkTOML(content []byte) error {
	err := toml.Unmarshal(bytes.TrimPrefix(content, []byte(byteOrderMark)), new(any))
	fault, located := errors.AsType[*toml.DecodeError](err)
	if located {
		line, _ := fault.Position()
		return fmt.Errorf("line %d is not valid TOML: %w", line, err)
	}
	return err
}

// lines are the whole lines of a heading, or of a key with its value.
type lines struct {
	name       []string
	start, end int
}

// table is a heading, and the keys under it.
type table struct {
	lines
	keys []lines
}

func (t table) lastLineEnd() int {
	if len(t.keys) == 0 {
		return t.end
	}
	return t.keys[len(t.keys)-1].end
}

// tablesIn reads valid TOML.
func tablesIn(content []byte) (tables []table) {
	body := bytes.TrimPrefix(content, []byte(byteOrderMark))
	skipped := len(content) - len(body)
	lineEnd := func(r unstable.Range) int {
		_, rest, _ := bytes.Cut(body[r.Offset+r.Length:], []byte("\n"))
		return len(content) - len(rest)
	}
	var parser unstable.Parser
	parser.Reset(body)
	for parser.NextExpression() {
		node := parser.Expression()
		var found lines
		for key := node.Key(); key.Next(); {
			part := key.Node()
			found.name = append(found.name, string(part.Data))
			found.start = skipped + bytes.LastIndexByte(body[:part.Raw.Offset], '\n') + 1
			found.end = lineEnd(part.Raw)
		}
		if node.Kind != unstable.KeyValue {
			tables = append(tables, table{lines: found})
		} else if len(tables) > 0 {
			found.end = lineEnd(node.Raw)
			last := &tables[len(tables)-1]
			last.keys = append(last.keys, found)
		}
	}
	return tables
}
