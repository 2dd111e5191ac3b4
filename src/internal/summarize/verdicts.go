package summarize

import "fmt"

// fault is why a claim did not pass the check as it stood.
type fault string

const (
	sound        fault = ""
	reworded     fault = "reworded"      // kept, with the speaker's words in place of the model's
	noQuote      fault = "no_quote"      // its quote is not in the digest
	wrongSpeaker fault = "wrong_speaker" // its kind needs somebody else's word
	wrongKind    fault = "wrong_kind"
	invented     fault = "invented"  // it has a name, a number or too many words that its source lacks
	offQuote     fault = "off_quote" // its quote is about something else
	notItsOwn    fault = "not_its_own"
	tooMany      fault = "too_many"
)

func (f fault) passes() bool { return f == sound || f == reworded }

// Verdicts tell how the claims of one answer fared.
type Verdicts struct {
	Kept, Dropped int
	// Faults name claims by their places in the answer, as in "items.2:no_quote". They hold no text, so they can be logged.
	Faults []string

	// statements counts those kept that are no summary.
	statements int
}

// note records the verdict on a list's claim, and reports whether it is kept.
func (v *Verdicts) note(list string, i int, why fault) bool {
	const mostFaults = 40
	if why != sound && len(v.Faults) < mostFaults {
		v.Faults = append(v.Faults, fmt.Sprintf("%s.%d:%s", list, i, why))
	}
	if !why.passes() {
		v.Dropped++
		return false
	}
	v.Kept++
	if list != "summary" {
		v.statements++
	}
	return true
}
