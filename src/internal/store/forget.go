package store

// Forget deletes memories and bars their ids. Their bytes stay in the file
// until Scrub.
func (s *Store) Forget(rows []Row) error {
	return s.Write(func() error {
		for _, r := range rows {
			if err := s.Delete(r); err != nil {
				return err
			}
			if _, err := s.mark("forgotten", r.ID); err != nil {
				return err
			}
			if _, err := s.mark("forgotten source", r.Evidence.MessageID); err != nil {
				return err
			}
		}
		return nil
	})
}

// ForgetSession drops what is known of a session, and bars learning from it.
func (s *Store) ForgetSession(id string) error {
	if _, err := s.mark("forgotten session", id); err != nil {
		return err
	}
	_, err := s.db.Exec("DELETE FROM sessions WHERE id = ?", id)
	return err
}

// ForgetSessions drops what is known of every session, and of every injection
// but its size.
func (s *Store) ForgetSessions() error {
	return s.db.Script("DELETE FROM sessions; UPDATE ledger SET items = ''")
}

// Scrub removes every trace of what was deleted or rewritten from the index,
// the free pages and the log.
func (s *Store) Scrub() error {
	if err := s.Write(s.reindex); err != nil {
		return err
	}
	return s.db.Scrub()
}
