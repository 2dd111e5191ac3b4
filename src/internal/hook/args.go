package hook

import (
	"fmt"
	"strings"

	"carryover/src/internal/agent/known"
)

// parseArgs reads EVENT [--agent A] [--via V] [--project P]. It passes over
// what it does not know, which a newer version may have installed.
func (c *call) parseArgs(args []string) error {
	var client string
	var names []string
	flags := map[string]*string{"--agent": &client, "--via": &c.via, "--project": &c.project}
	for i := 0; i < len(args); i++ {
		name, value, joined := strings.Cut(args[i], "=")
		flag, isFlag := flags[name]
		if !isFlag {
			names = append(names, name)
			continue
		}
		if !joined && i+1 < len(args) {
			i++
			value = args[i]
		}
		*flag = value
	}
	adapter, err := known.ParseHooked(client)
	if err != nil {
		return err
	}
	c.adapter = adapter
	for _, name := range names {
		for _, e := range events() {
			if string(e.name) == name || name != "" && adapter.HookEvents().Of(e.name).Name == name {
				c.event = e
			}
		}
	}
	if c.handle == nil {
		return fmt.Errorf("no known event in %q", args)
	}
	return nil
}
