package foreign

import "errors"

// ClaudeMem is the content of a claude-mem database.
type ClaudeMem struct {
	Sessions     []ClaudeMemSession
	Observations []ClaudeMemObservation
	Summaries    []ClaudeMemSummary
	Prompts      []ClaudeMemPrompt
}

// ClaudeMemSession ties the id of claude-mem's observer to the user's session.
type ClaudeMemSession struct{ ID, Observer, Project string }

// ClaudeMemRow is what all of claude-mem's records have.
type ClaudeMemRow struct{ Table, ID, Session, Project, CreatedAt string }

// ClaudeMemObservation is one observation. Facts and the files are JSON arrays.
type ClaudeMemObservation struct {
	ClaudeMemRow
	Type, Title, Subtitle, Narrative, Facts, FilesModified, FilesRead string
}

// ClaudeMemSummary is a session's summary at one point.
type ClaudeMemSummary struct {
	ClaudeMemRow
	Request, Investigated, Learned, Completed, NextSteps, Notes, FilesEdited string
}

// ClaudeMemPrompt is something that the user typed.
type ClaudeMemPrompt struct {
	ClaudeMemRow
	Text string
}

// IsClaudeMem reports whether claude-mem, version 3 or later, wrote the database.
func (db *DB) IsClaudeMem() bool {
	return db.has("observations", "created_at_epoch") || db.has("memories", "created_at_epoch") && db.has("overviews", "content")
}

func (r *ClaudeMemRow) fields(table string, more ...field) []field {
	r.Table = table
	return append(more,
		field{"id", &r.ID},
		field{"memory_session_id sdk_session_id content_session_id claude_session_id session_id", &r.Session},
		field{"merged_into_project project", &r.Project},
		field{"created_at created_at_epoch", &r.CreatedAt})
}

// ClaudeMem reads all records. The tables memories and overviews are version
// 3's, and later versions leave them in place.
func (db *DB) ClaudeMem() (ClaudeMem, error) {
	var (
		all ClaudeMem
		ss  ClaudeMemSession
		o   ClaudeMemObservation
		s   ClaudeMemSummary
		p   ClaudeMemPrompt
	)
	errs := []error{
		collect(db, "sdk_sessions", &all.Sessions, &ss, []field{
			{"content_session_id claude_session_id", &ss.ID}, {"memory_session_id sdk_session_id", &ss.Observer}, {"project", &ss.Project},
		}),
		collect(db, "user_prompts", &all.Prompts, &p, p.fields("user_prompts", field{"prompt_text", &p.Text})),
	}
	for _, table := range []string{"memories", "observations"} {
		errs = append(errs, collect(db, table, &all.Observations, &o, o.fields(table, []field{
			{"type", &o.Type}, {"title", &o.Title}, {"subtitle", &o.Subtitle}, {"narrative text", &o.Narrative},
			{"facts", &o.Facts}, {"files_modified files_touched", &o.FilesModified}, {"files_read", &o.FilesRead},
		}...)))
	}
	for _, table := range []string{"overviews", "session_summaries"} {
		errs = append(errs, collect(db, table, &all.Summaries, &s, s.fields(table, []field{
			{"request content", &s.Request}, {"investigated", &s.Investigated}, {"learned", &s.Learned}, {"completed", &s.Completed},
			{"next_steps", &s.NextSteps}, {"notes", &s.Notes}, {"files_edited", &s.FilesEdited},
		}...)))
	}
	return all, errors.Join(errs...)
}
