package sqlite

import "golang.org/x/sys/unix"

// OnNetwork reports whether dir is on a file system that other machines may share.
func OnNetwork(dir string) bool {
	var info unix.Statfs_t
	return unix.Statfs(dir, &info) == nil && info.Flags&unix.MNT_LOCAL == 0
}
