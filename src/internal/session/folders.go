package session

import (
	"path"
	"path/filepath"
	"strings"

	"carryover/src/internal/project"
)

// Folders gives a command's folder and the checkout's root in one spelling.
func (r *Reducer) Folders(dir string) (folder, root string) {
	root = filepath.ToSlash(r.Checkout.Spelled)
	rel, inside := r.Checkout.Rel("", dir)
	dir = path.Clean(filepath.ToSlash(dir))
	switch {
	case dir == ".":
		return root, root
	case !inside:
		return dir, root
	case rel == ".":
		return dir, dir
	}
	top, ok := strings.CutSuffix(dir, "/"+rel)
	if ok {
		return dir, top
	}
	return path.Join(root, rel), root
}

// InCheckout spells from the checkout's root a path that somebody typed while in dir.
// People type paths from either place, so the one at which the file exists wins.
func InCheckout(checkout project.Checkout, dir, typed string) string {
	subfolder, _ := checkout.Rel("", dir)
	fromDir, inside := checkout.Rel(dir, typed)
	if !inside || strings.HasPrefix(typed, "~") || strings.HasPrefix(typed, subfolder+"/") {
		return typed
	}
	if path.IsAbs(typed) || !checkout.Lacks(fromDir) || checkout.Lacks(typed) {
		return fromDir
	}
	return typed
}
