package agent

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"iter"
)

// The longest line, and the largest file of one JSON document, that are read, in bytes. Longer lines are skipped.
const (
	MaxLine     = 64 << 20
	MaxDocument = 256 << 20
)

// ByteOrderMark opens a file that some editors on Windows saved.
const ByteOrderMark = "\xef\xbb\xbf"

const readAhead = 64 << 10

// Tally counts the lines past the position that reading began with.
type Tally struct {
	Records  int
	Damaged  int
	Overlong int
	// FirstDamaged is the byte offset of the first line that was skipped.
	FirstDamaged int64
	// OddStamp is the first stamp that could not be read as a time.
	OddStamp Stamp
	// OddType is the first type of message that was skipped although it says something.
	OddType string
}

// Line is a record as it is written.
type Line struct {
	Offset int64
	Text   []byte
}

// Records decodes each line that is a JSON object. Both values are valid until the next.
// A last line that is half written is left for a later reading.
func Records[R any](t *Transcript) iter.Seq2[Line, *R] {
	return func(yield func(Line, *R) bool) {
		left := t.end - t.offset
		in := bufio.NewReaderSize(io.NewSectionReader(t.file, t.offset, left), int(min(left+1, readAhead)))
		var record, empty R
		for {
			start := t.offset
			text, length, ended, err := t.line(in)
			if err != nil {
				t.Err = fmt.Errorf("read the line at byte %d: %w", start, err)
				return
			}
			if start == 0 {
				text = bytes.TrimPrefix(text, []byte(ByteOrderMark))
			}
			text = bytes.TrimSpace(text)
			record = empty
			blank := len(text) == 0 && length <= MaxLine
			sound := len(text) > 0 && text[0] == '{' && Decode(text, &record)
			if length == 0 || !sound && !blank && !ended {
				return
			}
			t.offset += length
			if start >= t.From.End && !blank {
				t.Tally.count(start, length, sound)
			}
			if sound && !yield(Line{start, text}, &record) {
				return
			}
		}
	}
}

func (t *Tally) count(start, length int64, sound bool) {
	if !sound && t.Damaged+t.Overlong == 0 {
		t.FirstDamaged = start
	}
	switch {
	case length > MaxLine:
		t.Overlong++
	case !sound:
		t.Damaged++
	default:
		t.Records++
	}
}

// line measures a long line before it holds it, so that one past the limit takes no memory.
func (t *Transcript) line(in *bufio.Reader) (text []byte, length int64, ended bool, err error) {
	for err = bufio.ErrBufferFull; errors.Is(err, bufio.ErrBufferFull); {
		text, err = in.ReadSlice('\n')
		length += int64(len(text))
	}
	ended = err == nil
	switch {
	case !ended && !errors.Is(err, io.EOF):
		return nil, 0, false, err
	case length > MaxLine:
		return nil, length, ended, nil
	case length == int64(len(text)):
		return text, length, ended, nil
	}
	text = make([]byte, length)
	_, err = t.file.ReadAt(text, t.offset)
	return text, length, ended, err
}

// NoteOddType tallies a message of the record in hand that is skipped because its type is unknown.
func (t *Transcript) NoteOddType(name string) {
	if t.Tally.OddType == "" && t.offset > t.From.End {
		t.Tally.OddType = name
	}
}

// First decodes the first record of a file that has one on each line. A file without any gives the zero value.
func First[R any](path string) (first R, err error) {
	file, err := openContent(path, true)
	if err != nil {
		return first, err
	}
	defer file.Close()
	t := &Transcript{file: file, end: file.Size()}
	for _, record := range Records[R](t) {
		return *record, nil
	}
	return first, t.Err
}

// Document decodes the whole file as one JSON value, or else sets Err.
func (t *Transcript) Document(v any) {
	if t.end > MaxDocument {
		t.Err = &UnreadableError{Path: t.Path, Why: fmt.Sprintf("it is one JSON document of over %d MB", MaxDocument>>20)}
		return
	}
	text := make([]byte, t.end)
	if _, err := t.file.ReadAt(text, 0); err != nil {
		t.Err = fmt.Errorf("read %s: %w", t.Path, err)
	} else if !Decode(bytes.TrimPrefix(text, []byte(ByteOrderMark)), v) {
		t.Err = &UnreadableError{Path: t.Path, Why: "it is cut short or damaged, and is not valid JSON"}
	}
	t.offset = t.end
	t.Tally.Records++
}
