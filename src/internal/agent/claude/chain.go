package claude

import (
	"hash/maphash"
	"slices"
)

// chain follows the records' parents, to notice when the user has rewound the
// conversation: the abandoned records stay in the file, and the next prompt
// descends from an earlier one than the last.
type chain struct {
	// prompts are the offsets of the prompts that are still in the conversation.
	prompts []int64
	// under gives, for a hash of each record's id, the offset of the nearest prompt at or above it.
	under map[uint64]int64
	seed  maphash.Seed
	// rooted says that the first prompt has no parent, and linked that any record has one.
	rooted, linked bool
}

// The places in a chain that are no prompt's offset.
const (
	beforeAll = -1
	unknown   = -2
)

func newChain() *chain { return &chain{under: map[uint64]int64{}, seed: maphash.MakeSeed()} }

// above finds the nearest prompt that a record descends from.
func (c *chain) above(rec *record, isPrompt bool) int64 {
	parent := rec.Parent
	if parent == "" {
		parent = rec.LogicalParent
	}
	if parent == "" {
		if len(c.prompts) == 0 || isPrompt && c.rooted && c.linked {
			return beforeAll
		}
		return c.prompts[len(c.prompts)-1]
	}
	prompt, ok := c.under[maphash.String(c.seed, parent)]
	if ok {
		return prompt
	}
	return unknown
}

// add puts a record on the chain. For a prompt that follows a rewind, it returns
// the offset at which the abandoned records begin.
func (c *chain) add(rec *record, offset int64, isPrompt bool) (abandoned int64, rewound bool) {
	if rec.UUID == "" || rec.Sidechain {
		return 0, false
	}
	place := c.above(rec, isPrompt)
	c.linked = c.linked || rec.Parent != ""
	if isPrompt {
		// A prompt that was itself abandoned is not found: the user has gone back to its branch, and nothing is judged.
		at, found := slices.BinarySearch(c.prompts, place)
		if found {
			at++
		}
		rewound = (found || place == beforeAll) && at < len(c.prompts)
		if rewound {
			abandoned = c.prompts[at]
			c.prompts = c.prompts[:at]
		}
		if len(c.prompts) == 0 {
			c.rooted = rec.Parent == ""
		}
		c.prompts = append(c.prompts, offset)
		place = offset
	}
	c.under[maphash.String(c.seed, rec.UUID)] = place
	return abandoned, rewound
}

// continues reports whether a prompt follows on from the last one, or no other has been read.
func (c *chain) continues(rec *record) bool {
	return len(c.prompts) == 0 || c.above(rec, true) == c.prompts[len(c.prompts)-1]
}
