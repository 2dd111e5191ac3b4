package store

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"carryover/src/internal/memory"
	"carryover/src/internal/secret"
)

// ErrRefused wraps every reason for which a memory is not let in.
var ErrRefused = errors.New("not stored")

func refuse(format string, args ...any) error {
	return fmt.Errorf("%w: %s", ErrRefused, fmt.Sprintf(format, args...))
}

// Admit checks a memory, fills in what is left out, and redacts every field.
// Storing calls it; calling it first tells whether storing would succeed.
func Admit(m memory.Memory) (memory.Memory, error) {
	if err := check(m); err != nil {
		return m, err
	}
	m.Files = slices.Clone(m.Files)
	m.Cues = m.Cues.Clone()
	m.Gone = nil
	m.Sightings = slices.Clone(m.Sightings)
	EachText(&m, redact)
	if strings.TrimSpace(m.Text) == "" {
		return m, refuse("there is no text, or all of it is private")
	}
	m.Files = appendDistinct([]string{}, m.Files)
	for _, cues := range []*[]string{&m.Cues.Words, &m.Cues.Commands, &m.Cues.Errors, &m.Cues.Actions} {
		*cues = appendDistinct(nil, *cues)
	}
	m.Status = cmp.Or(m.Status, memory.Active)
	m.Source = cmp.Or(m.Source, memory.ByImport)
	m.Count = max(m.Count, 1)
	if m.LastSeen.Before(m.CreatedAt) || !plausible(m.LastSeen) {
		m.LastSeen = m.CreatedAt
	}
	m.LastSeen = m.LastSeen.UTC()
	if !plausible(m.UpdatedAt) {
		m.UpdatedAt = m.LastSeen
	}
	m.UpdatedAt = m.UpdatedAt.UTC()
	for i := range m.Sightings {
		tidySighting(&m.Sightings[i])
	}
	return m, nil
}

func check(m memory.Memory) error {
	switch {
	case utf8.RuneCountInString(m.Text) > memory.MaxText || utf8.RuneCountInString(m.Evidence.Quote) > memory.MaxText:
		return refuse("the text is longer than %d characters; shorten it, or keep it as a note in the vault", memory.MaxText)
	case len(m.Files) > memory.MaxFiles:
		return refuse("it names more than %d files", memory.MaxFiles)
	case max(len(m.Cues.Words), len(m.Cues.Commands), len(m.Cues.Errors), len(m.Cues.Actions)) > memory.MaxCues:
		return refuse("it has more than %d cues of one sort", memory.MaxCues)
	case slices.ContainsFunc(slices.Concat(m.Cues.Words, m.Cues.Commands, m.Cues.Errors), overlongCue):
		return refuse("one of its cues is longer than %d characters", memory.MaxCue)
	case m.Until != "" && !isDay(m.Until):
		return refuse(`its "until" must be a day such as 2027-01-08`)
	case !validID(m.ID):
		return refuse("an id must be 1 to %d bytes on one line, and no secret", memory.MaxIDLength)
	case !plausible(m.CreatedAt):
		return refuse("its date, in the year %d, is not between 1700 and 2200", m.CreatedAt.Year())
	case secret.IsDump(m.Text) || secret.IsDump(m.Evidence.Quote):
		return refuse("the text looks like a dump of credentials; say what matters without them")
	case m.Kind == memory.Command && secret.Holds(m.Text):
		return refuse("the command holds a secret; use a variable's name in its place")
	}
	for _, s := range m.Sightings {
		if !validID(s.Source) || !plausible(s.At) {
			return refuse(`each of its sightings needs a "source" and a time "at" between 1700 and 2200`)
		}
	}
	return nil
}

func overlongCue(cue string) bool { return utf8.RuneCountInString(cue) > memory.MaxCue }

func isDay(text string) bool {
	_, err := time.Parse(time.DateOnly, text)
	return err == nil
}

func validID(id string) bool {
	return id != "" && len(id) <= memory.MaxIDLength && !strings.ContainsFunc(id, unicode.IsControl) && !secret.Holds(id)
}

// plausible times are well within what 64 bits of nanoseconds can hold.
func plausible(t time.Time) bool { return t.Year() >= 1700 && t.Year() <= 2200 }

func redact(text string) string { return secret.Redact(strings.ToValidUTF8(text, "\uFFFD")) }

// appendDistinct adds the items that are new to the list, each on one line.
func appendDistinct(list, items []string) []string {
	for _, item := range items {
		item = strings.ReplaceAll(item, "\n", " ")
		if item != "" && !slices.Contains(list, item) {
			list = append(list, item)
		}
	}
	return list
}

func tidySighting(s *memory.Sighting) {
	s.At = s.At.UTC()
	s.Quote = memory.Clip(s.Quote, memory.MaxSightingQuote)
	if secret.IsDump(s.Quote) {
		s.Quote = ""
	}
	switch {
	case s.More <= 0:
		s.More = 0
		s.Until = time.Time{}
	case plausible(s.Until):
		s.Until = s.Until.UTC()
	default:
		s.Until = s.At
	}
}

// EachText rewrites every string that v, a pointer, reaches. It goes by
// reflection so that a field added later cannot slip past.
func EachText(v any, rewrite func(string) string) { eachText(reflect.ValueOf(v), rewrite) }

func eachText(v reflect.Value, rewrite func(string) string) {
	switch v.Kind() {
	case reflect.String:
		if v.CanSet() && v.Len() > 0 {
			v.SetString(rewrite(v.String()))
		}
	case reflect.Pointer:
		eachText(v.Elem(), rewrite)
	case reflect.Slice:
		for i := range v.Len() {
			eachText(v.Index(i), rewrite)
		}
	case reflect.Struct:
		for i := range v.NumField() {
			if v.Field(i).CanSet() {
				eachText(v.Field(i), rewrite)
			}
		}
	}
}
