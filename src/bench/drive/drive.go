// Package drive runs carryover from outside, as a user or the client would, for the benchmarks.
package drive

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os/exec"
	"path/filepath"
	"time"

	"carryover/src/internal/memory"
)

// User is someone with a home folder of their own and no model, working in one project.
type User struct {
	Binary, Home, Project string
	// Env holds further variables.
	Env []string
}

// Result is one run of a process.
type Result struct {
	Stdout, Stderr []byte
	Wall, CPU      time.Duration
}

// Exec runs any program as the user.
func (u User) Exec(stdin []byte, argv ...string) (Result, error) {
	var stdout, stderr bytes.Buffer
	cmd := exec.Command(argv[0], argv[1:]...)
	cmd.Dir = u.Project
	cmd.Env = append([]string{"HOME=" + u.Home, "CLAUDE_PROJECT_DIR=" + u.Project, "CARRYOVER_SUMMARIZER=none"}, u.Env...)
	cmd.Stdin = bytes.NewReader(stdin)
	cmd.Stdout = &stdout
	cmd.Stderr = &stderr
	start := time.Now()
	err := cmd.Run()
	result := Result{Wall: time.Since(start), Stdout: stdout.Bytes(), Stderr: stderr.Bytes()}
	if err != nil {
		return result, fmt.Errorf("%s: %w: %s", cmd, err, &stderr)
	}
	result.CPU = cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()
	return result, nil
}

// Run runs a command of carryover, which must succeed.
func (u User) Run(args ...string) Result {
	return Must(u.Exec(nil, append([]string{u.Binary}, args...)...))
}

// Decode runs a command of carryover that prints JSON. A warning is a failure, since the answer may then be a lesser one.
func (u User) Decode(into any, args ...string) Result {
	result := u.Run(args...)
	if len(result.Stderr) > 0 {
		Failf("carryover %s warned: %s", args[0], result.Stderr)
	}
	Check(json.Unmarshal(result.Stdout, into))
	return result
}

// Import stores memories in the project, by way of an export.
func (u User) Import(memories []memory.Memory) {
	file := filepath.Join(u.Home, "export.jsonl")
	WriteLines(file, memories)
	u.Run("import", file)
}
