package hook

// refuseFolder answers when the data folder is not carryover's. Nothing may be
// noted there, so the user is told once in each session, at its start.
func (c *call) refuseFolder(why error) answer {
	if c.name != "session-start" || c.Source == "compact" {
		return answer{}
	}
	return answer{Message: "carryover: memory is not working: " + why.Error() + "."}
}
