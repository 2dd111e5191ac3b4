package shell

import (
	"cmp"
	"path"
	"strings"
)

// Paths come from transcripts of any machine, so they are handled as text and never looked up.

// places puts a run's folders in one spelling; either stands in for the other when it is missing.
func places(dir, root string) (cleanDir, cleanRoot string) {
	return slashed(cmp.Or(dir, root, "/checkout")), slashed(cmp.Or(root, dir, "/checkout"))
}

// slashed spells a path as Git Bash does: C:\src is /c/src.
func slashed(p string) string {
	if hasDrive(p) {
		p = "/" + strings.ToLower(p[:1]) + strings.ReplaceAll(p[2:], `\`, "/")
	}
	return path.Clean(p)
}

func hasDrive(p string) bool {
	return len(p) > 2 && isLetter(p[0]) && p[1] == ':' && (p[2] == '/' || p[2] == '\\')
}

// resolve is the folder that "cd to" reaches from dir, or "" when that cannot be known.
func resolve(dir, to string) string {
	switch {
	case to == "" || to == "-":
		return ""
	case to[0] == '/' || hasDrive(to):
		return slashed(to)
	case dir == "":
		return ""
	case to[0] == '~':
		home := homeOf(dir)
		if home != "" && (to == "~" || to[1] == '/') {
			return path.Join(home, to[1:])
		}
		return ""
	}
	return path.Join(dir, to)
}

// homeOf is the usual home folder that holds dir, or "".
func homeOf(dir string) string {
	if within(dir, "/root") {
		return "/root"
	}
	for _, homes := range [...]string{"/home/", "/Users/", "/c/Users/"} {
		rest, ok := strings.CutPrefix(dir, homes)
		if ok {
			user, _, _ := strings.Cut(rest, "/")
			return homes + user
		}
	}
	return ""
}

func within(p, root string) bool {
	rest, ok := strings.CutPrefix(p, root)
	return ok && (rest == "" || rest[0] == '/' || root == "/")
}

// relative is the way from one clean absolute path to another.
func relative(from, to string) string {
	up := ""
	for !within(to, from) && from != path.Dir(from) {
		from, up = path.Dir(from), up+"../"
	}
	return path.Clean(up + "./" + strings.TrimPrefix(to, from))
}
