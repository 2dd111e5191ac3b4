package memory

import "strings"

// The reasons for being stale that are true of one checkout or machine only.
const (
	// FilesGone is lifted when one of the memory's files comes back.
	FilesGone = "its files are gone"
	// NamesGone is lifted when the code has all that the memory cites again.
	NamesGone = "it cites what the code no longer has"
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
	aboutFiles := m.StaleInCheckout() || reason == SharedFileChanged || reason == SharedFileGone
	return m.Status == Stale && (aboutFiles || strings.HasPrefix(reason, CannotRun))
}

// StaleInCheckout reports whether it is stale only for what the checkout lacks.
func (m Memory) StaleInCheckout() bool {
	return m.StaleReason == FilesGone || m.StaleReason == NamesGone
}

// GoneMark names what the memory cites and the code has lost.
func (m Memory) GoneMark() string { return "gone from the code: " + strings.Join(m.Gone, ", ") }

// Everywhere is the memory without what is true of this machine only.
func (m Memory) Everywhere() Memory {
	m.Gone = nil
	if m.StaleHere() {
		m.Status = Active
		m.StaleReason = ""
	}
	return m
}
