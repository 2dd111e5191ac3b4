package agent

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
)

// MaxDocument is the largest transcript that is read as one JSON document, in bytes.
const MaxDocument = 256 << 20

// ReadAhead is the size of the buffer with which a transcript is read.
const ReadAhead = 256 << 10

// Parser adds the events of a line to a script, and reports whether the line is a record.
type Parser func(line []byte, offset int64) bool

// Each gives the next line that is a record to a parser. The error at the end is io.EOF.
func (l *Lines) Each(parse Parser) error {
	_, err := l.Read(func(line []byte) bool { return line[0] == '{' && parse(line, l.offset) })
	return err
}

// All gives every remaining line to a parser.
func (l *Lines) All(parse Parser) error {
	for {
		err := l.Each(parse)
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return err
		}
	}
}

// Stream is the transcript of a client that never changes what it has written.
func Stream(lines *Lines, script *Script, parse Parser) Transcript {
	return &stream{lines, script, parse}
}

type stream struct {
	*Lines
	script *Script
	parse  Parser
}

func (s *stream) Next() ([]Event, error) {
	s.script.Events = s.script.Events[:0]
	for len(s.script.Events) == 0 {
		if err := s.Each(s.parse); err != nil {
			return nil, err
		}
	}
	return s.script.Events, nil
}

// OpenWhole opens a transcript that can only be understood from its top. load returns all
// its events, with offsets that rise, stay the same as the file grows, and are less than its size.
func OpenWhole(path string, from Position, load func(*Lines) ([]Event, error)) (Transcript, error) {
	lines, err := OpenLines(path, from, ReadAhead)
	if err != nil {
		return nil, err
	}
	return &whole{Lines: lines, load: load}, nil
}

type whole struct {
	*Lines
	// load is nil once it has been called.
	load   func(*Lines) ([]Event, error)
	unread []Event
}

func (w *whole) Next() ([]Event, error) {
	if w.load != nil {
		w.offset = 0
		w.buffer = section(w.file, 0, w.size, ReadAhead)
		events, err := w.load(w.Lines)
		if err != nil {
			return nil, err
		}
		w.load = nil
		w.unread = slices.DeleteFunc(events, func(e Event) bool { return e.Offset < w.from.Resume })
	}
	if len(w.unread) == 0 {
		return nil, io.EOF
	}
	next := w.unread[:1]
	w.unread = w.unread[1:]
	return next, nil
}

// Position ends at the first event that has not been handed out, so that a reading that is cut short is taken up again.
func (w *whole) Position() Position {
	position := w.Lines.Position()
	if len(w.unread) > 0 {
		position.End = w.unread[0].Offset
		position.Mark = w.mark(position.End)
	}
	return position
}

// Document decodes the whole file as one JSON value.
func (l *Lines) Document(v any) error {
	if l.size > MaxDocument {
		return &UnreadableError{Path: l.file.name, Why: fmt.Sprintf("it is one JSON document of over %d MB", MaxDocument>>20)}
	}
	content := make([]byte, l.size)
	if _, err := l.file.ReadAt(content, 0); err != nil {
		return fmt.Errorf("read %s: %w", l.file.name, err)
	}
	if !Decode(bytes.TrimPrefix(content, []byte(ByteOrderMark)), v) {
		return &UnreadableError{Path: l.file.name, Why: "it is cut short or damaged, and is not valid JSON"}
	}
	l.offset = l.size
	l.tally.Records++
	return nil
}

// First decodes the first record of a file that has one on each line. A file without any leaves v as it is.
func First(path string, v any) error {
	const buffer = 8 << 10
	file, err := openContent(path, true)
	if err != nil {
		return err
	}
	lines := linesOf(file, Position{}, buffer)
	defer lines.Close()
	err = lines.Each(func(line []byte, _ int64) bool { return Decode(line, v) })
	if errors.Is(err, io.EOF) {
		return nil
	}
	return err
}
