package sync

import (
	"slices"

	"github.com/goccy/go-json"

	"carryover/src/internal/record"
	"carryover/src/internal/store"
	"carryover/src/internal/sync/batch"
)

// A batch ends at so many records or bytes. That bounds a transaction, which a hook may be waiting for, and what a forget rewrites.
const batchRecords, batchBytes = 500, 4 << 20

// draft is a batch that is being filled.
type draft struct {
	lines  [][]byte
	copies []store.Copy
	bytes  int
}

// packer fills batches for one space, and hands each to publish.
type packer struct {
	drafts  map[batch.Kind]*draft
	publish func(batch.Kind, *draft) error
}

// packer writes batches to a space and notes them. After a kill in between, a batch is read like another machine's.
func (e *exchange) packer(space string) *packer {
	return newPacker(func(kind batch.Kind, d *draft) error {
		name, err := e.write(space, kind, d.lines)
		if err != nil {
			return err
		}
		return e.saveBatch(space, name, kind, d.copies)
	})
}

func newPacker(publish func(batch.Kind, *draft) error) *packer {
	return &packer{drafts: map[batch.Kind]*draft{batch.Forgets: {}, batch.Memories: {}}, publish: publish}
}

func (p *packer) add(r record.Record) error {
	line, err := json.Marshal(r)
	if err != nil {
		return err
	}
	kind := batch.Memories
	if r.Type == record.Forget {
		kind = batch.Forgets
	}
	return p.addLine(kind, line, store.Copy{ID: r.ID})
}

func (p *packer) addLine(kind batch.Kind, line []byte, c store.Copy) error {
	if kind != batch.Forgets {
		kind = batch.Memories
	}
	d := p.drafts[kind]
	d.lines = append(d.lines, line)
	d.copies = append(d.copies, c)
	d.bytes += len(line)
	if len(d.lines) < batchRecords && d.bytes < batchBytes {
		return nil
	}
	return p.flush()
}

// flush publishes what has been added.
func (p *packer) flush() error {
	for _, kind := range []batch.Kind{batch.Forgets, batch.Memories} {
		d := p.drafts[kind]
		if len(d.lines) == 0 {
			continue
		}
		if err := p.publish(kind, d); err != nil {
			return err
		}
		*d = draft{}
	}
	return nil
}

// send writes the records that a space lacks.
func (e *exchange) send(space string) error {
	latest, err := e.st.LatestRecord()
	if err != nil {
		return err
	}
	unsent, err := e.st.Unsent(space)
	if err != nil {
		return err
	}
	if len(unsent) == 0 {
		return e.st.SetSent(space, latest)
	}
	waiting, err := e.st.CountUnsent(space)
	if err != nil {
		return err
	}
	p := e.packer(space)
	done, home := 0, map[string]bool{}
	for page := range slices.Chunk(unsent, batchRecords) {
		if err := e.sendPage(p, page, home); err != nil {
			return err
		}
		done += len(page)
		e.progress("sending "+e.Name, done, len(unsent))
	}
	if err := p.flush(); err != nil {
		return err
	}
	e.Sent = max(e.Sent, waiting-len(home))
	return e.st.SetSent(space, latest)
}

// sendPage notes in home the statements that stay there.
func (e *exchange) sendPage(p *packer, numbers []int64, home map[string]bool) error {
	records, err := e.st.RecordsAt(numbers)
	if err != nil {
		return err
	}
	for _, r := range records {
		stays, err := e.staysHome(r)
		if err != nil {
			return err
		}
		if stays {
			home[r.Of] = true
		} else if err := p.add(r); err != nil {
			return err
		}
	}
	return nil
}
