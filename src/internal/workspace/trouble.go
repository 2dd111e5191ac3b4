package workspace

import (
	"errors"
	"io/fs"
	"syscall"

	"carryover/src/internal/store/sqlite"
)

// The areas in which trouble is recorded.
const (
	AreaCapture  = "capture"
	AreaRecall   = "recall"
	AreaSettings = "settings"
	AreaGraph    = "graph"
	AreaJournal  = "journal"
	AreaBackup   = "backup"
	AreaShared   = "shared memories"
	AreaDamage   = "damage"
	AreaNetwork  = "network file system"

	AreaSummarizer = "summarizer"
	AreaEmbeddings = "embeddings"
)

// Notify keeps a message for status and for the user's next session, and
// passes it to whoever is listening now.
func (w *Workspace) Notify(area, message string) {
	if err := w.Log.Report(area, w.Project.ID, message); err != nil && w.Untold != nil {
		w.Untold(message)
	}
	if w.Warn != nil {
		w.Warn(message)
	}
}

// CheckFileSystem notes, for every project, that the data folder is on a network.
func (w *Workspace) CheckFileSystem() {
	if dir := w.Env.DataDir(); sqlite.OnNetwork(dir) {
		// A folder that cannot be written is reported by what fails to write there.
		_ = w.Log.Report(AreaNetwork, "", dir+" is on a network or shared file system, so memory is slower and is only as safe as its locks. Set CARRYOVER_HOME to a local folder.")
	} else {
		w.Log.Resolve(AreaNetwork, "")
	}
}

// Explain words a failure with what to do about it.
func Explain(err error) string {
	switch {
	case errors.Is(err, syscall.ENOSPC), sqlite.Full(err):
		return err.Error() + ". The disk is full: free some space, and carryover catches up by itself"
	case errors.Is(err, fs.ErrPermission), errors.Is(err, syscall.EROFS), errors.Is(err, syscall.ENOTDIR), sqlite.ReadOnly(err):
		return err.Error() + ". Make that place writable, or set CARRYOVER_HOME to a folder that is"
	case sqlite.Busy(err):
		return err.Error() + ". Another process holds the database; try again when it has finished"
	}
	return err.Error()
}

// Stops reports whether trouble in an area keeps sessions from being remembered.
func Stops(area string) bool {
	return area == AreaCapture || area == AreaRecall || area == AreaSettings
}
