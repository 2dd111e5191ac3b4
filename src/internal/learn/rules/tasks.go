package rules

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

func (s *Session) todo(t *Turn, task Task) memory.Memory {
	m := t.opener.Memory(memory.Todo, 0, task.Text, "")
	m.ID, m.SessionID = memory.NewID("todo", task.Turn, task.Text), s.ID
	return m
}

// takeTasks applies a step to the list, and closes what it finishes.
func (s *Session) takeTasks(t *Turn, step Step) (changes []Change) {
	if step.AllTasks {
		for i := range s.Tasks {
			s.Tasks[i].Done = true // unless the new list has it
		}
	}
	for _, task := range step.Tasks {
		i := slices.IndexFunc(s.Tasks, func(old Task) bool { return old.Key == task.Key && (task.Text == "" || old.Text == task.Text) })
		if i >= 0 {
			s.Tasks[i].Done = task.Done
		} else if task.Turn = t.ID; task.Text != "" && len(s.Tasks) < maxTasks && (!task.Done || !slices.Contains(s.Ticked, task.Key)) {
			s.Tasks = append(s.Tasks, task)
		}
		if task.Done && step.AllTasks {
			s.Ticked = addLast(s.Ticked, task.Key, 30)
		}
	}
	s.Tasks = slices.DeleteFunc(s.Tasks, func(task Task) bool {
		if task.Done {
			m := s.todo(t, task)
			if m.LastSeen = step.At; task.Kept && task.Turn == t.ID {
				changes = append(changes, Change{Retract, m})
			}
			changes = append(changes, Change{Close, m})
		}
		return task.Done
	})
	return changes
}

// settleTasks stores the tasks that a turn leaves open.
func (s *Session) settleTasks(t *Turn) (changes []Change) {
	for i, task := range s.Tasks {
		if !task.Kept {
			s.Tasks[i].Kept = true
			changes = append(changes, Change{Put, s.todo(t, task)})
		}
	}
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
