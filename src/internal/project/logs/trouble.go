package logs

import (
	"os"
	"path/filepath"
	"time"

	"carryover/src/internal/memory"
	"carryover/src/internal/project/textfile"
)

// Trouble is a problem that lasts until its cause is gone. Each is a small
// file, so that it can be recorded when the database is the problem.
type Trouble struct {
	// Area names what is affected, and Project where; empty means everywhere.
	Area    string    `json:"area"`
	Project string    `json:"project,omitempty"`
	Message string    `json:"message"`
	Since   time.Time `json:"since"`
	Last    time.Time `json:"last"`
	Told    bool      `json:"told"`
}

func (l *Log) troubleDir() string { return filepath.Join(l.env.DataDir(), "trouble") }

func (l *Log) troubleFile(area, project string) string {
	return filepath.Join(l.troubleDir(), memory.NewID(area, project)+".json")
}

// Report logs a problem and keeps it for status and for the user's next
// session. The error says that it could not be kept.
func (l *Log) Report(area, project, message string) error {
	now := l.env.Now()
	var t Trouble
	known := textfile.ReadJSON(l.troubleFile(area, project), &t)
	message = clean(message)
	if known && t.Message == message && now.Sub(t.Last) < time.Minute {
		return nil
	}
	l.Warn(message, "area", area, "project", project)
	if !known {
		t = Trouble{Area: area, Project: project, Since: now}
	}
	t.Message = message
	t.Last = now
	return textfile.WriteJSON(l.troubleFile(t.Area, t.Project), t)
}

// Resolve says that an area works again.
func (l *Log) Resolve(area, project string) {
	_ = os.Remove(l.troubleFile(area, project)) // there is usually none
}

// Troubles lists the open problems that bear on a project.
func (l *Log) Troubles(project string) []Trouble {
	entries, _ := os.ReadDir(l.troubleDir())
	var open []Trouble
	for _, e := range entries {
		path := filepath.Join(l.troubleDir(), e.Name())
		var t Trouble
		ok := textfile.ReadJSON(path, &t)
		// A file under another name, such as one that a kill left half-written, would never be resolved.
		if ok && path == l.troubleFile(t.Area, t.Project) && (t.Project == "" || t.Project == project) {
			open = append(open, t)
		}
	}
	return open
}

// MarkTold records that the user has heard of t.
func (l *Log) MarkTold(t Trouble) error {
	t.Told = true
	return textfile.WriteJSON(l.troubleFile(t.Area, t.Project), t)
}
