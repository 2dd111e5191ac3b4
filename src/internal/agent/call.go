package agent

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/goccy/go-json"
)

// SetFile makes the call one that reads a file, or that changes it by writing a text in place of another.
func (c *Call) SetFile(asked Kind, file, written string) {
	c.Asked = asked
	c.File = file
	c.Paths = []string{file}
	c.Written = written
}

// ListedTodo is a line of a todo list, whose text each client has under one of three names.
type ListedTodo struct{ Content, Description, Step, Status string }

// SetTodos makes the call one that writes the whole todo list.
func (c *Call) SetTodos(list []ListedTodo) {
	c.Asked = Todos
	c.AllTodos = true
	for _, todo := range list {
		done := todo.Status == "completed" || todo.Status == "cancelled"
		c.Todos = append(c.Todos, Todo{Text: cmp.Or(todo.Content, todo.Description, todo.Step), Done: done})
	}
}

// Files lists what a call reads or changes: one file, or all those of a patch.
func (c *Call) Files() []string {
	switch {
	case c.File == "":
		return nil
	case len(c.Paths) == 0:
		return []string{c.File}
	}
	return c.Paths
}

// SetCommand makes the call one that runs a line.
func (c *Call) SetCommand(line string) {
	c.Asked = Command
	c.Command = line
	line = strings.TrimSpace(line)
	program, _, _ := strings.Cut(line, " ")
	if HasPrefix(line, `"`, "'") { // a quoted path may hold spaces
		program, _, _ = strings.Cut(line[1:], line[:1])
	}
	c.Ours = strings.HasSuffix("/"+strings.TrimSuffix(strings.Trim(program, `"'`), ".exe"), "/carryover")
}

// SetArguments reads the arguments of a tool that has no kind of its own. allPaths says that it takes nothing but paths.
func (c *Call) SetArguments(arguments []byte, allPaths bool) {
	c.Asked = Tool
	var all any
	Decode(arguments, &all)
	c.addArgument("", all, allPaths)
	c.Named = namedArguments(all)
	c.Ours = strings.Contains(c.Tool, "carryover") // clients name an MCP tool after its server
}

// addArgument sorts the texts that a tool was given into paths and the rest.
func (c *Call) addArgument(name string, value any, allPaths bool) {
	switch value := value.(type) {
	case map[string]any:
		for _, inner := range slices.Sorted(maps.Keys(value)) {
			c.addArgument(inner, value[inner], allPaths)
		}
	case []any:
		for _, item := range value {
			c.addArgument(name, item, allPaths)
		}
	case string:
		if allPaths || namesPath(name) {
			c.Paths = append(c.Paths, strings.TrimPrefix(value, "file://"))
		} else {
			c.Arguments = append(c.Arguments, value)
		}
	}
}

func namedArguments(all any) (named []Argument) {
	byName, _ := all.(map[string]any)
	for _, name := range slices.Sorted(maps.Keys(byName)) {
		value, isText := byName[name].(string)
		if !isText {
			encoded, _ := json.Marshal(byName[name]) // it was JSON a moment ago
			value = string(encoded)
		}
		named = append(named, Argument{Name: name, Value: value})
	}
	return named
}

// namesPath goes by the end of an argument's name, since MCP servers choose their own.
func namesPath(argument string) bool {
	argument = strings.TrimSuffix(strings.ToLower(argument), "s")
	endings := []string{"path", "file", "filename", "dir", "directory", "folder", "glob", "cwd", "root", "uri", "source", "destination"}
	return slices.ContainsFunc(endings, func(ending string) bool { return strings.HasSuffix(argument, ending) })
}

// Edits reads a patch in the "*** Begin Patch" form, which several clients take, as one call for each file.
func Edits(tool, patch string) (edits []*Call) {
	var written strings.Builder
	for line := range strings.Lines(patch) {
		heading, file, _ := strings.Cut(strings.TrimSpace(line), ": ")
		switch {
		case line[0] == '*' && HasPrefix(heading, "*** Add File", "*** Update File", "*** Delete File", "*** Move to"):
			edit := &Call{Tool: tool}
			edit.SetFile(FileEdit, file, "")
			edits = append(edits, edit)
			written.Reset()
		case line[0] == '+' && len(edits) > 0:
			written.WriteString(line[1:])
			edits[len(edits)-1].Written = written.String()
		}
	}
	return edits
}

// DenialLead opens the reason for which a guard stops a call. Clients put words of their own before it.
const DenialLead = "The user's rule stopped this call"

// Denied reports whether a guard stopped the call, so that its output is only the rule.
func (c *Call) Denied() bool {
	first, _, _ := strings.Cut(c.Output, "\n")
	return (c.Failed || c.Unfinished) && strings.Contains(first, DenialLead)
}

// DropDenial keeps a guard's reason from being learned, as an error or as the rule once more.
func (c *Call) DropDenial() {
	if c.Denied() {
		c.Output, c.Unfinished, c.Guarded = "", true, true
	}
}
