package install

import (
	"bytes"
	strict "encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/goccy/go-json"
	"github.com/tailscale/hujson"
)

const byteOrderMark = "\uFEFF"

// document is a settings file as a syntax tree, so that what is not edited is
// written back byte for byte, and what is added follows the file's own layout.
type document struct {
	tree    hujson.Value
	root    *hujson.Object
	mark    string // the byte order mark, if the file has one
	newline string
	indent  string
}

func parse(raw []byte) (*document, error) {
	d := &document{newline: "\n", indent: "  "}
	raw, marked := bytes.CutPrefix(raw, []byte(byteOrderMark))
	if marked {
		d.mark = byteOrderMark
	}
	if bytes.Contains(raw, []byte("\r\n")) {
		d.newline = "\r\n"
	}
	if len(bytes.TrimSpace(raw)) == 0 {
		raw = []byte("{}" + d.newline)
	}
	// hujson alone would accept comments, and nesting deep enough to end the process.
	var fault *strict.SyntaxError
	if errors.As(strict.Unmarshal(raw, new(strict.RawMessage)), &fault) {
		line := 1 + bytes.Count(raw[:max(fault.Offset-1, 0)], []byte("\n"))
		return nil, fmt.Errorf("line %d is not plain JSON (UTF-8, no comments, no trailing commas): %w", line, fault)
	}
	tree, err := hujson.Parse(raw)
	if err != nil {
		return nil, fmt.Errorf("read it as JSON: %w", err)
	}
	d.tree = tree
	d.root, _ = tree.Value.(*hujson.Object)
	if d.root == nil {
		return nil, errors.New("it is not a JSON object")
	}
	if len(d.root.Members) > 0 {
		space := string(d.root.Members[0].Name.BeforeExtra)
		d.indent = space[strings.LastIndexByte(space, '\n')+1:]
	}
	return d, nil
}

func (d *document) bytes() []byte { return append([]byte(d.mark), d.tree.Pack()...) }

// member returns the value of a key, or nil. Of a repeated key the client takes
// the last.
func member(value hujson.ValueTrimmed, key string) hujson.ValueTrimmed {
	for _, m := range slices.Backward(members(value)) {
		if text(m.Name.Value) == key {
			return m.Value.Value
		}
	}
	return nil
}

// members, elements and text return nothing for a value of another type.

func members(value hujson.ValueTrimmed) []hujson.ObjectMember {
	object, ok := value.(*hujson.Object)
	if ok {
		return object.Members
	}
	return nil
}

func elements(value hujson.ValueTrimmed) []hujson.Value {
	array, ok := value.(*hujson.Array)
	if ok {
		return array.Elements
	}
	return nil
}

func text(value hujson.ValueTrimmed) string {
	literal, _ := value.(hujson.Literal)
	return literal.String()
}

// line is the space before something that is depth levels deep.
func (d *document) line(depth int) hujson.Extra {
	return hujson.Extra(d.newline + strings.Repeat(d.indent, depth))
}

// ensure returns the value of a key in an object at depth, and adds the key with
// the value empty if it is missing.
func (d *document) ensure(object *hujson.Object, depth int, key string, empty hujson.ValueTrimmed) hujson.ValueTrimmed {
	value := member(object, key)
	if value != nil {
		return value
	}
	if len(object.Members) == 0 {
		object.AfterExtra = d.line(depth)
	}
	object.Members = append(object.Members, hujson.ObjectMember{
		Name:  hujson.Value{BeforeExtra: d.line(depth + 1), Value: hujson.String(key)},
		Value: hujson.Value{BeforeExtra: hujson.Extra(" "), Value: empty},
	})
	return empty
}

// push appends an entry to an array at depth.
func (d *document) push(array *hujson.Array, depth int, entry group) error {
	raw, err := json.MarshalIndentWithOption(entry, strings.Repeat(d.indent, depth+1), d.indent, json.DisableHTMLEscape())
	if err != nil {
		return err
	}
	value, err := hujson.Parse(bytes.ReplaceAll(raw, []byte("\n"), []byte(d.newline)))
	if err != nil {
		return err
	}
	if len(array.Elements) == 0 {
		array.AfterExtra = d.line(depth)
	}
	array.Elements = append(array.Elements, hujson.Value{BeforeExtra: d.line(depth + 1), Value: value.Value})
	return nil
}

// drop removes the children of an array or object that unwanted picks, and
// reports whether that took the last of them.
func drop(container hujson.ValueTrimmed, unwanted func(hujson.ValueTrimmed) bool) (emptied bool) {
	switch c := container.(type) {
	case *hujson.Array:
		return dropFrom(&c.Elements, &c.AfterExtra, func(element *hujson.Value) *hujson.Value { return element }, unwanted)
	case *hujson.Object:
		return dropFrom(&c.Members, &c.AfterExtra, func(m *hujson.ObjectMember) *hujson.Value { return &m.Value }, unwanted)
	}
	return false
}

// dropFrom is drop for either kind of child. closing is the space before the closing bracket.
func dropFrom[T any](children *[]T, closing *hujson.Extra, valueOf func(*T) *hujson.Value, unwanted func(hujson.ValueTrimmed) bool) bool {
	before := len(*children)
	kept := slices.DeleteFunc(*children, func(child T) bool { return unwanted(valueOf(&child).Value) })
	*children = kept
	switch len(kept) {
	case before:
		return false
	case 0:
		*closing = nil
		return true
	}
	valueOf(&kept[len(kept)-1]).AfterExtra = nil // hujson would write a trailing comma after it
	return false
}
