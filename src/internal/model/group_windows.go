package model

import (
	"os/exec"
	"strconv"
	"syscall"
)

const createNoWindow = 0x08000000

// runGroup runs cmd so that a time-out ends all that it started, too.
func runGroup(cmd *exec.Cmd) error {
	cmd.SysProcAttr = &syscall.SysProcAttr{CreationFlags: createNoWindow}
	cmd.Cancel = func() error {
		kill := exec.Command("taskkill", "/T", "/F", "/PID", strconv.Itoa(cmd.Process.Pid))
		kill.SysProcAttr = cmd.SysProcAttr
		return kill.Run()
	}
	return cmd.Run()
}
