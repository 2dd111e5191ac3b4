// Package dates reads the dates and ages that people type.
package dates

import (
	"strconv"
	"strings"
	"time"
)

// Span is a stretch of time that a query names. A month named without its year
// has no From, and matches in every year.
type Span struct {
	From, To time.Time
	month    time.Month
	zone     *time.Location
}

const day = 24 * time.Hour

// Nearness is 1 inside the span. It fades over the days after, when what
// happened is still talked about.
func (s Span) Nearness(t time.Time) float64 {
	switch {
	case s.month != 0 && t.In(s.zone).Month() == s.month:
		return 0.7
	case s.From.IsZero() || t.Before(s.From.Add(-day)):
		return 0
	case t.Before(s.From):
		return 0.3
	case t.Before(s.To):
		return 1
	}
	return max(0, 0.7-0.07*t.Sub(s.To).Hours()/24)
}

// A date is looked for in so many words of a query, and has at most so many itself.
const (
	maxQueryWords = 200
	maxDateWords  = 3
)

// SpanIn finds a date in a query, in now's zone, and returns the rest of the query.
func SpanIn(query string, now time.Time) (Span, string) {
	typed := strings.Fields(strings.ReplaceAll(query, ",", ", "))
	var words []string
	var positions []int // of each word in typed
	for i, field := range typed[:min(len(typed), maxQueryWords)] {
		word := plainWord(field)
		if word != "" {
			words = append(words, word)
			positions = append(positions, i)
		}
	}
	for length := maxDateWords; length >= 1; length-- {
		for first := 0; first+length <= len(words); first++ {
			span, ok := spanOf(strings.Join(words[first:first+length], " "), now)
			if !ok {
				continue
			}
			before := typed[:positions[first]]
			after := typed[positions[first+length-1]+1:]
			return span, strings.Join(append(before, after...), " ")
		}
	}
	return Span{}, query
}

// plainWord spells a word as the layouts do: "4th," is "4". It is empty for one that a date can do without.
func plainWord(typed string) string {
	word := strings.Trim(strings.ToLower(typed), ",?!().")
	switch word {
	case "of":
		return ""
	case "sept":
		return "sep"
	}
	number := strings.TrimRight(word, "stndrh")
	_, err := strconv.Atoi(number)
	if err == nil && len(word)-len(number) == 2 {
		return number
	}
	return word
}

func spanOf(phrase string, now time.Time) (Span, bool) {
	span, ok := relativeSpan(phrase, now)
	if ok {
		return span, true
	}
	named, err := time.Parse("in January", phrase)
	if err == nil {
		return Span{month: named.Month(), zone: now.Location()}, true
	}
	return calendarSpan(phrase, now)
}

// relativeSpan reads "yesterday", "last week", "on monday" and "3 days ago".
func relativeSpan(phrase string, now time.Time) (Span, bool) {
	today := time.Date(now.Year(), now.Month(), now.Day(), 0, 0, 0, 0, now.Location())
	days := func(from, to int) (Span, bool) {
		return Span{From: today.AddDate(0, 0, from), To: today.AddDate(0, 0, to)}, true
	}
	monday := -(int(now.Weekday()) + 6) % 7
	switch phrase {
	case "today":
		return days(0, 1)
	case "yesterday":
		return days(-1, 0)
	case "this week":
		return days(monday, 1)
	case "last week":
		return days(monday-7, monday)
	case "this month":
		return days(1-now.Day(), 1)
	case "last month":
		firstOfMonth := today.AddDate(0, 0, 1-now.Day())
		return Span{From: firstOfMonth.AddDate(0, -1, 0), To: firstOfMonth}, true
	}
	for back := 1; back <= 7; back++ {
		weekday := strings.ToLower(today.AddDate(0, 0, -back).Weekday().String())
		if phrase == "on "+weekday || phrase == "last "+weekday {
			return days(-back, 1-back)
		}
	}
	count, ok := strings.CutSuffix(phrase, " days ago")
	if ok {
		n, err := strconv.Atoi(count)
		if err == nil && n > 0 && n < 10_000 {
			return days(-n, 1-n)
		}
	}
	return Span{}, false
}

// layouts are the spellings that mean one thing everywhere, each with the
// months or days that it spans.
var layouts = []struct {
	layout       string
	months, days int
}{
	{"2 January 2006", 0, 1}, {"January 2 2006", 0, 1}, {"2 Jan 2006", 0, 1}, {"Jan 2 2006", 0, 1},
	{"January 2006", 1, 0}, {"Jan 2006", 1, 0}, {"2 January", 0, 1}, {"January 2", 0, 1}, {"2 Jan", 0, 1}, {"Jan 2", 0, 1},
	{"2006-1-2", 0, 1}, {"2006/1/2", 0, 1}, {"2-Jan-2006", 0, 1}, {"2006-01", 1, 0}, {"in 2006", 12, 0},
}

// calendarSpan reads a date in one of the layouts. Without a year it is the last such day.
func calendarSpan(phrase string, now time.Time) (Span, bool) {
	for _, l := range layouts {
		from, err := time.ParseInLocation(l.layout, phrase, now.Location())
		if err != nil {
			continue
		}
		if from.Year() == 0 {
			from = latest(from.Month(), from.Day(), now)
		}
		if from.Year() >= 1970 && from.Year() < 2200 {
			return Span{From: from, To: from.AddDate(0, l.months, l.days)}, true
		}
	}
	return Span{}, false
}

// latest is the last time up to now that a day of the year began.
func latest(month time.Month, dayOfMonth int, now time.Time) time.Time {
	for year := now.Year(); ; year-- {
		t := time.Date(year, month, dayOfMonth, 0, 0, 0, 0, now.Location())
		if t.Month() == month && !t.After(now) { // most years have no 29 February
			return t
		}
	}
}
