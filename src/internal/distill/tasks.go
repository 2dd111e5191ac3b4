package distill

import (
	"slices"

	"carryover/src/internal/memory"
)

const maxTasks = 100

// Task is one line of Claude's todo list. Only the list's last state counts:
// a task becomes a memory if it is still open when a turn ends.
type Task struct {
	Key  string `json:"key"`
	Text string `json:"text"`
	Done bool   `json:"done,omitempty"`
	// Turn is the turn that made it, and Kept says that it is stored as a todo.
	Turn string `json:"turn"`
	Kept bool   `json:"kept,omitempty"`
}

func (s *Session) takeTasks(turn string, step Step) {
	if step.AllTasks {
		for i := range s.Tasks {
			s.Tasks[i].Done = true // unless the new list has it
		}
	}
	for _, task := range step.Tasks {
		i := slices.IndexFunc(s.Tasks, func(old Task) bool { return old.Key == task.Key && (task.Text == "" || old.Text == task.Text) })
		if i >= 0 {
			s.Tasks[i].Done = task.Done
		} else if task.Turn = turn; task.Text != "" && len(s.Tasks) < maxTasks {
			s.Tasks = append(s.Tasks, task)
		}
	}
}

func (s *Session) settleTasks(t *Turn) []Change {
	var changes []Change
	for i, task := range s.Tasks {
		m := t.opener.memory(memory.Todo, 0, task.Text, "")
		m.ID, m.SessionID = memory.NewID("todo", task.Turn, task.Text), s.ID
		switch {
		case task.Text == "":
		case task.Done:
			if task.Kept && task.Turn == t.ID {
				changes = append(changes, Change{Retract, m})
			}
			m.LastSeen = t.last
			changes = append(changes, Change{Close, m})
		case !task.Kept:
			s.Tasks[i].Kept = true
			changes = append(changes, Change{Put, m})
		}
	}
	s.Tasks = slices.DeleteFunc(s.Tasks, func(task Task) bool { return task.Done || task.Text == "" })
	return changes
}

// Open lists the tasks that are not done.
func (s *Session) Open() []string {
	var open []string
	for _, task := range s.Tasks {
		open = append(open, task.Text)
	}
	return open
}
