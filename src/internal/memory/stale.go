package memory

import "strings"

// The reasons for being stale that are true of one machine only.
const (
	// FilesGone is lifted when one of the memory's files comes back.
	FilesGone = "its files are gone"
	// SharedFileChanged is lifted when the file is as it was shared again.
	SharedFileChanged = "its shared file has been changed"
	// SharedFileGone is lifted when a checkout has the file again.
	SharedFileGone = "its shared file is gone"
	// CannotRun is followed by what the shell said. It is lifted when the command passes.
	CannotRun = "it can no longer run: "
)

// StaleHere reports whether the memory is stale on this machine only.
func (m Memory) StaleHere() bool {
	reason := m.StaleReason
	aboutFiles := reason == FilesGone || reason == SharedFileChanged || reason == SharedFileGone
	return m.Status == Stale && (aboutFiles || strings.HasPrefix(reason, CannotRun))
}

// Everywhere is the memory without what is true of this machine only.
func (m Memory) Everywhere() Memory {
	if m.StaleHere() {
		m.Status = Active
		m.StaleReason = ""
	}
	return m
}
