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

// withTable appends a table, whose text includes its heading, to a TOML file. Every other byte stays.
func withTable(content []byte, name []string, table string, force bool) ([]byte, error) {
	newline := "\n"
	if bytes.Contains(content, []byte("\r\n")) {
		newline = "\r\n"
	}
	table = strings.ReplaceAll(table, "\n", newline)
	if bytes.Contains(content, []byte(table)) {
		return content, nil
	}
	rest, err := withoutTable(content, name)
	if err != nil {
		return nil, err
	}
	if len(rest) < len(content) && !force {
		return nil, errors.New("it has a carryover server that differs from this program's; add --force to replace it")
	}
	if len(rest) > 0 {
		table = newline + table
	}
	added := slices.Concat(rest, []byte(table))
	if err := checkTOML(added); err != nil {
		return nil, fmt.Errorf("it cannot take the table %s: %w. Add this by hand:\n%s", strings.Join(name, "."), err, table)
	}
	return added, nil
}

// withoutTable cuts a table, the tables below it and the line break that withTable put before it. It returns nil if nothing is left.
func withoutTable(content []byte, name []string) ([]byte, error) {
	if err := checkTOML(content); err != nil {
		return nil, fmt.Errorf("%w. Correct it and run this again", err)
	}
	kept := slices.Clone(content)
	for _, table := range slices.Backward(tablesIn(content)) {
		if len(table.name) < len(name) || !slices.Equal(table.name[:len(name)], name) {
			continue
		}
		before, after := kept[:table.start], kept[table.end:]
		shorter := bytes.TrimSuffix(bytes.TrimSuffix(before, []byte("\n")), []byte("\r"))
		if len(after) == 0 || bytes.HasSuffix(shorter, []byte("\n")) {
			before = shorter
		}
		kept = slices.Concat(before, after)
	}
	if len(kept) == 0 {
		return nil, nil
	}
	return kept, nil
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

// table is the whole lines from a heading to the last value under it.
type table struct {
	name       []string
	start, end int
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
		if node.Kind == unstable.KeyValue {
			if len(tables) > 0 {
				tables[len(tables)-1].end = lineEnd(node.Raw)
			}
			continue
		}
		var heading table
		for key := node.Key(); key.Next(); {
			part := key.Node()
			heading.name = append(heading.name, string(part.Data))
			heading.start = skipped + bytes.LastIndexByte(body[:part.Raw.Offset], '\n') + 1
			heading.end = lineEnd(part.Raw)
		}
		tables = append(tables, heading)
	}
	return tables
}
