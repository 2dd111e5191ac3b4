package workspace

import (
	"strings"

	"carryover/src/internal/project"
	"carryover/src/internal/project/config"
	"carryover/src/internal/secret"
	"carryover/src/internal/worker/queue"
)

// enqueue adds a job for when the worker next runs, and starts none. A failure is only logged, since a later session asks again.
func (w *Workspace) enqueue(kind queue.Kind) {
	if err := queue.Enqueue(w.Env, w.Job(kind)); err != nil {
		w.Log.Warn("a job could not be queued", "kind", kind, "error", err)
	}
}

// QueueEmbedding asks for vectors when the worker next runs.
func (w *Workspace) QueueEmbedding() {
	if w.Embeds() {
		w.enqueue(queue.JobEmbed)
	}
}

// QueueSync asks for a sync when the worker next runs.
func (w *Workspace) QueueSync() {
	if w.Settings.Sync.URL != "" {
		w.enqueue(queue.JobSync)
	}
}

// SyncLater has the worker sync now, if there is somewhere to sync with.
func (w *Workspace) SyncLater() error {
	if w.Settings.Sync.URL == "" {
		return nil
	}
	return w.Later(w.Job(queue.JobSync))
}

// Job is a job of the given kind for this project, under this session's variables.
func (w *Workspace) Job(kind queue.Kind) queue.Job {
	variables := map[string]string{}
	for _, pair := range w.Env.Environ() {
		name, value, _ := strings.Cut(pair, "=")
		if perSession(name) && !secret.Holds(value) {
			variables[name] = value
		}
	}
	id := w.Project.ID
	return queue.Job{Lane: kind.Lane(), Kind: kind, Key: id, Project: id, Dir: w.Project.Spelled, Variables: variables}
}

// perSession reports whether a variable is a setting that can differ between sessions.
// A job carries those, since the worker may have been started by another session.
func perSession(name string) bool {
	if name == "DISABLE_AUTO_COMPRESSION" || name == "CARRYOVER_PROJECT_NAME" || name == "CLAUDE_MEM_PROJECT_NAME" {
		return true
	}
	if strings.HasPrefix(name, "CARRYOVER_") {
		for _, key := range new(config.Settings).Keys() {
			if key.Variable() == name {
				return !key.Secret()
			}
		}
	}
	return false
}

// LearnJob is a job about the transcript of a session that started in dir.
func (w *Workspace) LearnJob(kind queue.Kind, transcript, dir string) queue.Job {
	job := w.Job(kind)
	job.Key = transcript
	job.Transcript = transcript
	job.Dir = dir
	return job
}

// Later queues a job and sees that a worker runs it.
func (w *Workspace) Later(job queue.Job) error {
	if err := queue.Enqueue(w.Env, job); err != nil {
		return err
	}
	return queue.Start(w.Env, job.Lane)
}

// WakeWorkers starts a worker for each lane that has jobs due, such as those a
// crash left behind.
func (w *Workspace) WakeWorkers() error { return queue.Wake(w.Env) }

// ForJob is the workspace in which a job was queued, with that session's variables.
func ForJob(env config.Env, job queue.Job) *Workspace {
	inherited := env.Getenv
	env.Getenv = func(name string) string {
		value, ok := job.Variables[name]
		if ok {
			return value
		}
		// A value that holds a secret is never queued, so the worker's own stands in.
		if perSession(name) && !secret.Holds(inherited(name)) {
			return ""
		}
		return inherited(name)
	}
	registry := project.Load(env)
	p := ProjectAt(env, registry, job.Dir)
	if p.ID != job.Project {
		known, err := registry.Find(job.Project)
		if err == nil {
			p = known // its folder has gone, or leads elsewhere now
		}
	}
	return newWorkspace(env, registry, p, Patient)
}

// Large reports whether writing the whole database anew takes too long for a command to wait for it.
func (d *Files) Large() bool { return d.Bytes() > 4<<20 }

// Changed backs up what somebody has just saved or corrected, since it
// cannot be learned again from a transcript. A hook leaves that to the session's end.
func (w *Workspace) Changed() {
	w.QueueUpkeep()
	for _, d := range []*Files{&w.Own, &w.Personal} {
		var err error
		switch {
		case d.Store == nil || w.Pace == InHook || d.Store.BackedUp() && FileSize(d.Backup) >= 0:
		case d.Large() && d.Store.CatchUp(d.Backup, w.Pace.Wait()) == nil:
		default:
			err = d.Store.BackUp(d.Backup)
		}
		if err != nil { // upkeep tries again, and reports it
			w.Log.Warn("the backup waits for the worker", "error", err)
		}
	}
}

// QueueUpkeep asks for a backup and embeddings, for when the worker next runs.
func (w *Workspace) QueueUpkeep() {
	w.enqueue(queue.JobUpkeep)
	w.QueueEmbedding()
}
