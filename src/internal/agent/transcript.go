package agent

import (
	"cmp"
	"hash/crc32"
	"iter"
	"slices"
	"time"
)

// Transcript is a session's file, open for reading from a position.
type Transcript struct {
	Path string
	// Written is when the file last changed. It dates the records that have no time.
	Written time.Time
	// From is where reading began.
	From Position
	// Replaced says that the file no longer holds what was read before, so that reading began at the top.
	Replaced bool
	Tally    Tally
	// Err is what ended the reading early. Check it after a loop over events or records.
	Err error

	file *content
	// offset is that of the next line, and end that at which reading stops.
	offset, end int64
	// done is the offset before which all events have been handed out.
	done int64
}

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

// Open starts reading at a saved position, or from the top if the file no longer holds what was read before.
func Open(path string, from Position) (*Transcript, error) {
	file, err := openContent(path, false)
	if err != nil {
		return nil, err
	}
	t := &Transcript{Path: path, Written: file.written.UTC().Truncate(time.Second), file: file, end: file.Size()}
	t.Replaced = from.End > t.end || t.mark(from.End) != from.Mark
	if !t.Replaced {
		t.From = from
	}
	t.offset = t.From.Resume
	return t, nil
}

// Between reads a part of the same file again. It needs no closing.
func (t *Transcript) Between(start, end int64) *Transcript {
	return &Transcript{Path: t.Path, Written: t.Written, file: t.file, offset: start, end: end}
}

// Close closes the file.
func (t *Transcript) Close() error { return t.file.Close() }

// Unchanged reports whether the file has not grown since the saved position.
func (t *Transcript) Unchanged() bool { return t.From.End == t.end }

// Position is how far reading has got. During a loop over the events it leaves out the record in hand,
// so that a reading which is cut short is taken up again.
func (t *Transcript) Position() Position {
	return Position{Resume: t.From.Resume, End: t.done, Mark: t.mark(t.done)}
}

func (t *Transcript) mark(end int64) uint32 {
	tail := make([]byte, min(end, 512))
	n, _ := t.file.ReadAt(tail, end-int64(len(tail)))
	return crc32.ChecksumIEEE(tail[:n])
}

// Events yields the events that a client's adapter finds in the transcript.
func (t *Transcript) Events(client Adapter) iter.Seq[Event] {
	return func(yield func(Event) bool) {
		more := true
		err := client.Read(t, func(events []Event) bool {
			for i := 0; more && i < len(events); i++ {
				t.done = max(t.done, events[i].Offset)
				more = yield(events[i])
			}
			return more
		})
		t.Err = cmp.Or(t.Err, err)
		if more {
			t.done = t.offset
		}
	}
}

// Events opens a transcript at a position, yields its events and closes it. An error is the last thing yielded.
func Events(client Adapter, path string, from Position) iter.Seq2[Event, error] {
	return func(yield func(Event, error) bool) {
		t, err := Open(path, from)
		if err != nil {
			yield(Event{}, err)
			return
		}
		defer t.Close()
		for e := range t.Events(client) {
			if !yield(e, nil) {
				return
			}
		}
		if t.Err != nil {
			yield(Event{}, t.Err)
		}
	}
}

// ReadWhole is Adapter.Read for a transcript that can only be understood from its top. load returns all
// its events, with offsets that rise, stay the same as the file grows, and are less than its size.
func (t *Transcript) ReadWhole(load func(*Transcript) []Event, yield func([]Event) bool) error {
	t.offset = 0
	events := load(t)
	if t.Err == nil {
		yield(slices.DeleteFunc(events, func(e Event) bool { return e.Offset < t.From.Resume }))
	}
	return t.Err
}
