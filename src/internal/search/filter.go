package search

import (
	"fmt"
	"slices"
	"strings"

	"carryover/src/internal/agent/known"
	"carryover/src/internal/memory"
	"carryover/src/internal/project/workspace"
	"carryover/src/internal/search/dates"
	"carryover/src/internal/store"
)

// FilterWords are a filter as someone typed it. What is empty filters nothing.
type FilterWords struct {
	Kinds, Status, Since, Until, Branch, File, Session, Agent string
	// AllProjects says that Session may be another project's.
	AllProjects bool
	FileMatch   FileMatch
}

// FileMatch says how a typed file is compared with those of a memory.
type FileMatch int

// The ways to compare files.
const (
	// WholeNamesFirst is WholeNames, unless there is no such file and nothing is tied to one: then it is AnyPart.
	WholeNamesFirst FileMatch = iota
	// WholeNames takes a path, its last parts or a folder above it. It is for choosing what to change.
	WholeNames
	// AnyPart takes any part of a path, in any letter case.
	AnyPart
)

// maxPath is the longest path that any system has, in bytes.
const maxPath = 4096

// ReadFilter reads a typed filter. Kinds are separated by commas.
func ReadFilter(w *workspace.Workspace, typed FilterWords) (store.Filter, error) {
	filter := store.Filter{Branch: strings.TrimSpace(typed.Branch)}
	var err error
	for name := range strings.FieldsFuncSeq(typed.Kinds, func(r rune) bool { return r == ',' }) {
		kind, err := memory.ParseKind(name)
		if err != nil {
			return filter, err
		}
		filter.Kinds = append(filter.Kinds, kind)
	}
	if typed.Agent != "" {
		adapter, err := known.Parse(typed.Agent)
		if err != nil {
			return filter, err
		}
		filter.Agent = adapter.Name()
	}
	if typed.File != "" {
		filter.File, filter.FilePart, err = readFile(w, typed)
		if err != nil {
			return filter, err
		}
	}
	if typed.Status != "" && !strings.EqualFold(typed.Status, "all") {
		filter.Status, err = memory.ParseStatus(typed.Status)
		if err != nil {
			return filter, err
		}
	}
	if typed.Since != "" {
		filter.Since, err = dates.ParseSince(typed.Since, w.Env.Now())
		if err != nil {
			return filter, err
		}
	}
	if typed.Until != "" {
		filter.Until, err = dates.ParseUntil(typed.Until, w.Env.Now())
		if err != nil {
			return filter, err
		}
		if !filter.Since.Before(filter.Until) {
			return filter, fmt.Errorf("the time to start from, %q, is not before the time to end at, %q", typed.Since, typed.Until)
		}
	}
	filter.Session, err = SessionID(w, typed.Session, typed.AllProjects)
	return filter, err
}

// readFile gives the typed file as whole names or else as a part.
func readFile(w *workspace.Workspace, typed FilterWords) (whole, part string, err error) {
	if len(typed.File) > maxPath {
		return "", "", fmt.Errorf("the file's name is longer than %d bytes; give its last part", maxPath)
	}
	file := w.FilePath(typed.File)
	switch typed.FileMatch {
	case WholeNames:
		return file, "", nil
	case AnyPart:
		return "", file, nil
	}
	tied, err := Total(w, workspace.Both, store.Filter{File: file})
	if tied > 0 || workspace.FileSize(w.Env.Abs(typed.File)) >= 0 {
		return file, "", nil
	}
	return "", file, err
}

// namedSessions is how many of the sessions that a prefix fits are named.
const namedSessions = 10

// SessionID completes the beginning of a session's id. What fits no session is returned as it is.
func SessionID(w *workspace.Workspace, typed string, allProjects bool) (string, error) {
	typed = strings.TrimSpace(typed)
	if typed == "" {
		return "", nil
	}
	stores, err := w.Stores()
	if err != nil {
		return "", err
	}
	var ids []string
	add := func(st workspace.Store) error {
		found, err := st.SessionsStarting(typed, namedSessions+1)
		ids = append(ids, found...)
		return err
	}
	for _, st := range stores {
		if err := add(st); err != nil {
			return "", fmt.Errorf("look up session %s: %w", typed, err)
		}
	}
	if allProjects {
		eachOtherProject(w, func(other *workspace.Workspace) error {
			_ = withOwnStore(other, add) // the search itself names a project that cannot be read
			return nil
		})
	}
	slices.Sort(ids)
	ids = slices.Compact(ids)
	switch {
	case len(ids) == 0 || ids[0] == typed:
		return typed, nil
	case len(ids) == 1:
		return ids[0], nil
	case len(ids) > namedSessions:
		ids = append(ids[:namedSessions], "and more")
	}
	return "", fmt.Errorf("several sessions begin with %q: %s. Give more of the id", typed, strings.Join(ids, ", "))
}
