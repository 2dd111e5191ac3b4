package queue

// Kind names a kind of work for the worker.
type Kind string

// The kinds of job.
const (
	JobLearn    Kind = "learn"
	JobEnd      Kind = "end"      // a session's last lines, and what follows its end
	JobStep     Kind = "step"     // a command that a hook could not store in time
	JobCatchUp  Kind = "catch-up" // the tails of sessions that were not seen to end
	JobTyped    Kind = "typed"    // a request to remember that a hook could not store in time
	JobAcross   Kind = "across"   // what only several sessions together show
	JobMend     Kind = "mend"
	JobHistory  Kind = "history"
	JobUpkeep   Kind = "upkeep"
	JobSync     Kind = "sync"
	JobGraph    Kind = "graph"
	JobJournal  Kind = "journal"
	JobRelearn  Kind = "relearn"
	JobExclude  Kind = "exclude"  // the sessions that a new exclude entry covers
	JobShared   Kind = "shared"   // more shared files than a hook reads
	JobSeparate Kind = "separate" // the sessions of a project that has split in two

	JobUnattributed Kind = "unattributed" // a request to remember that may not be a person's

	JobSummarize Kind = "summarize"
	JobEmbed     Kind = "embed"
)

// Lane is the lane in which jobs of this kind wait.
func (k Kind) Lane() Lane {
	switch k {
	case JobHistory, JobSync, JobUpkeep, JobGraph, JobSeparate, JobRelearn, JobExclude:
		return Slow
	case JobSummarize, JobEmbed:
		return Model
	}
	return Quick
}
