package workspace

import (
	"errors"
	"fmt"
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
	AreaSync     = "sync"
	AreaNetwork  = "network file system"

	AreaSummarizer = "summarizer"
	AreaEmbeddings = "embeddings"
)

// Notify keeps a message for status and for the user's next session, and
// passes it to whoever is listening now.
func (w *Workspace) Notify(area, message string) {
	err := w.Log.Report(area, w.Project.ID, message)
	if err != nil && w.Untold != nil {
		w.Untold(message)
	}
	if w.Warn != nil {
		w.Warn(message)
	}
}

// Warnf tells of something that went wrong without failing the operation.
func (w *Workspace) Warnf(format string, args ...any) {
	message := fmt.Sprintf(format, args...)
	if w.Warn != nil {
		w.Warn(message)
	} else {
		w.Log.Warn(message)
	}
}

// Track records a failure as trouble in its area, and a success as its end.
func (w *Workspace) Track(area, what string, err error) error {
	if err == nil {
		w.Log.Resolve(area, w.Project.ID)
	} else {
		w.Notify(area, what+": "+Explain(err)+".")
	}
	return err
}

// CheckFileSystem notes, for every project, that the data folder is on a network.
func (w *Workspace) CheckFileSystem() {
	dir := w.Env.DataDir()
	if !sqlite.OnNetwork(dir) {
		w.Log.Resolve(AreaNetwork, "")
		return
	}
	// A folder that cannot be written is reported by what fails to write there.
	_ = w.Log.Report(AreaNetwork, "", dir+" is on a network or shared file system, so memory is slower and is only as safe as its locks. "+
		"Set CARRYOVER_HOME to a local folder.")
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
