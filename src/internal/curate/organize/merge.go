package organize

import (
	"fmt"

	"carryover/src/internal/curate"
	"carryover/src/internal/curate/guard"
	"carryover/src/internal/project/workspace"
)

// Merge moves the memory and the folders of one project into another, which keeps its name.
func Merge(from, into *workspace.Workspace) (Plan, error) {
	if from.Project.ID == into.Project.ID {
		return Plan{}, fmt.Errorf("both are project %s already", into.Project.Name)
	}
	if err := into.MaySave(); err != nil {
		return Plan{}, err
	}
	if err := keepsItsRules(from, into.Project.Name); err != nil {
		return Plan{}, err
	}
	merge := func() error {
		if err := mergeStores(from, into); err != nil {
			return fmt.Errorf("project %s is left as it is: %w", from.Project.Name, err)
		}
		if err := into.Registry.Merge(from.Project, into.Project); err != nil {
			return err
		}
		if err := guard.Move(into.Env, from.Project.ID, into.Project.ID); err != nil {
			into.Warnf("%v", err)
		}
		return deleteFiles(from)
	}
	return Plan{
		What:  fmt.Sprintf("merge project %s into %s", describe(from), describe(into)),
		Apply: func() error { return withoutWorkers(into, merge) },
	}, nil
}

// mergeStores ends with a backup, since the other project's is about to be deleted.
func mergeStores(from, into *workspace.Workspace) error {
	source, err := from.Open(&from.Own, false)
	if source == nil {
		return err
	}
	target, err := into.Writable()
	if err != nil {
		return err
	}
	if err := target.MergeFrom(source, curate.ForgetEchoes); err != nil {
		return err
	}
	if err := curate.PassOn(into); err != nil {
		return err
	}
	// What one had forgotten and the other still held is now deleted, and must leave no trace.
	if err := target.Scrub(); err != nil {
		return fmt.Errorf("compact the merged database: %w", err)
	}
	if err := target.BackUp(into.Own.Backup); err != nil {
		return fmt.Errorf("back up the merged database: %w", err)
	}
	into.QueueEmbedding()
	return nil
}
