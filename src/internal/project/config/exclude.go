package config

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"golang.org/x/text/unicode/norm"
)

// Place is the project for which settings are wanted.
type Place struct {
	Name string
	// Dirs are the folders that stand for it: its checkout first, then the
	// main repository and the session's folder where those differ.
	Dirs []string
}

// Excludes reports whether an exclude entry names the project.
func (s Settings) Excludes(env Env, p Place) bool {
	if len(s.Exclude) == 0 {
		return false
	}
	split := Place{Name: splitLikeEntries(p.Name)}
	for _, dir := range p.Dirs {
		split.Dirs = append(split.Dirs, splitLikeEntries(dir))
	}
	differs := split.Name != p.Name || !slices.Equal(split.Dirs, p.Dirs)
	return slices.ContainsFunc(s.Exclude, func(pattern string) bool {
		return p.matches(env, pattern) || differs && split.matches(env, pattern)
	})
}

// ExcludesFile reports whether an exclude entry covers a file, given by its
// path inside the checkout at root or by an absolute one. As in .gitignore, a
// relative pattern matches at any depth and a folder covers all below it.
func (s Settings) ExcludesFile(env Env, root, file string) bool {
	if len(s.Exclude) == 0 {
		return false
	}
	if s.coversFile(env, root, file) {
		return true
	}
	split := splitLikeEntries(file)
	return split != file && s.coversFile(env, root, split)
}

// splitLikeEntries cuts a path where a list of entries would be cut. An entry
// such as "Smith, John/" is read as two, and must still cover that one folder.
func splitLikeEntries(name string) string {
	if !strings.ContainsAny(name, separators+quotes+":# ") && !strings.Contains("/"+name, "/-") {
		return name
	}
	folders := strings.Split(filepath.ToSlash(name), "/")
	for i, folder := range folders {
		if folder != filepath.VolumeName(name) {
			folders[i] = strings.Join(splitList(folder), "/")
		}
	}
	return strings.Join(folders, "/")
}

func (s Settings) coversFile(env Env, root, file string) bool {
	return slices.ContainsFunc(s.Exclude, func(pattern string) bool {
		if !anchored(pattern) {
			return covers("**/"+pattern, file)
		}
		if filepath.IsAbs(file) {
			return covers(env.Abs(pattern), file)
		}
		return covers(env.Abs(pattern), filepath.Join(root, file)) || covers(pattern, file)
	})
}

// matches reports whether a pattern names the project, or one of its folders.
func (p Place) matches(env Env, pattern string) bool {
	if covers(pattern, p.Name) {
		return true
	}
	for _, folders := range folderPatterns(env, pattern) {
		if slices.ContainsFunc(p.Dirs, func(dir string) bool { return covers(folders, dir) }) {
			return true
		}
	}
	return false
}

// folderPatterns spells a pattern for absolute folders: as typed, and with its links followed.
func folderPatterns(env Env, pattern string) []string {
	if strings.HasPrefix(pattern, "**/") || strings.HasPrefix(pattern, "*/") {
		return []string{"**/" + pattern}
	}
	if !anchored(pattern) {
		return nil
	}
	typed := env.Abs(pattern)
	target, err := filepath.EvalSymlinks(typed)
	if err == nil {
		return []string{typed, target}
	}
	base, rest := doublestar.SplitPattern(filepath.ToSlash(typed))
	target, err = filepath.EvalSymlinks(base)
	if err == nil {
		return []string{typed, filepath.Join(target, rest)}
	}
	return []string{typed}
}

func anchored(pattern string) bool {
	return strings.HasPrefix(pattern, "~") || strings.HasPrefix(pattern, "/") || filepath.IsAbs(pattern)
}

// covers reports whether pattern matches name or a folder above it. A pattern
// also stands for its own letters, since a folder can be called [id].
func covers(pattern, name string) bool {
	pattern = foldPath(pattern)
	name = foldPath(name)
	literal, anywhere := strings.CutPrefix(pattern, "**/")
	at := strings.Index("/"+name+"/", "/"+literal+"/")
	if at == 0 || at > 0 && anywhere {
		return true
	}
	if strings.Contains(pattern, "{") { // {payroll/,hr/}
		pattern = strings.NewReplacer("/, ", ",", "/,", ",", "/}", "}", ", ", ",").Replace(pattern)
	}
	matched, _ := doublestar.Match(pattern+"/**", name) // a bad pattern was reported when it was read
	return matched
}

// foldPath ignores what file systems ignore: letter case, and how an accent is composed.
// A no-break space is a space, as it is in the settings.
func foldPath(name string) string {
	name = strings.Trim(path.Clean("/"+filepath.ToSlash(name)), "/")
	return strings.ToLower(norm.NFC.String(strings.ReplaceAll(name, noBreakSpace, " ")))
}
