package mcp

import (
	"cmp"
	"context"
	"fmt"
	"os/exec"
	"strings"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

const learnTool = "learn"

type learnInput struct {
	Page   string `json:"page,omitempty"`
	Answer string `json:"answer,omitempty"`
	All    bool   `json:"all,omitempty"`
}

// learn offers `carryover learn` where the shell will not do: Codex's cannot write to the data folder, and Claude Code
// asks the user about every command line that holds JSON. It runs the command itself, so that both routes check and say the same.
func (s server) learn(ctx context.Context, _ *sdk.CallToolRequest, in learnInput) (*sdk.CallToolResult, any, error) {
	args := []string{"learn", "--next", "--page=" + cmp.Or(in.Page, "1")}
	if in.Answer != "" {
		args = []string{"learn", "--apply", "-"}
	}
	if in.All {
		args = append(args, "--all")
	}
	if s.project != "" {
		args = append(args, "--project="+s.project)
	}
	cmd := exec.CommandContext(ctx, s.env.Exe, args...)
	cmd.Dir = s.env.Dir
	cmd.Env = s.env.Environ()
	cmd.Stdin = strings.NewReader(in.Answer)
	output, err := cmd.CombinedOutput()
	if err != nil && len(output) == 0 {
		return nil, nil, fmt.Errorf("run carryover learn: %w. If carryover was upgraded, start a new session", err)
	}
	return &sdk.CallToolResult{Content: []sdk.Content{&sdk.TextContent{Text: string(output)}}, IsError: err != nil}, nil, nil
}
