//go:build unix

// Package tests drives the real binary, as users and the client do.
package tests

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/goccy/go-json"

	"carryover/src/internal/memory"
)

// binary is carryover, built once for all tests.
var binary string

func TestMain(m *testing.M) {
	dir, err := os.MkdirTemp("", "carryover-bin")
	if err == nil {
		binary = filepath.Join(dir, "carryover")
		build := exec.Command("go", "build", "-tags", "sqlite_fts5,urfave_cli_no_template", "-o", binary, "../cmd/carryover")
		build.Stderr = os.Stderr
		err = build.Run()
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "building carryover:", err)
		os.Exit(1)
	}
	code := m.Run()
	_ = os.RemoveAll(dir)
	os.Exit(code)
}

// machine is a user's computer: an empty home, a project folder, and an
// environment whose PATH finds nothing, so that no real client can be met.
type machine struct {
	t                   *testing.T
	root, home, project string
	env                 []string
	program             string // the carryover that is installed
}

func newMachine(t *testing.T, env ...string) *machine {
	t.Helper()
	root, err := filepath.EvalSymlinks(t.TempDir())
	must(t, err)
	m := &machine{t: t, program: binary, root: root, home: filepath.Join(root, "home"), project: filepath.Join(root, "shop")}
	must(t, errors.Join(os.Mkdir(m.home, 0o700), os.Mkdir(m.project, 0o700)))
	m.env = append([]string{"HOME=" + m.home, "PATH=" + filepath.Join(root, "no-programs"), "TZ=UTC"}, env...)
	t.Cleanup(m.awaitWorkers)
	return m
}

// with is the same machine with more variables, and in the same one in another folder.
func (m *machine) with(env ...string) *machine {
	other := *m
	other.env = append(append([]string{}, m.env...), env...)
	return &other
}

func (m *machine) in(dir string) *machine {
	other := *m
	other.project = dir
	must(m.t, os.MkdirAll(dir, 0o700))
	return &other
}

func (m *machine) data(parts ...string) string {
	return filepath.Join(append([]string{m.home, ".claude/plugins/data/carryover-carryover"}, parts...)...)
}

// settings writes the user's settings file.
func (m *machine) settings(yaml string) {
	putFile(m.t, filepath.Join(m.home, ".config/carryover/config.yaml"), yaml)
}

func (m *machine) command(args ...string) *exec.Cmd {
	cmd := exec.Command(m.program, args...)
	cmd.Dir, cmd.Env = m.project, m.env
	return cmd
}

type outcome struct {
	stdout, stderr string
	code           int
}

// try runs carryover in the project with the given standard input.
func (m *machine) try(stdin string, args ...string) outcome {
	m.t.Helper()
	var stdout, stderr bytes.Buffer
	cmd := m.command(args...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = strings.NewReader(stdin), &stdout, &stderr
	if err := cmd.Run(); cmd.ProcessState == nil {
		m.t.Fatal(err)
	}
	return outcome{stdout.String(), stderr.String(), cmd.ProcessState.ExitCode()}
}

// run is try for a command that must succeed; it returns standard output.
func (m *machine) run(args ...string) string {
	m.t.Helper()
	o := m.try("", args...)
	if o.code != 0 {
		m.t.Fatalf("carryover %q exited with %d: %s", args, o.code, o.stderr)
	}
	return o.stdout
}

// jsonOf runs a command with --json and decodes what it prints.
func jsonOf[T any](m *machine, args ...string) (v T) {
	m.t.Helper()
	must(m.t, json.Unmarshal([]byte(m.run(append([]string{args[0], "--json"}, args[1:]...)...)), &v))
	return v
}

func (m *machine) list(args ...string) []memory.Memory {
	m.t.Helper()
	return jsonOf[[]memory.Memory](m, append([]string{"list", "--limit", "0"}, args...)...)
}

func (m *machine) search(args ...string) []memory.Memory {
	m.t.Helper()
	return jsonOf[[]memory.Memory](m, append([]string{"search"}, args...)...)
}

// remember returns the memory's id.
func (m *machine) remember(args ...string) string {
	m.t.Helper()
	return jsonOf[memory.Memory](m, append([]string{"remember"}, args...)...).ID
}

func textsOf(memories []memory.Memory) []string {
	texts := []string{}
	for _, m := range memories {
		texts = append(texts, m.Text)
	}
	return texts
}

// fields are a hook's payload, or a part of one.
type fields map[string]any

// answer is what a hook said to Claude, and to the user.
type answer struct{ context, message string }

// payload adds the session "s1" and the project's folder unless they are given.
func (m *machine) payload(given fields) string {
	all := fields{"session_id": "s1", "cwd": m.project}
	for name, value := range given {
		all[name] = value
	}
	content, err := json.Marshal(all)
	must(m.t, err)
	return string(content)
}

// hook runs a hook, and fails the test if it breaks the client's contract.
func (m *machine) hook(event string, given fields) answer {
	m.t.Helper()
	return m.checked(event, m.try(m.payload(given), "hook", event))
}

func (m *machine) checked(event string, o outcome) answer {
	m.t.Helper()
	if o.code != 0 || o.stderr != "" {
		m.t.Fatalf("hook %s exited with %d: %s", event, o.code, o.stderr)
	}
	var said struct {
		Message  string `json:"systemMessage"`
		Specific struct {
			Event   string `json:"hookEventName"`
			Context string `json:"additionalContext"`
		} `json:"hookSpecificOutput"`
	}
	if o.stdout != "" {
		decoder := json.NewDecoder(strings.NewReader(o.stdout))
		decoder.DisallowUnknownFields() // such as a decision
		must(m.t, decoder.Decode(&said))
	}
	mute := event == "stop" || event == "session-end" || event == "pre-compact"
	if said.Specific.Context != "" && (mute || !strings.EqualFold(said.Specific.Event, strings.ReplaceAll(event, "-", ""))) {
		m.t.Fatalf("hook %s answered %s", event, o.stdout)
	}
	return answer{said.Specific.Context, said.Message}
}

// settle finishes the worker's queue.
func (m *machine) settle() {
	m.t.Helper()
	m.run("compress")
	m.awaitWorkers()
}

// workers reports whether a process that this machine's hooks started still runs.
// They start in the hook's folder, which Linux shows; elsewhere this sees none.
func (m *machine) workers() bool {
	links, _ := filepath.Glob("/proc/[0-9]*/cwd")
	for _, link := range links {
		dir, _ := os.Readlink(link)
		program, _ := os.Readlink(filepath.Join(filepath.Dir(link), "exe"))
		args, _ := os.ReadFile(filepath.Join(filepath.Dir(link), "cmdline"))
		if (program == binary || program == m.program) && strings.HasPrefix(dir, m.root) && bytes.Contains(args, []byte("\x00worker\x00")) {
			return true
		}
	}
	return false
}

func (m *machine) awaitWorkers() {
	// It looks twice: a worker that starts another and exits can slip past one look.
	for deadline := time.Now().Add(time.Minute); cmp.Or(m.workers(), m.workers()); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			m.t.Fatal("a worker is still running")
		}
	}
}

// onDisk lists the files in the home folder that hold text, in any letter case.
func (m *machine) onDisk(text string) (files []string) {
	m.t.Helper()
	m.awaitWorkers()
	must(m.t, filepath.WalkDir(m.home, func(path string, d fs.DirEntry, err error) error {
		if err != nil || !d.Type().IsRegular() {
			return err
		}
		content, err := os.ReadFile(path)
		if bytes.Contains(bytes.ToLower(content), []byte(strings.ToLower(text))) {
			files = append(files, path)
		}
		return err
	}))
	return files
}

func (m *machine) git(args ...string) {
	m.t.Helper()
	cmd := exec.Command("git", append([]string{"-c", "user.name=Test", "-c", "user.email=test@example.com", "-c", "init.defaultBranch=main"}, args...)...)
	cmd.Dir, cmd.Env = m.project, []string{"HOME=" + m.root, "PATH=" + os.Getenv("PATH")}
	if out, err := cmd.CombinedOutput(); err != nil {
		m.t.Fatalf("git %q: %v: %s", args, err, out)
	}
}

// sharedData is a path in the public test data, or skips the test.
func sharedData(t testing.TB, path string) string {
	t.Helper()
	abs, _ := filepath.Abs(filepath.Join("../../../shared/data", path))
	if _, err := os.Stat(abs); err != nil {
		t.Skipf("the public test data is not at %s", abs)
	}
	return abs
}

func wantNone(t *testing.T, where, text string, unwanted ...string) {
	t.Helper()
	for _, part := range unwanted {
		if strings.Contains(text, part) {
			t.Errorf("%s has %q:\n%s", where, part, text)
		}
	}
}
