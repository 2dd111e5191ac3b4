package hook

import (
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"carryover/src/internal/agent"
	"carryover/src/internal/config"
	"carryover/src/internal/memory"
	"carryover/src/internal/workspace"
)

// sameStart is how close together two doors report one start of a session.
const sameStart = 5 * time.Second

// claim says which door handles a session, and where the session started.
// With the plugin and hooks in a settings file both active, the client calls
// both for every event; the first to see the session keeps it.
type claim struct {
	path, door, dir string
}

func readClaim(env config.Env, session string) claim {
	if session == "" {
		return claim{}
	}
	c := claim{path: filepath.Join(workspace.SessionsDir(env.DataDir()), memory.NewID(session))}
	content, _ := os.ReadFile(c.path)
	c.door, c.dir, _ = strings.Cut(string(content), "\n")
	return c
}

// owns reports whether this door is to handle the event. A session that starts
// again is open to either, since its door may have been uninstalled. If the
// claim cannot be written, handling an event twice is better than never.
func (c *call) owns(held claim) bool {
	starting := c.name == agent.SessionStart
	if held.path == "" || held.door != "" && !starting {
		return held.path == "" || held.door == c.door
	}
	dir := filepath.Dir(held.path)
	lock := flock.New(dir + ".lock")
	if os.MkdirAll(dir, 0o700) != nil || lock.Lock() != nil {
		return true
	}
	defer lock.Close()
	if held = readClaim(c.env, c.Session); held.door != "" && held.door != c.door {
		if info, err := os.Stat(held.path); !starting || err == nil && c.env.Now().Sub(info.ModTime()) < sameStart {
			return false
		}
	}
	started := c.dir
	if c.w.Excluded() {
		started = ""
	}
	// Not textfile.Write: its fsync would cost more than the rest of the hook.
	if content := c.door + "\n" + started; content == held.door+"\n"+held.dir {
		_ = os.Chtimes(held.path, time.Time{}, c.env.Now())
	} else {
		_ = os.WriteFile(held.path, []byte(content), 0o600)
	}
	return true
}
