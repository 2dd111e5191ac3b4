// Package mcp serves the tools with which Claude asks memory itself.
package mcp

import (
	"context"
	"errors"
	"fmt"
	"io"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"carryover/src/internal/agent/known"
	"carryover/src/internal/project/config"
	"carryover/src/internal/project/workspace"
	"carryover/src/internal/secret"
)

// server opens the project anew for each call, so it holds no database between
// calls and sees a change of settings at once.
type server struct {
	env     config.Env
	project string
}

// withoutHooks is what a client is told that carryover was not installed into, and that so gets no briefing by itself.
const withoutHooks = `carryover is this project's long-term memory. At the start of a session, call search with view "briefing". ` +
	"Call save when the user states a lasting rule or decision."

// Serve answers one client until its input ends. project is --project, or empty.
// hooked says that hooks brief the client.
func Serve(ctx context.Context, env config.Env, project string, hooked bool, in io.Reader, out io.Writer) error {
	dir := env.Getenv("CLAUDE_PROJECT_DIR")
	if dir != "" {
		env.Dir = env.Abs(dir)
	}
	var options sdk.ServerOptions
	if !hooked && dir == "" {
		options.Instructions = withoutHooks
	}
	protocol := sdk.NewServer(&sdk.Implementation{Name: "carryover", Version: env.Version}, &options)
	server{env, project}.addTools(protocol)
	err := protocol.Run(ctx, transport(in, out))
	if errors.Is(err, io.EOF) {
		return nil
	}
	return err
}

// addTools describes the tools in few words, and only the arguments that their names do not explain: every session pays for them.
func (s server) addTools(protocol *sdk.Server) {
	reads := &sdk.ToolAnnotations{ReadOnlyHint: true, OpenWorldHint: new(false)}
	adds := &sdk.ToolAnnotations{DestructiveHint: new(false), OpenWorldHint: new(false)}
	removes := &sdk.ToolAnnotations{DestructiveHint: new(true), OpenWorldHint: new(false)}
	sdk.AddTool(protocol, &sdk.Tool{
		Name: "search", Annotations: reads,
		Description: "Search memory of earlier sessions and notes: what was said, decided, tried or left open. " +
			"In place of query, view: briefing, sessions, standup, or why (of file, or FILE:LINE). " +
			"since, until: a date, or 3d. all_projects: only if the user asks.",
	}, tool(s, searchMemory))
	sdk.AddTool(protocol, &sdk.Tool{
		Name: "get", Annotations: reads,
		Description: "Read memories or earlier turns in full, by id. project: if search named another.",
	}, tool(s, get))
	sdk.AddTool(protocol, &sdk.Tool{
		Name: "save", Annotations: adds,
		Description: "Save one lasting statement when the user asks, or changes a remembered rule (supersedes: its id). " +
			"kind: preference, constraint, decision, pitfall, procedure, failure, todo or fact. " +
			"files: what it is about. global: for all projects.",
	}, s.save)
	sdk.AddTool(protocol, &sdk.Tool{
		Name: "forget", Annotations: removes,
		Description: "Erase memories when the user asks. done: close a todo or question instead.",
	}, tool(s, forget))
	sdk.AddTool(protocol, &sdk.Tool{
		Name: graphTool, Annotations: reads,
		Description: "Ask the knowledge graph of the user's Obsidian vault, or a Graphify graph.json: " +
			"what is connected to a subject, how two are linked, or which notes are central.",
	}, tool(s, askGraph))
	sdk.AddTool(protocol, &sdk.Tool{Name: learnTool, Annotations: adds, Description: "Only for the user's learn command."}, s.learn)
	protocol.AddReceivingMiddleware(s.listUseful)
}

// save notes which agent saves.
func (s server) save(ctx context.Context, request *sdk.CallToolRequest, in saveInput) (*sdk.CallToolResult, any, error) {
	client := request.ClientInfo()
	if client != nil {
		in.agent = known.InName(client.Name)
	}
	return tool(s, save)(ctx, request, in)
}

// tool runs a call in the project. A failure is an answer that Claude can read.
func tool[In any](s server, answer func(*workspace.Workspace, In) (string, error)) sdk.ToolHandlerFor[In, any] {
	return func(_ context.Context, _ *sdk.CallToolRequest, in In) (*sdk.CallToolResult, any, error) {
		w, err := workspace.Choose(s.env, s.project, true)
		if err != nil {
			return nil, nil, err
		}
		defer w.Close()
		if w.Settings.Mode == config.Off {
			return nil, nil, fmt.Errorf("%w here, as set by %s", workspace.ErrOff, w.Settings.Origins["mode"])
		}
		var text, warnings string
		w.Warn = func(message string) { warnings += "\nWarning: " + secret.Redact(message) }
		err = w.Mending(func() (err error) {
			text, err = answer(w, in)
			return err
		})
		if err != nil {
			return nil, nil, errors.New(secret.Redact(workspace.Explain(err)))
		}
		return &sdk.CallToolResult{Content: []sdk.Content{&sdk.TextContent{Text: text + warnings}}}, nil, nil
	}
}
