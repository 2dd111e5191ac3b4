package config

import "slices"

// LooserThan names the settings by which s would record or send what old keeps out.
func (s Settings) LooserThan(old Settings) []string {
	lifted := func(pattern string) bool { return !slices.Contains(s.Exclude, pattern) }
	return append(s.SendsMoreThan(old), failing(
		check{"mode", s.Mode.stricter(old.Mode) != s.Mode},
		check{"auto_save_commands", s.AutoSaveCommands && !old.AutoSaveCommands},
		check{"auto_save_task_summaries", s.AutoSaveTaskSummaries && !old.AutoSaveTaskSummaries},
		check{"auto_compress", s.AutoCompress && !old.AutoCompress},
		check{"keep_replies", s.KeepReplies && !old.KeepReplies},
		check{"vault.journal", s.Vault.Journal && !old.Vault.Journal},
		check{"exclude", slices.ContainsFunc(old.Exclude, lifted)},
	)...)
}

// SendsMoreThan names the settings by which s would send stored memories where old does not.
func (s Settings) SendsMoreThan(old Settings) []string {
	keeper, embedder := s.Summarizer, s.Embeddings
	sameKeeper := keeper.Provider == old.Summarizer.Provider && keeper.URL == old.Summarizer.URL
	sameEmbedder := embedder.Provider == old.Embeddings.Provider && embedder.URL == old.Embeddings.URL
	return failing(
		check{"sync", s.Sync.Enabled && !old.Sync.Enabled},
		check{"summarizer", keeper.Provider != "none" && !sameKeeper},
		check{"embeddings", embedder.On() && embedder.Provider != "builtin" && !sameEmbedder},
	)
}

type check struct {
	setting string
	looser  bool
}

func failing(checks ...check) (settings []string) {
	for _, c := range checks {
		if c.looser {
			settings = append(settings, c.setting)
		}
	}
	return settings
}
