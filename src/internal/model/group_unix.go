//go:build unix

package model

import (
	"os/exec"
	"syscall"
)

// runGroup runs cmd so that a time-out ends all that it started, too.
func runGroup(cmd *exec.Cmd) error {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
	return cmd.Run()
}
