package organize

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"carryover/src/internal/curate"
	"carryover/src/internal/curate/guard"
	"carryover/src/internal/memory"
	"carryover/src/internal/project/workspace"
	"carryover/src/internal/record"
	"carryover/src/internal/store"
)

// Merge moves the memory and the folders of one project into another, which keeps its name.
func Merge(from, into *workspace.Workspace) (Plan, error) {
	if from.Project.ID == into.Project.ID {
		return Plan{}, fmt.Errorf("both are project %s already", into.Project.Name)
	}
	if err := into.MaySave(); err != nil {
		return Plan{}, err
	}
	if err := cmp.Or(keepsItsRules(from, named(from, into.Project.Name)), staysHome(from, into)); err != nil {
		return Plan{}, err
	}
	what := fmt.Sprintf("merge project %s into %s", describe(from), describe(into))
	if lost := slices.Concat(forgottenBy(from, into), forgottenBy(into, from)); len(lost) > 0 {
		what += ", and erase what only one of them has forgotten: " + strings.Join(lost, "; ")
	}
	if ended := slices.Concat(dismissedBy(from, into), dismissedBy(into, from)); len(ended) > 0 {
		what += ", and dismiss what only one of them has dismissed: " + strings.Join(ended, "; ")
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
		What:  what,
		Apply: func() error { return withoutWorkers(into, merge) },
	}, nil
}

// staysHome refuses a merge that would send one project's memory where only the other's may go.
func staysHome(from, into *workspace.Workspace) error {
	if lost := into.Settings.SendsMoreThan(from.Settings); len(lost) > 0 {
		return fmt.Errorf("nothing was changed: %q keeps at home what %q does not. Give both the same %s first",
			from.Project.Name, into.Project.Name, strings.Join(lost, " and "))
	}
	return nil
}

// forgottenBy quotes the memories of holder that the forgets of another project would erase.
func forgottenBy(other, holder *workspace.Workspace) (quoted []string) {
	rehearse(other, holder, func(theirs *store.Store, ours *store.Tx) error {
		tombstones, _ := theirs.Tombstones()
		forgets, _ := record.OfTombstones(tombstones)
		united, err := ours.Union(forgets)
		for _, row := range slices.CompactFunc(united.Forgotten, func(a, b store.Row) bool { return a.ID == b.ID }) {
			quoted = append(quoted, quote(row))
		}
		return err
	})
	return quoted
}

// dismissedBy quotes the active entries of holder that another project has dismissed, in any of their wordings.
func dismissedBy(other, holder *workspace.Workspace) (quoted []string) {
	rehearse(other, holder, func(theirs *store.Store, ours *store.Tx) error {
		dismissed, err := theirs.Dismissed(-1)
		for _, row := range dismissed {
			their, _ := theirs.View(row.ID)
			our, _ := ours.View(cmp.Or(their.Key, their.ID))
			if our.Exists() && our.Status == memory.Active {
				quoted = append(quoted, quote(store.Row{Memory: our.Memory}))
			}
		}
		return err
	})
	return quoted
}

// rehearse tries something on the store of holder, and undoes it. A store that cannot be read shows nothing, and stops the merge itself.
func rehearse(other, holder *workspace.Workspace, try func(theirs *store.Store, ours *store.Tx) error) {
	theirs, _ := other.Open(&other.Own, false)
	ours, _ := holder.Open(&holder.Own, false)
	if theirs != nil && ours != nil {
		_ = ours.Rehearse(func(tx *store.Tx) error { return try(theirs, tx) })
	}
}

func quote(row store.Row) string { return strconv.Quote(memory.Clip(memory.OneLine(row.Text), 60)) }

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
