package hook

import "carryover/src/internal/agent"

// refuseFolder answers when the data folder is not carryover's. Nothing may be
// noted there, so the user is told once in each session, at its start.
func (c *call) refuseFolder(why error) agent.Response {
	if c.name != agent.SessionStart || c.Start == agent.Compacted {
		return agent.Response{}
	}
	return agent.Response{Message: "carryover: memory is not working: " + why.Error() + "."}
}
