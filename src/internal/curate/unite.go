package curate

// Unite takes records from elsewhere into the project's store, or with global the personal one.
// A forget among them does here all that it did where it was made.
func Unite(w *workspace.Workspace, global bool, records []record.Record) (store.United, error) {
	united, err := unite(w, global, records)
	if err != nil || united.Records == 0 {
		return united, err
	}
	return united, PassOn(w)
}

func unite(w *workspace.Workspace, global bool, records []record.Record) (united store.United, err error) {
	if len(records) == 0 {
		return united, nil
	}
	st, err := w.Target(global)
	if err != nil {
		return united, err
	}
	union := func(tx *store.Tx) error {
		united, err = tx.Union(records)
		return err
	}
	// Most unions erase nothing, and leave the backup alone.
	erases := errors.New("it erases something")
	err = st.Write(func(tx *store.Tx) error {
		if err := union(tx); err != nil || !united.Erased {
			return err
		}
		return erases
	})
	if !errors.Is(err, erases) {
		return united, err
	}
	err = erase(w, w.Database(global), func(tx *store.Tx) ([]store.Row, error) {
		err := union(tx)
		return united.Forgotten, err
	})
	if err != nil || !global {
		return united, err
	}
	return united, forgetInProjects(w, united.Forgotten)
}
