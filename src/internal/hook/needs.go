package hook

import (
	"maps"
	"slices"

	"carryover/src/internal/agent"
	"carryover/src/internal/curate/guard"
	"carryover/src/internal/memory"
	"carryover/src/internal/project"
	"carryover/src/internal/session"
	"carryover/src/internal/shell"
)

// bearsOnNeeds reports whether the event may show an edit, or a check's result.
// An edit counts before its call too, since no hook is called after that of a notebook.
func (c *call) bearsOnNeeds() bool {
	ended := c.name == agent.AfterTool || c.name == agent.AfterFailure
	return c.Call.Asked == agent.FileEdit || c.Call.Asked == agent.Command && ended
}

func (c *call) progress(change func(*guard.Progress)) (guard.Progress, error) {
	return guard.UpdateProgress(claimFile(c.env, c.Session)+".passed", change)
}

// need is what a guard needs, for a line that starts in a folder.
type need struct {
	shell.Need
	// key tells a pass in one worktree from a pass in another.
	key       string
	dir, root string
}

// needOf takes a guard's need to be run from the checkout's root, or from where the session started.
func (c *call) needOf(g guard.Guard, beside []guard.Guard, dir string) need {
	folders := session.Reducer{Checkout: project.Locate(dir)}
	n := need{key: memory.NewID(folders.Checkout.Root, g.Needs)}
	n.dir, n.root = folders.Folders(dir)
	started, _ := folders.Folders(c.dir)
	n.Need = shell.Parse(g.Needs).AsNeed(n.root, n.root, started)
	for _, other := range beside {
		n.Beside = append(n.Beside, shell.Parse(other.Needs).AsNeed(n.root, n.root, started))
	}
	return n
}

// noteProgress notes what a call has edited, and which needs it has shown to pass or fail.
func (c *call) noteProgress() {
	needing := slices.DeleteFunc(c.needing, func(g guard.Guard) bool { return !g.HoldsIn(c.w.Project.ID) })
	if len(needing) == 0 || c.Call.Denied() {
		return
	}
	passed := map[string]bool{}
	edited := c.Call.Asked == agent.FileEdit && c.editsFile()
	for _, g := range needing {
		n := c.needOf(g, needing, startDir(c.Call.Command, c.Dir))
		run := shell.Run{Output: c.Call.Output, Cut: c.Call.Cut, Failed: c.Call.Failed, Unfinished: c.Call.Unfinished}
		run.Dir, run.Root = n.dir, n.root
		edited = edited || c.Call.Asked == agent.Command && n.EditedBy(c.Call.Line(), n.dir)
		verdict := n.Judge(c.Call.Line(), run)
		if verdict != shell.Unproved {
			passed[n.key] = verdict == shell.Passed
		}
	}
	if !edited && len(passed) == 0 {
		return
	}
	_, err := c.progress(func(p *guard.Progress) {
		if edited {
			p.Edited()
		}
		maps.Copy(p.Passed, passed)
	})
	if err != nil {
		c.log.Warn("what has passed could not be noted", "why", err)
	}
}

// editsFile reports whether the call changes a file of the checkout, and not a plan or a note outside it.
func (c *call) editsFile() bool {
	return slices.ContainsFunc(c.Call.Files(), func(file string) bool {
		_, inProject := c.w.Project.Rel(c.Dir, file)
		_, inWorktree := project.Locate(c.Dir).Rel(c.Dir, file)
		return inProject || inWorktree
	})
}

// withoutMet drops the guards whose needs are met, or cannot be looked up. It also says how many edits the session has made.
func (c *call) withoutMet(guards []guard.Guard) (unmet []guard.Guard, edits int) {
	unmet = slices.DeleteFunc(slices.Clone(guards), func(g guard.Guard) bool {
		if g.Needs == "" {
			return false
		}
		p, err := c.progress(nil)
		if err != nil {
			c.log.Warn("a guarded call goes through", "why", err)
			return true
		}
		edits = p.Edits
		n := c.needOf(g, guards, c.Dir)
		return n.Precedes(c.Call.Line(), n.dir, p.Passed[n.key], g.Watcher())
	})
	return unmet, edits
}
