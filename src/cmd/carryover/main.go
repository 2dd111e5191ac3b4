// Command carryover is long-term memory for Claude Code.
package main

import (
	"os"
	"time"

	"carryover/src/internal/cli"
	"carryover/src/internal/hook"
	"carryover/src/internal/project/config"
)

// version is stamped by make, the launcher and releases, from bin/release.txt.
var version = "0.0.0-source"

func main() {
	env := config.Env{Getenv: os.Getenv, Environ: os.Environ, Now: time.Now, Version: version}
	// What cannot be found stays empty, and fails with a clear message where it is needed.
	env.Home, _ = os.UserHomeDir()
	env.Dir, _ = os.Getwd()
	env.Exe, _ = os.Executable()

	// Hooks run at every tool call, so they skip building the command line.
	if len(os.Args) > 2 && os.Args[1] == "hook" && os.Args[2] != "--help" && os.Args[2] != "-h" {
		hook.Run(env, os.Args[2:], os.Stdin, os.Stdout)
		return
	}
	os.Exit(cli.Run(env, os.Args, os.Stdin, os.Stdout, os.Stderr))
}
