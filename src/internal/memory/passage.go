package memory

// Role says whose words a passage holds, or what they were written as.
type Role string

// The roles.
const (
	UserRole        Role = "user"
	ProgramRole     Role = "program"
	AgentRole       Role = "agent"
	SubagentRole    Role = "subagent"
	PlanRole        Role = "plan"
	CommitRole      Role = "commit"
	PullRequestRole Role = "pull request"
)

// Passage is a few paragraphs of one message of a session.
type Passage struct {
	// ID is derived from the message and the text, so it is the same wherever the message is read.
	ID        string
	MessageID string
	Role      Role
	Text      string
	// Cut says that Text is only the start: the rest is in the transcript.
	Cut bool
}
