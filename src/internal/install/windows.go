package install

import (
	"fmt"
	"path/filepath"
	"strings"
	"unicode"
)

// A client that has one command for every system gives it to bash or to PowerShell. Bash reads
// forBash as an echo, and PowerShell as the start of a comment that lasts until forPowerShell.
const (
	forBash       = `echo "\" <#" >/dev/null; `
	forPowerShell = "; exit #> | Out-Null; "
)

// forBothShells joins a line for each shell.
func forBothShells(bash, powerShell string) string {
	return forBash + bash + forPowerShell + powerShell
}

// bashPart undoes forBothShells, and leaves any other command as it is.
func bashPart(command string) string {
	command, _, _ = strings.Cut(strings.TrimPrefix(command, forBash), forPowerShell)
	return command
}

// inPowerShell runs a program, and is silent if that is gone. program is an expression.
func inPowerShell(program, arguments string) string {
	return "try { & " + program + arguments + " } catch {}; exit 0"
}

// inAnyShell starts PowerShell from cmd or from PowerShell, since Codex uses either. The script must hold no ", $, % or `.
func inAnyShell(script string) string {
	return `powershell -NoProfile -NonInteractive -Command "` + script + `"`
}

// powerShellText is an expression for a text. It spells out each character that a shell or a client could act on.
func powerShellText(text string) string {
	var spelled strings.Builder
	for _, r := range text {
		if unicode.IsLetter(r) || unicode.IsDigit(r) || strings.ContainsRune(" /:.-_", r) || r > 0xFFFF {
			spelled.WriteRune(r)
		} else {
			fmt.Fprintf(&spelled, `\u%04X`, r)
		}
	}
	if spelled.String() == text {
		return "'" + text + "'"
	}
	return "([regex]::Unescape('" + spelled.String() + "'))"
}

// startable is a program as Windows can start it: the launcher is a shell script, with a batch file beside it.
func startable(program string) string {
	if filepath.Ext(program) == "" {
		return program + ".cmd"
	}
	return program
}
