package store

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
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

// Admit is the one door into the store. It checks a memory, fills in what is
// left out, and redacts every field. Storing calls it; calling it first tells
// whether storing would.
func Admit(m memory.Memory) (memory.Memory, error) {
	switch year := m.CreatedAt.Year(); {
	case utf8.RuneCountInString(m.Text) > memory.MaxText || utf8.RuneCountInString(m.Evidence.Quote) > memory.MaxText:
		return m, refuse("the text is longer than %d characters; shorten it, or keep it as a note in the vault", memory.MaxText)
	case len(m.Files) > memory.MaxFiles:
		return m, refuse("it names more than %d files", memory.MaxFiles)
	case m.ID == "" || len(m.ID) > memory.MaxIDLength || strings.ContainsFunc(m.ID, unicode.IsControl) || secret.Holds(m.ID):
		return m, refuse("an id must be 1 to %d bytes on one line, and no secret", memory.MaxIDLength)
	case year < 1700 || year > 2200:
		return m, refuse("its date, in the year %d, is not between 1700 and 2200", year)
	case secret.IsDump(m.Text) || secret.IsDump(m.Evidence.Quote):
		return m, refuse("the text looks like a dump of credentials; say what matters without them")
	case m.Kind == memory.Command && secret.Holds(m.Text):
		return m, refuse("the command holds a secret; use a variable's name in its place")
	}
	m.Files = slices.Clone(m.Files)
	EachText(&m, func(text string) string { return secret.Redact(strings.ToValidUTF8(text, "\uFFFD")) })
	if strings.TrimSpace(m.Text) == "" {
		return m, refuse("there is no text, or all of it is private")
	}
	files := []string{}
	for _, file := range m.Files {
		if file = strings.ReplaceAll(file, "\n", " "); file != "" && !slices.Contains(files, file) {
			files = append(files, file)
		}
	}
	m.Files = files
	m.Status, m.Source, m.Count = cmp.Or(m.Status, memory.Active), cmp.Or(m.Source, memory.ByImport), max(m.Count, 1)
	if m.LastSeen.Before(m.CreatedAt) || m.LastSeen.Year() > 2200 {
		m.LastSeen = m.CreatedAt
	}
	m.LastSeen = m.LastSeen.UTC()
	return m, nil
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
