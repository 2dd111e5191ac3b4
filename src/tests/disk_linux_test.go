package tests

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"testing"

	"golang.org/x/sys/unix"
)

// ownMounts gives this test, and the processes that it starts, mounts that
// nobody else sees. Its thread is never unlocked, so they go when it ends.
func ownMounts(t *testing.T) {
	t.Helper()
	runtime.LockOSThread()
	if err := syscall.Unshare(syscall.CLONE_NEWNS); err != nil {
		t.Skipf("mounting needs root; run the tests under `unshare -r`: %v", err)
	}
	must(t, syscall.Mount("", "/", "", syscall.MS_REC|syscall.MS_PRIVATE, ""))
}

func (m *machine) unmountLater() {
	m.t.Cleanup(func() {
		m.awaitWorkers()
		must(m.t, syscall.Unmount(m.home, syscall.MNT_DETACH))
	})
}

// smallDisk makes the home a file system of its own.
func (m *machine) smallDisk() {
	ownMounts(m.t)
	must(m.t, syscall.Mount("tmpfs", m.home, "tmpfs", 0, "size=4m"))
	m.unmountLater()
}

// obeyPermissions takes root's right to ignore them from the processes that this test starts.
func (m *machine) obeyPermissions() {
	if runtime.LockOSThread(); os.Getuid() == 0 {
		must(m.t, unix.Prctl(unix.PR_CAPBSET_DROP, unix.CAP_DAC_OVERRIDE, 0, 0, 0))
	}
}

func TestHomeThatCannotBeWritten(t *testing.T) {
	remount := func(m *machine, flags uintptr) {
		must(m.t, syscall.Mount("", m.home, "", syscall.MS_REMOUNT|flags, ""))
	}
	chmod := func(m *machine, mode string) { must(m.t, exec.Command("chmod", "-R", mode, m.home).Run()) }
	for _, c := range []struct {
		name, advice         string
		prepare, spoil, mend func(*machine)
	}{
		{"full", "The disk is full", (*machine).smallDisk, func(m *machine) {
			if err := os.WriteFile(filepath.Join(m.home, "film"), make([]byte, 5<<20), 0o600); !errors.Is(err, syscall.ENOSPC) {
				m.t.Fatalf("filling the disk: %v", err)
			}
		}, func(m *machine) { must(m.t, os.Remove(filepath.Join(m.home, "film"))) }},
		{"read-only", "Make that place writable", (*machine).smallDisk, func(m *machine) { remount(m, syscall.MS_RDONLY) }, func(m *machine) { remount(m, 0) }},
		{"forbidden", "Make that place writable", (*machine).obeyPermissions, func(m *machine) { chmod(m, "u-w") }, func(m *machine) { chmod(m, "u+w") }},
	} {
		t.Run(c.name, func(t *testing.T) {
			m := ruleMachine(t)
			c.prepare(m)
			m.remember("--kind", "constraint", wholeCents)
			m.settle()
			db := m.state().Database
			before := fileText(t, db.Path) + fileText(t, db.Backup)
			c.spoil(m)

			wantToldOnce(t, m.heard("s1"), c.advice)
			if o := m.try("", "remember", "Anything"); o.code != 1 || !strings.Contains(o.stderr, c.advice) {
				t.Errorf("remember: %+v", o)
			}
			m.awaitWorkers()
			if fileText(t, db.Path)+fileText(t, db.Backup) != before {
				t.Error("the database or its backup was changed")
			}

			c.mend(m)
			if messages := m.heard("s1"); len(messages) > 0 {
				t.Errorf("it works again, and the user hears %q", messages)
			}
			m.settle()
			m.wantKept("constraint", wholeCents)
			m.wantKept("episode", "invoice", "refund")
			m.wantSound()
		})
	}
}

func TestHomeThatMovesToANetworkFileSystem(t *testing.T) {
	bindfs, err := exec.LookPath("bindfs")
	if err != nil {
		t.Skip("this needs bindfs, whose FUSE mount stands in for a network's")
	}
	ownMounts(t)
	m := backedUp(t)
	path := m.state().Database.Path
	journal := func() string { return askSQL(t, path, "PRAGMA journal_mode") }
	if journal() != "wal" {
		t.Fatalf("on a local disk the journal is %s", journal())
	}
	if out, err := exec.Command(bindfs, "--no-allow-other", m.home, m.home).CombinedOutput(); err != nil {
		t.Skipf("FUSE does not work here: %v: %s", err, out)
	}
	m.unmountLater()

	other := m.in(filepath.Join(m.root, "other"))
	wantToldOnce(t, append(m.heard("s1"), other.heard("s2")...), "network or shared file system")
	m.settle()
	m.wantKept("episode", "invoice", "refund")
	wantText(t, "status", m.run("status"), "network or shared file system")
	for _, path = range []string{path, other.state().Database.Path} {
		if journal() != "delete" {
			t.Errorf("the journal of %s is %s", path, journal())
		}
	}
}
