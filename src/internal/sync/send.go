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

// packer fills batches, writes them to a space and notes them. After a kill in between, a batch is read like another machine's.
type packer struct {
	*exchange
	space string
	// unread leaves the batches to be read, since the store lacks their records.
	unread            bool
	forgets, memories draft
}

func (p *packer) add(r record.Record) error {
	line, err := json.Marshal(r)
	if err != nil {
		return err
	}
	return p.addLine(r.Type == record.Forget, line, store.Copy{ID: r.ID})
}

func (p *packer) addLine(forget bool, line []byte, c store.Copy) error {
	d := &p.memories
	if forget {
		d = &p.forgets
	}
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
	if err := p.publish(batch.Forgets, &p.forgets); err != nil {
		return err
	}
	return p.publish(batch.Memories, &p.memories)
}

func (p *packer) publish(kind batch.Kind, d *draft) error {
	if len(d.lines) == 0 {
		return nil
	}
	name, err := p.write(batch.Format, p.space, kind, d.lines)
	if err == nil && !p.unread {
		err = p.saveBatch(p.space, name, kind, d.copies)
	}
	*d = draft{}
	return err
}

// addTravelling adds the records with the numbers, and notes in home the statements that stay there instead.
func (p *packer) addTravelling(numbers []int64, home map[string]bool) error {
	records, err := p.st.RecordsAt(numbers)
	if err != nil {
		return err
	}
	for _, r := range records {
		stays, err := p.staysHome(r)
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
	p := packer{exchange: e, space: space}
	done, home := 0, map[string]bool{}
	for page := range slices.Chunk(unsent, batchRecords) {
		if err := p.addTravelling(page, home); err != nil {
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
