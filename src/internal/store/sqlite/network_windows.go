package sqlite

import (
	"path/filepath"

	"golang.org/x/sys/windows"
)

// OnNetwork reports whether dir is on a share or a mapped drive.
func OnNetwork(dir string) bool {
	root, err := windows.UTF16PtrFromString(filepath.VolumeName(dir) + `\`)
	return err == nil && windows.GetDriveType(root) == windows.DRIVE_REMOTE
}
