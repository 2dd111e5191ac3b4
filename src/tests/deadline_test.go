//go:build unix

package tests

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"carryover/src/internal/hook"
	"carryover/src/internal/project/config"
)

// These tests time nothing: a hook has kept its deadline if it returns while
// what it would wait for is still withheld.

func TestHooksReturnWhileTheDatabaseIsLocked(t *testing.T) {
	m := backedUp(t)
	release := lockDatabase(t, m.state().Database.Path)
	wantText(t, "the briefing", m.hook("session-start", fields{"source": "startup"}).context, wholeCents)
	if messages := m.heard("s2"); len(messages) > 0 {
		t.Errorf("a passing lock is no news: %q", messages)
	}
	m.hook("pre-compact", fields{"custom_instructions": "keep the rounding rule"})
	m.with("CARRYOVER_MODE=manual").hook("user-prompt-submit", fields{"prompt": "Remember: the staging host is called quillfeather."})

	release()
	m.awaitWorkers() // and nothing else: the workers that the hooks left do it all
	m.wantKept("episode", "invoice", "refund")
	m.wantKept("command", "go test ./invoice", "go test ./refund")
	m.wantKept("fact", "quillfeather")
}

func TestHooksReturnWhileTheirInputIsOpen(t *testing.T) {
	m := backedUp(t)
	whole := m.payload(fields{"source": "startup"})
	for _, given := range []string{"", whole[:len(whole)/2], whole} {
		var stdout, stderr bytes.Buffer
		cmd := m.command("hook", "session-start")
		cmd.Stdout, cmd.Stderr = &stdout, &stderr
		in, err := cmd.StdinPipe()
		must(t, err)
		must(t, cmd.Start())
		_, err = io.WriteString(in, given)
		must(t, err)
		_ = cmd.Wait() // which closes the pipe only once the process has gone
		said := m.checked("session-start", outcome{stdout.String(), stderr.String(), cmd.ProcessState.ExitCode()})
		if strings.Contains(said.context, wholeCents) != (given == whole) {
			t.Errorf("given %q, it answered %q", given, said.context)
		}
	}
}

// The clock is the one thing that every part of a hook calls, so a clock that
// fails at its nth reading stops a hook at each stage in turn.
func TestHookThatPanicsOrHangsIsCaughtUp(t *testing.T) {
	for name, fault := range map[string]func(returned chan struct{}){
		"panic": func(chan struct{}) { panic("no clock") },
		"hang": func(returned chan struct{}) {
			<-returned
			runtime.Goexit() // which lets go of the database, as the end of a process does
		},
	} {
		t.Run(name, func(t *testing.T) {
			m := backedUp(t)
			for n := int32(1); ; n++ {
				s := m.session(fmt.Sprint("s", n))
				s.hook("session-start", fields{"source": "startup"})
				prompt := fmt.Sprintf("Fix the rounding in step %d of the invoice", n)
				payload := m.payload(fields{"session_id": s.id, "transcript_path": s.prompt(prompt).reply("It now rounds half to even.").save()})

				var readings atomic.Int32
				var out bytes.Buffer
				env, returned := m.inProcess(), make(chan struct{})
				env.Now = func() time.Time {
					if readings.Add(1) == n {
						fault(returned)
					}
					return time.Now()
				}
				hook.Run(env, []string{"stop"}, strings.NewReader(payload), &out)
				close(returned)
				m.checked("stop", outcome{stdout: out.String()})
				if readings.Load() < n {
					break
				}
				next := m.hook("session-start", fields{"source": "startup", "session_id": "next"})
				if n == 1 && name == "panic" {
					wantText(t, "the message", next.message, "internal error")
				}
				m.awaitWorkers()
				m.wantKept("episode", prompt)
			}
		})
	}
}

func TestHookSurvivesAPanicInReportingOne(t *testing.T) {
	m := backedUp(t)
	env := m.inProcess()
	env.Now = func() time.Time { panic("no clock") }
	var out bytes.Buffer
	if hook.Run(env, []string{"session-start"}, strings.NewReader(m.payload(nil)), &out); out.Len() > 0 {
		t.Errorf("it answered %s", &out)
	}
}

// inProcess is the machine for code that runs inside the test.
func (m *machine) inProcess() config.Env {
	return config.Env{Now: time.Now, Home: m.home, Dir: m.project, Exe: binary, Environ: func() []string { return m.env }, Getenv: func(name string) (value string) {
		for _, pair := range m.env {
			if rest, ok := strings.CutPrefix(pair, name+"="); ok {
				value = rest
			}
		}
		return value
	}}
}

func TestKilledClientsAreCaughtUpAtTheNextStart(t *testing.T) {
	m := backedUp(t)
	var sessions []*session
	var prompts []string
	for i := range 12 {
		sessions = append(sessions, m.session(fmt.Sprint("s", i)))
		sessions[i].hook("session-start", fields{"source": "startup"})
	}
	for i, s := range sessions { // none gets as far as its stop
		prompts = append(prompts, fmt.Sprintf("Fix the rounding in step %d of the invoice", i))
		s.prompt(prompts[i]).reply("It now rounds half to even.").save()
	}
	if m.workers() {
		t.Error("a process stayed behind")
	}
	m.hook("session-start", fields{"source": "startup", "session_id": "next"})
	m.awaitWorkers()
	m.wantKept("episode", prompts...)

	// A day later they count as ended, which brings the backup up to date.
	askSQL(t, m.state().Database.Path, fmt.Sprintf("UPDATE cursors SET live = live - %d", 25*time.Hour))
	m.hook("session-start", fields{"source": "startup", "session_id": "later"})
	m.awaitWorkers()
	must(t, os.RemoveAll(m.data()))
	m.wantKept("episode", prompts...)
}

func TestCaptureThatHasFailedForDaysIsToldAtEachStart(t *testing.T) {
	m := backedUp(t, "CARRYOVER_SILENT=1")
	broken := fields{"transcript_path": m.project} // a folder
	wantText(t, "the message", m.hook("stop", broken).message, "memory is not working")
	if again := m.hook("stop", broken).message + m.hook("session-start", fields{"source": "startup"}).message; again != "" {
		t.Errorf("on the first day it is told once, not again as %q", again)
	}

	troubles, _ := filepath.Glob(m.data("trouble", "*.json"))
	today, earlier := time.Now().UTC().Format(time.DateOnly), time.Now().UTC().Add(-3*24*time.Hour).Format(time.DateOnly)
	putFile(t, troubles[0], strings.Replace(fileText(t, troubles[0]), `"since":"`+today, `"since":"`+earlier, 1))
	putFile(t, troubles[0]+"123456", fileText(t, troubles[0])) // as a kill leaves it
	for range 2 {
		wantText(t, "the message", m.hook("session-start", fields{"source": "startup"}).message, "memory is not working", "This began 3")
	}
	wantText(t, "status", m.run("status"), "not a regular file", "began 3")

	m.session("s1").prompt("Fix the rounding in the invoice").reply("It now rounds half to even.").stop()
	if problems := m.state().Problems; len(problems) > 0 {
		t.Errorf("learning works again, and status says %q", problems)
	}
}
