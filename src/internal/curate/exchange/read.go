package exchange

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/goccy/go-json"

	"carryover/src/internal/memory"
	"carryover/src/internal/project/textfile"
)

// Content is what exports hold.
type Content struct {
	Memories []Memory
	// Tombstones are the project's, and PersonalTombstones the personal store's.
	Tombstones, PersonalTombstones []memory.Tombstone
}

// Add appends another export.
func (c *Content) Add(other Content) {
	c.Memories = append(c.Memories, other.Memories...)
	c.Tombstones = append(c.Tombstones, other.Tombstones...)
	c.PersonalTombstones = append(c.PersonalTombstones, other.PersonalTombstones...)
}

// TombstonesOf is the personal tombstones, or the project's.
func (c *Content) TombstonesOf(global bool) []memory.Tombstone {
	if global {
		return c.PersonalTombstones
	}
	return c.Tombstones
}

// entry is a line as people and other programs write it.
type entry struct {
	Memory
	CreatedAt  string             `json:"created_at"`
	LastSeen   string             `json:"last_seen"`
	UpdatedAt  string             `json:"updated_at"`
	Evidence   json.RawMessage    `json:"evidence"`
	Tombstones []memory.Tombstone `json:"tombstones"`
	// RecordsOf is the id of the memory whose own line had no room for the Records.
	RecordsOf string `json:"records_of"`
}

// reader gathers the lines of one export.
type reader struct {
	Content
	now   time.Time
	check func(memory.Memory) error
	// seen says where each id was last met.
	seen map[string]place
}

type place struct{ line, index int }

// ReadFile reads a whole export. check sees each memory; the first line that
// fails, there or here, is named in the error. A time without a zone is taken
// in now's, and a missing one is now.
func ReadFile(path string, now time.Time, check func(memory.Memory) error) (Content, error) {
	file, err := os.Open(path)
	if err != nil {
		return Content{}, err
	}
	defer file.Close()
	fail := func(number int, cause error) error {
		return fmt.Errorf("%s, line %d: %w. Nothing was imported; correct that line and run it again", path, number, cause)
	}
	r := reader{now: now, check: check, seen: map[string]place{}}
	lines := textfile.Lines(file, MaxLine)
	number := 1
	for ; lines.Scan(); number++ {
		if err := r.read(lines.Bytes(), number); err != nil {
			return Content{}, fail(number, err)
		}
	}
	if errors.Is(lines.Err(), bufio.ErrTooLong) {
		return Content{}, fail(number, fmt.Errorf("it is longer than %d bytes", MaxLine))
	}
	for i := range r.Memories {
		r.Memories[i].Changed = r.Memories[i].departsFromRecords()
	}
	return r.Content, lines.Err()
}

func (r *reader) read(line []byte, number int) error {
	line = bytes.TrimSpace(bytes.TrimPrefix(line, []byte("\uFEFF"))) // files that were joined keep their marks
	if len(line) == 0 {
		return nil
	}
	rec, err := decode(line)
	if err != nil {
		return err
	}
	if err := r.addTombstones(rec); err != nil {
		return err
	}
	if len(rec.Tombstones) > 0 && rec.Kind == "" && rec.Text == "" {
		return nil
	}
	if err := checkRecords(rec.Records); err != nil {
		return err
	}
	if rec.RecordsOf != "" {
		at, found := r.seen[rec.RecordsOf]
		if found { // or else the memory's line was taken out
			r.Memories[at.index].Records = append(r.Memories[at.index].Records, rec.Records...)
		}
		return nil
	}
	m, err := rec.memory(r.now)
	if err != nil {
		return err
	}
	if err := r.check(m); err != nil {
		return err
	}
	earlier, repeated := r.seen[m.ID]
	if !repeated || r.Memories[earlier.index].Global != m.Global { // a project may keep its copy of a personal memory
		r.seen[m.ID] = place{line: number, index: len(r.Memories)}
		r.Memories = append(r.Memories, Memory{Memory: m, Records: rec.Records})
	} else if r.Memories[earlier.index].Text != m.Text {
		return fmt.Errorf("its id %q is that of line %d", m.ID, earlier.line)
	}
	return nil
}

func (r *reader) addTombstones(rec entry) error {
	for _, t := range rec.Tombstones {
		if err := t.Check(); err != nil {
			return err
		}
	}
	if rec.Global {
		r.PersonalTombstones = append(r.PersonalTombstones, rec.Tombstones...)
	} else {
		r.Tombstones = append(r.Tombstones, rec.Tombstones...)
	}
	return nil
}

func decode(line []byte) (entry, error) {
	var rec entry
	if err := textfile.Check(line); err != nil {
		return rec, err
	}
	if line[0] != '{' {
		return rec, errors.New("expected one JSON object on each line")
	}
	err := json.Unmarshal(line, &rec)
	mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err)
	if ok {
		field := mismatch.Field[strings.LastIndexByte(mismatch.Field, '.')+1:]
		return rec, fmt.Errorf("%s cannot be a JSON %s", strings.ToLower(field), mismatch.Value)
	}
	if err != nil {
		return rec, fmt.Errorf("it is not valid JSON (%w)", err)
	}
	return rec, nil
}

func (rec entry) memory(now time.Time) (memory.Memory, error) {
	m := rec.Memory.Memory
	if m.Kind == "" || m.Text == "" {
		return m, errors.New(`"kind" and "text" are required`)
	}
	var errs [7]error
	m.Kind, errs[0] = memory.ParseKind(string(m.Kind))
	m.Status, errs[1] = memory.ParseStatus(string(cmp.Or(m.Status, memory.Active)))
	m.Source, errs[2] = memory.ParseSource(string(cmp.Or(m.Source, memory.ByImport)))
	m.CreatedAt, errs[3] = ParseTime(rec.CreatedAt, now)
	m.LastSeen, errs[4] = ParseTime(rec.LastSeen, m.CreatedAt)
	m.UpdatedAt, errs[5] = ParseTime(rec.UpdatedAt, m.LastSeen)
	m.Evidence, errs[6] = parseEvidence(rec.Evidence)
	if m.ID == "" {
		var given string
		if rec.CreatedAt != "" {
			given = m.CreatedAt.UTC().String()
		}
		m.ID = memory.NewID("import", string(m.Kind), m.Text, m.SessionID, given)
	}
	return m, cmp.Or(errs[:]...)
}

func parseEvidence(raw json.RawMessage) (memory.Evidence, error) {
	var evidence memory.Evidence
	if bytes.HasPrefix(raw, []byte(`"`)) {
		err := json.Unmarshal(raw, &evidence.Quote)
		return evidence, err
	}
	if len(raw) > 0 && json.Unmarshal(raw, &evidence) != nil {
		return evidence, errors.New(`"evidence" must be a quote, or an object with message_id, branch, commit and quote`)
	}
	return evidence, nil
}
