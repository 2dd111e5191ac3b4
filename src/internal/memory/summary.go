package memory

// The labels that open the lines of a session's summary.
const (
	GoalLabel      = "Goal"
	RecapLabel     = "Recap"
	MidwayLabel    = "Midway" // a recap that later turns have overtaken
	LastAskedLabel = "Last asked"
	OutcomeLabel   = "Outcome"
	FilesLabel     = "Files changed"
	CommitsLabel   = "Commits"
	VerifiedLabel  = "Verified"
	TodosLabel     = "Open todos"
)

// OutcomeMark parts an episode's prompt from its outcome.
const OutcomeMark = "\n→ "
