//go:build unix

package tests

import (
	"path/filepath"
	"testing"
)

// Git Bash is an x86_64 program on Arm too, and uname -m says so.
func TestLauncherKnowsWindowsOnArm(t *testing.T) {
	for _, c := range []struct{ system, variable, want string }{
		{"MINGW64_NT-10.0-26100", "PROCESSOR_IDENTIFIER=Intel64 Family 6", "windows_amd64"},
		{"MINGW64_NT-10.0-26100-ARM64", "MSYSTEM=MINGW64", "windows_arm64"},
		{"MINGW64_NT-10.0-22631", "PROCESSOR_IDENTIFIER=ARMv8 (64-bit) Family 8", "windows_arm64"},
		{"MINGW64_NT-10.0-22631", "MSYSTEM=CLANGARM64", "windows_arm64"},
	} {
		p := newPluginCopy(t)
		p.deny("uname")
		putFile(t, filepath.Join(p.path, "uname"), "#!/bin/sh\ncase $1 in -m) echo x86_64 ;; *) echo "+c.system+" ;; esac\n")
		p.env = append(p.env, "OS=Windows_NT", c.variable)
		wantText(t, c.system, p.run("", "status").stderr, "no download for "+c.want)
	}
}
