package transcript

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"os"
	"path/filepath"
	"strings"
	"time"
)

// MaxLine is the longest line that is read, in bytes. Longer ones are skipped.
const MaxLine = 64 << 20

// Position says how far a transcript has been read.
type Position struct {
	// Resume is where to read from next time: the start of the last turn,
	// which may yet grow. The caller moves it.
	Resume int64
	// End is the end of the last whole line, and Mark a checksum of the bytes
	// before it, by which a file that was replaced is noticed.
	End  int64
	Mark uint32
}

// Tally counts the lines past the position that reading began with.
type Tally struct {
	Records  int
	Damaged  int
	Overlong int
	// FirstDamaged is the byte offset of the first line that was skipped.
	FirstDamaged int64
}

// Reader streams one transcript.
type Reader struct {
	Tally
	// Resume is the offset at which reading began.
	Resume int64
	Size   int64

	file    *os.File
	lines   *bufio.Reader
	offset  int64
	counted int64
	parser  parser
}

// Open starts reading at a saved position, or from the top if the file no
// longer holds what was read before.
func Open(path string, from Position) (*Reader, error) { return open(path, from, 128<<10) }

func open(path string, from Position, buffer int64) (*Reader, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, err
	}
	if !info.Mode().IsRegular() {
		return nil, fmt.Errorf("%s is not a regular file", path)
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	r := &Reader{file: file, Size: info.Size()}
	if from.End > r.Size || r.mark(from.End) != from.Mark {
		from = Position{}
	}
	r.Resume, r.offset, r.counted = from.Resume, from.Resume, from.End
	r.parser = parser{
		session: strings.TrimSuffix(filepath.Base(path), ".jsonl"),
		at:      info.ModTime().UTC().Truncate(time.Second),
		pending: map[string]pendingCall{},
	}
	unread := r.Size - r.offset
	r.lines = bufio.NewReaderSize(io.NewSectionReader(file, r.offset, unread), int(min(unread+1, buffer)))
	return r, nil
}

// Close closes the file.
func (r *Reader) Close() error { return r.file.Close() }

// Unchanged reports whether the file has not grown since the saved position.
func (r *Reader) Unchanged() bool { return r.counted == r.Size }

// Position is how far reading has got, to be resumed from the given offset.
func (r *Reader) Position(resume int64) Position {
	return Position{Resume: resume, End: r.offset, Mark: r.mark(r.offset)}
}

func (r *Reader) mark(end int64) uint32 {
	tail := make([]byte, min(end, 512))
	n, _ := r.file.ReadAt(tail, end-int64(len(tail)))
	return crc32.ChecksumIEEE(tail[:n])
}

// Next returns the events of the next line that has any, and io.EOF at the
// end. The slice is valid until the next call. A last line that is half
// written is left for a later reading.
func (r *Reader) Next() ([]Event, error) {
	for {
		start := r.offset
		line, length, ended, err := r.line()
		if err != nil {
			return nil, err
		}
		if start == 0 {
			line = bytes.TrimPrefix(line, []byte("\xef\xbb\xbf"))
		}
		line = bytes.TrimSpace(line)
		var events []Event
		sound := length <= MaxLine
		if len(line) > 0 {
			events, sound = r.parser.parse(line, start)
		}
		if length == 0 || !sound && !ended {
			return nil, io.EOF
		}
		r.offset += length
		if start >= r.counted {
			r.count(start, length, len(line) > 0, sound)
		}
		if len(events) > 0 {
			return events, nil
		}
	}
}

func (t *Tally) count(start, length int64, filled, sound bool) {
	if !sound && t.Damaged+t.Overlong == 0 {
		t.FirstDamaged = start
	}
	switch {
	case length > MaxLine:
		t.Overlong++
	case !sound:
		t.Damaged++
	case filled:
		t.Records++
	}
}

// line measures a long line before it holds it, so that one past the limit
// takes no memory.
func (r *Reader) line() (line []byte, length int64, ended bool, err error) {
	for err = bufio.ErrBufferFull; errors.Is(err, bufio.ErrBufferFull); {
		line, err = r.lines.ReadSlice('\n')
		length += int64(len(line))
	}
	if ended = err == nil; !ended && !errors.Is(err, io.EOF) {
		return nil, 0, false, err
	}
	switch {
	case length > MaxLine:
		line = nil
	case length > int64(len(line)):
		line = make([]byte, length)
		if _, err := r.file.ReadAt(line, r.offset); err != nil {
			return nil, 0, false, err
		}
	}
	return line, length, ended, nil
}

// Head says where and when a transcript's session began.
type Head struct {
	Dir string
	At  time.Time
}

// ReadHead reads only as far as the first event that names its folder.
func ReadHead(path string) (Head, error) {
	r, err := open(path, Position{}, 8<<10)
	if err != nil {
		return Head{}, err
	}
	defer r.Close()
	for r.parser.firstDir == "" {
		if _, err := r.Next(); errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return Head{}, err
		}
	}
	return Head{Dir: r.parser.firstDir, At: r.parser.at}, nil
}
