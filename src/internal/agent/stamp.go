package agent

import (
	"bytes"
	"math"
	"strconv"
	"strings"
	"time"
)

// Stamp is a time as a transcript spells it, whether in a text or a number.
type Stamp string

// UnmarshalJSON takes any value, so that one which is no time can be named.
func (s *Stamp) UnmarshalJSON(value []byte) error {
	if string(value) != "null" {
		*s = Stamp(bytes.Trim(value, `" `))
	}
	return nil
}

// TimeOf reads a stamp, and gives fallback if it is none. A time without a zone is in UTC, which all the clients write.
func TimeOf(stamp Stamp, fallback time.Time) time.Time {
	if stamp == "" {
		return fallback
	}
	text := strings.ToUpper(string(stamp))
	for layout := range layouts {
		at, err := time.Parse(layout, text)
		if err == nil {
			return at.UTC()
		}
	}
	// A count since 1970 shows its unit by its size, since only one unit puts it between 2001 and 2096.
	count, _ := strconv.ParseFloat(text, 64) // anything else is 0
	for _, perSecond := range []float64{1, 1e3, 1e6, 1e9} {
		seconds := count / perSecond
		if 1e9 <= seconds && seconds < 4e9 {
			return time.UnixMilli(int64(math.Round(seconds * 1e3))).UTC()
		}
	}
	return fallback
}

// layouts yields the spellings that have one meaning, the usual one first. 01/02/2024 and CST have several.
func layouts(yield func(string) bool) {
	for _, date := range []string{"2006-01-02T", "2006-01-02 ", "2006/01/02 ", "Mon, 2 Jan 2006 "} {
		for _, clock := range []string{"15:04:05", "15:04"} {
			for _, zone := range []string{"Z07:00", "", "Z0700", "Z07", " Z07:00", " Z0700", " UTC", " GMT", " -0700 MST"} {
				if !yield(date + clock + zone) {
					return
				}
			}
		}
	}
	_ = yield(time.DateOnly) && yield("20060102T150405Z0700")
}

// TimeOf reads the stamp of the record in hand, and tallies one that is no time.
func (t *Transcript) TimeOf(stamp Stamp, fallback time.Time) time.Time {
	at := TimeOf(stamp, time.Time{})
	if !at.IsZero() {
		return at
	}
	if t.Tally.OddStamp == "" && t.offset > t.From.End {
		t.Tally.OddStamp = stamp
	}
	return fallback
}
