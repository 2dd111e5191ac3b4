package hook

import (
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"carryover/src/internal/agent"
	"carryover/src/internal/memory"
	"carryover/src/internal/project/config"
	"carryover/src/internal/project/workspace"
)

// sameStart is how close together two installations report one start of a session.
const sameStart = 5 * time.Second

// claim says which installation handles a session, and where the session started.
// With the plugin and hooks in a settings file both active, the client calls
// both for every event; the first to see the session keeps it.
type claim struct {
	path, via, dir string
}

func claimFile(env config.Env, session string) string {
	return filepath.Join(workspace.SessionsDir(env.DataDir()), memory.NewID(session))
}

func readClaim(env config.Env, session string) claim {
	if session == "" {
		return claim{}
	}
	c := claim{path: claimFile(env, session)}
	content, _ := os.ReadFile(c.path) // a new session has no claim
	c.via, c.dir, _ = strings.Cut(string(content), "\n")
	return c
}

// owns reports whether this installation is to handle the event. A session that starts
// again is open to either, since its own may have been uninstalled. If the
// claim cannot be written, handling an event twice is better than never.
func (c *call) owns(held claim) bool {
	if held.path == "" {
		return true
	}
	if held.via != "" && c.name != agent.SessionStart {
		return held.via == c.via
	}
	dir := filepath.Dir(held.path)
	lock := flock.New(dir + ".lock")
	if os.MkdirAll(dir, 0o700) != nil || lock.Lock() != nil {
		return true
	}
	defer lock.Close()
	held = readClaim(c.env, c.Session)
	if held.via != "" && held.via != c.via && (c.name != agent.SessionStart || held.justMade(c.env.Now())) {
		return false
	}
	own := claim{path: held.path, via: c.via, dir: c.dir}
	if c.w.Excluded() {
		own.dir = ""
	}
	if own == held {
		_ = os.Chtimes(own.path, time.Time{}, c.env.Now())
	} else {
		// Not textfile.Write: its fsync would cost more than the rest of the hook.
		_ = os.WriteFile(own.path, []byte(own.via+"\n"+own.dir), 0o600)
	}
	return true
}

func (c claim) justMade(now time.Time) bool {
	info, err := os.Stat(c.path)
	return err == nil && now.Sub(info.ModTime()) < sameStart
}

// renewIfBefore reports whether the session last started before an event, and if so counts it as starting now.
func (c claim) renewIfBefore(event, now time.Time) bool {
	info, err := os.Stat(c.path)
	if err != nil || !info.ModTime().Before(event) {
		return false
	}
	if now.Before(event) { // or it would be renewed at every prompt until then
		now = event
	}
	return os.Chtimes(c.path, time.Time{}, now) == nil
}
