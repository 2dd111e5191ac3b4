package session

import (
	"slices"

	"carryover/src/internal/memory"
)

const (
	maxTasks  = 100
	maxTicked = 30
)

// Task is one line of the agent's todo list. Only the list's last state counts:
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
	m.ID = memory.NewID("todo", task.Turn, task.Text)
	m.SessionID = s.ID
	return m
}

// addTasks applies a step to the list, and closes what it finishes.
func (s *Session) addTasks(t *Turn, step Step) (changes []Change) {
	if step.AllTasks {
		for i := range s.Tasks {
			s.Tasks[i].Done = true // unless the new list has it
		}
	}
	for _, task := range step.Tasks {
		task.Turn = t.ID
		s.addTask(task, step.AllTasks)
	}
	for _, task := range s.Tasks {
		if !task.Done {
			continue
		}
		m := s.todo(t, task)
		m.LastSeen = step.At
		if task.Kept && task.Turn == t.ID {
			changes = append(changes, Change{Retract, m})
		}
		changes = append(changes, Change{Close, m})
	}
	s.Tasks = slices.DeleteFunc(s.Tasks, func(task Task) bool { return task.Done })
	return changes
}

// addTask adds one line, or changes the one that it stands for. A whole list repeats the lines of the last.
func (s *Session) addTask(task Task, ofWholeList bool) {
	at := slices.IndexFunc(s.Tasks, func(old Task) bool { return old.Key == task.Key && (task.Text == "" || old.Text == task.Text) })
	repeated := ofWholeList && slices.Contains(s.WithheldTasks, task.Key) || task.Done && slices.Contains(s.Ticked, task.Key)
	switch {
	case at >= 0:
		s.Tasks[at].Done = task.Done
	case task.Text == "" && ofWholeList:
		s.WithheldTasks = addLast(s.WithheldTasks, task.Key, maxTasks)
	case task.Text != "" && !repeated && len(s.Tasks) < maxTasks:
		s.Tasks = append(s.Tasks, task)
	}
	if task.Done && ofWholeList {
		s.Ticked = addLast(s.Ticked, task.Key, maxTicked)
	}
}

// keepOpenTasks stores the tasks that a turn leaves open. A withheld turn's own tasks are dropped.
func (s *Session) keepOpenTasks(t *Turn) (changes []Change) {
	var open []Task
	for _, task := range s.Tasks {
		if t.withheld && task.Turn == t.ID {
			s.WithheldTasks = addLast(s.WithheldTasks, task.Key, maxTasks)
			changes = append(changes, Change{Retract, s.todo(t, task)})
			continue
		}
		if !task.Kept {
			task.Kept = true
			changes = append(changes, Change{Put, s.todo(t, task)})
		}
		open = append(open, task)
	}
	s.Tasks = open
	return changes
}

// Open lists the tasks that are not done.
func (s *Session) Open() (open []string) {
	for _, task := range s.Tasks {
		open = append(open, task.Text)
	}
	return open
}
