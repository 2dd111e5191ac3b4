//go:build unix

// Command peak runs a program and writes its peak resident memory, in bytes,
// to a file. A child's figure starts at its parent's, so a large process
// cannot measure its own children; this one is about 2 MB.
package main

import (
	"os"
	"runtime"
	"strconv"
	"syscall"
)

func main() {
	if len(os.Args) < 3 {
		fail("usage: peak FILE /PATH/TO/PROGRAM [ARG…]")
	}
	child, err := os.StartProcess(os.Args[2], os.Args[2:], &os.ProcAttr{Files: []*os.File{os.Stdin, os.Stdout, os.Stderr}})
	if err != nil {
		fail(err.Error())
	}
	state, err := child.Wait()
	if err != nil {
		fail(err.Error())
	}
	bytes := state.SysUsage().(*syscall.Rusage).Maxrss
	if runtime.GOOS != "darwin" {
		bytes *= 1024
	}
	if err := os.WriteFile(os.Args[1], []byte(strconv.FormatInt(bytes, 10)), 0o600); err != nil {
		fail(err.Error())
	}
	os.Exit(state.ExitCode())
}

func fail(message string) {
	_, _ = os.Stderr.WriteString("peak: " + message + "\n")
	os.Exit(1)
}
