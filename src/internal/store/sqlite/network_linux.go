package sqlite

import "golang.org/x/sys/unix"

// OnNetwork reports whether dir is on a file system that other machines may
// share. FUSE counts: it is how sshfs and virtual machines' shared folders appear.
func OnNetwork(dir string) bool {
	const lustre, gpfs, virtualBox = 0x0bd00bd0, 0x47504653, 0x786f4256
	var info unix.Statfs_t
	if unix.Statfs(dir, &info) != nil {
		return false
	}
	switch uint32(info.Type) {
	case unix.NFS_SUPER_MAGIC, unix.SMB_SUPER_MAGIC, unix.SMB2_SUPER_MAGIC, unix.CIFS_SUPER_MAGIC, unix.AFS_SUPER_MAGIC, unix.AFS_FS_MAGIC,
		unix.CEPH_SUPER_MAGIC, unix.V9FS_MAGIC, unix.FUSE_SUPER_MAGIC, lustre, gpfs, virtualBox:
		return true
	}
	return false
}
