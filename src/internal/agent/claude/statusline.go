package claude

import (
	"cmp"
	"io"

	"github.com/goccy/go-json"
)

// SessionVariable names the session in the shell of the client's Bash tool.
const SessionVariable = "CLAUDE_CODE_SESSION_ID"

// ReadStatusLine reads what the client hands to a status line's command: the session, and the
// folder in which it started. Both are empty if the input is anything else.
func ReadStatusLine(in io.Reader) (session, dir string) {
	const largest = 1 << 20
	var input struct {
		Session   string `json:"session_id"`
		Cwd       string `json:"cwd"`
		Workspace struct {
			ProjectDir string `json:"project_dir"`
			CurrentDir string `json:"current_dir"`
		} `json:"workspace"`
	}
	_ = json.NewDecoder(io.LimitReader(in, largest)).Decode(&input) // a status line has nowhere to show an error
	return input.Session, cmp.Or(input.Workspace.ProjectDir, input.Workspace.CurrentDir, input.Cwd)
}
