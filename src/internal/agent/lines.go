package agent

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"time"
)

// MaxLine is the longest line of a transcript that is read, in bytes. Longer ones are skipped.
const MaxLine = 64 << 20

// ByteOrderMark opens a file that some editors on Windows saved.
const ByteOrderMark = "\xef\xbb\xbf"

// Lines streams a file that has one record on each line and grows at its end.
// An adapter embeds it to get all of Transcript but Next.
type Lines struct {
	// Written is when the file last changed.
	Written time.Time

	file   *content
	buffer *bufio.Reader
	size   int64
	from   Position
	offset int64
	tally  Tally

	replaced bool
}

// OpenLines starts reading at a saved position, or from the top if the file no
// longer holds what was read before. It reads ahead by at most buffer bytes.
func OpenLines(path string, from Position, buffer int64) (*Lines, error) {
	file, err := openContent(path, false)
	if err != nil {
		return nil, err
	}
	return linesOf(file, from, buffer), nil
}

func linesOf(file *content, from Position, buffer int64) *Lines {
	l := &Lines{Written: file.written, file: file, size: file.Size()}
	l.replaced = from.End > l.size || l.mark(from.End) != from.Mark
	if !l.replaced {
		l.from = from
	}
	l.offset = l.from.Resume
	l.buffer = section(file, l.offset, l.size, buffer)
	return l
}

func section(file *content, start, end, buffer int64) *bufio.Reader {
	return bufio.NewReaderSize(io.NewSectionReader(file, start, end-start), int(min(end-start+1, buffer)))
}

// Between reads a part of the same file again. It needs no closing.
func (l *Lines) Between(start, end int64) *Lines {
	return &Lines{file: l.file, size: end, offset: start, buffer: section(l.file, start, end, 64<<10)}
}

// Close closes the file.
func (l *Lines) Close() error { return l.file.Close() }

// Unchanged reports whether the file has not grown since the saved position.
func (l *Lines) Unchanged() bool { return l.from.End == l.size }

// Replaced reports whether the file no longer holds what was read before.
func (l *Lines) Replaced() bool { return l.replaced }

// Tally counts the lines read past the saved position.
func (l *Lines) Tally() Tally { return l.tally }

// Position is how far reading has got. Its Resume is where it began.
func (l *Lines) Position() Position {
	return Position{Resume: l.from.Resume, End: l.offset, Mark: l.mark(l.offset)}
}

func (l *Lines) mark(end int64) uint32 {
	tail := make([]byte, min(end, 512))
	n, _ := l.file.ReadAt(tail, end-int64(len(tail)))
	return crc32.ChecksumIEEE(tail[:n])
}

// Read gives the next line that is a record to decode, which reports whether
// it is one, and returns the line's offset. The error at the end is io.EOF. A
// last line that is half written is left for a later reading.
func (l *Lines) Read(decode func(line []byte) bool) (offset int64, err error) {
	for {
		start := l.offset
		line, length, ended, err := l.line()
		if err != nil {
			return 0, fmt.Errorf("read the line at byte %d: %w", start, err)
		}
		if start == 0 {
			line = bytes.TrimPrefix(line, []byte(ByteOrderMark))
		}
		line = bytes.TrimSpace(line)
		blank := len(line) == 0 && length <= MaxLine
		sound := len(line) > 0 && decode(line)
		if length == 0 || !sound && !blank && !ended {
			return 0, io.EOF
		}
		l.offset += length
		if start >= l.from.End && !blank {
			l.tally.count(start, length, sound)
		}
		if sound {
			return start, nil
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

// line measures a long line before it holds it, so that one past the limit
// takes no memory.
func (l *Lines) line() (line []byte, length int64, ended bool, err error) {
	for err = bufio.ErrBufferFull; errors.Is(err, bufio.ErrBufferFull); {
		line, err = l.buffer.ReadSlice('\n')
		length += int64(len(line))
	}
	ended = err == nil
	if !ended && !errors.Is(err, io.EOF) {
		return nil, 0, false, err
	}
	switch {
	case length > MaxLine:
		line = nil
	case length > int64(len(line)):
		line = make([]byte, length)
		if _, err := l.file.ReadAt(line, l.offset); err != nil {
			return nil, 0, false, err
		}
	}
	return line, length, ended, nil
}
