package mcp

import (
	"context"
	"slices"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"carryover/src/internal/agent/known"
	"carryover/src/internal/project/workspace"
	"carryover/src/internal/vault/graph"
	"carryover/src/internal/vault/notes"
)

// listUseful leaves out of the list the tools that would only cost a client context. They can still be called.
func (s server) listUseful(next sdk.MethodHandler) sdk.MethodHandler {
	return func(ctx context.Context, method string, request sdk.Request) (sdk.Result, error) {
		result, err := next(ctx, method, request)
		asked, isList := request.(*sdk.ListToolsRequest)
		list, listed := result.(*sdk.ListToolsResult)
		if err != nil || !isList || !listed {
			return result, err
		}
		client := ""
		if info := asked.ClientInfo(); info != nil {
			client = known.InName(info.Name)
		}
		list.Tools = slices.DeleteFunc(list.Tools, func(t *sdk.Tool) bool { return !s.isUseful(t.Name, client) })
		return list, nil
	}
}

func (s server) isUseful(tool, client string) bool {
	switch tool {
	case learnTool: // the others' learn commands use the shell
		return client == "claude" || client == "codex"
	case graphTool: // a program may ask any graph.json, and Claude Code has the shell for that
		return client != "claude" || s.hasGraph()
	}
	return true
}

// hasGraph reports whether a vault is set or found, or the project has a graph of its own.
func (s server) hasGraph() bool {
	w, err := workspace.Choose(s.env, s.project, true)
	if err != nil {
		return false
	}
	defer w.Close()
	_, noVault := notes.FindVault(w)
	_, hasOwn := graph.ProjectFile(w.Project.Root)
	return noVault == nil || w.Settings.Vault.Path != "" || hasOwn
}
