package vault

import (
	"cmp"
	"path"
	"slices"
	"strings"
)

// File is the link's target without its heading or block. It is empty for a
// link within the note.
func (l Link) File() string {
	file, _, _ := strings.Cut(l.Target, "#")
	return strings.TrimSpace(file)
}

// Stem is a path or link target folded and without .md.
func Stem(file string) string { return strings.TrimSuffix(Fold(file), ".md") }

// Name is what a file has in common with every link that could mean it.
func Name(file string) string { return path.Base(Stem(file)) }

// Namesakes are the files of one Name.
type Namesakes struct {
	stems []string            // shortest first
	paths map[string][]string // by stem; several differ only in letter case
}

// ByName groups the paths of a vault's files by their Name.
func ByName(paths []string) map[string]Namesakes {
	slices.SortFunc(paths, func(a, b string) int { return cmp.Or(len(a)-len(b), strings.Compare(a, b)) })
	all := make(map[string]Namesakes, len(paths))
	for _, p := range paths {
		stem := Stem(p)
		n := all[path.Base(stem)]
		if n.paths == nil {
			n.paths = map[string][]string{}
		}
		n.stems = append(n.stems, stem)
		n.paths[stem] = append(n.paths[stem], p)
		all[path.Base(stem)] = n
	}
	return all
}

// Resolve picks the file that a link in the note at from means, as Obsidian
// does: the exact path, else the nearest whose path ends that way.
func (n Namesakes) Resolve(from, file string) (string, bool) {
	if len(n.stems) == 1 && !strings.Contains(file, "/") {
		return n.paths[n.stems[0]][0], true
	}
	paths := n.paths[n.choose(Fold(path.Dir(from)), Stem(file))]
	if len(paths) == 0 {
		return "", false
	}
	sameCase := slices.IndexFunc(paths, func(p string) bool { return Title(p) == path.Base(file) || path.Base(p) == path.Base(file) })
	return paths[max(sameCase, 0)], true
}

func (n Namesakes) choose(folder, stem string) string {
	beside := path.Join(folder, stem)
	switch {
	case strings.HasPrefix(stem, "./"), strings.HasPrefix(stem, "../"):
		return beside
	case strings.HasPrefix(stem, "/"):
		return stem[1:]
	case n.paths[stem] != nil:
		return stem
	case n.paths[beside] != nil:
		return beside
	}
	elsewhere := ""
	suffix := "/" + stem
	for _, candidate := range n.stems {
		if !strings.HasSuffix(candidate, suffix) {
			continue
		}
		if under(candidate, folder) {
			return candidate
		}
		elsewhere = cmp.Or(elsewhere, candidate)
	}
	return elsewhere
}
