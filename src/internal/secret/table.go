package secret

import "strings"

// A column holds the secrets of a table in Markdown, CSV or TSV, under a heading that says so.
type column struct {
	delimiter string // empty outside a table
	index     int
	cells     int
	kind      label
}

// notice starts a column if the label text[start:end] ends a heading.
func (c *column) notice(text string, start, end int, kind label) {
	near := within(text, end)
	after := strings.TrimLeft(near[end:], " *`\"")
	if after == "" || strings.IndexByte("|,;\t\r\n", after[0]) < 0 {
		return
	}
	from := max(0, start-maxLook)
	from += strings.LastIndexByte(text[from:start], '\n') + 1
	row := near[from:until(near, end, newline, "")]
	for _, delimiter := range [...]string{"|", "\t", ",", ";"} {
		cells := strings.Count(row, delimiter) + 1
		// A heading is a word or two; a sentence with commas is none.
		if cells > 1 && strings.Count(strings.TrimSpace(row), " ") <= 3*cells && !strings.ContainsAny(row, "(=:{") {
			*c = column{delimiter, strings.Count(text[from:start], delimiter), cells, kind}
			return
		}
	}
}

// cellAfter finds the secret in the row that follows the line end at text[i].
func (c *column) cellAfter(text string, i int) span {
	if c.delimiter == "" || at(text, i+1) == '\n' && text[i] == '\r' {
		return span{}
	}
	start := i + 1
	row := text[start:until(text, start, newline, "")]
	if strings.Count(row, c.delimiter)+1 != c.cells {
		*c = column{}
		return span{}
	}
	for range c.index {
		start += strings.Index(text[start:], c.delimiter) + 1
	}
	cell, _, _ := strings.Cut(text[start:i+1+len(row)], c.delimiter)
	v := strings.Trim(cell, " `\"'")
	if !generated(v) && (c.kind != passwordLabel || !chosen(v)) || c.kind == weakLabel && isHash(v) {
		return span{}
	}
	start += strings.Index(cell, v)
	return span{start, start + len(v)}
}
