package playbook

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

	"carryover/src/internal/model"
	"carryover/src/internal/model/spend"
	"carryover/src/internal/project/config"
	"carryover/src/internal/project/workspace"
	"carryover/src/internal/store"
	"carryover/src/internal/store/calls"
)

// maxFailures is after how many useless answers a session is no longer sent unasked. It still waits for `learn`.
const maxFailures = 3

// Progress is what a model's reading has come to.
type Progress struct {
	Calls int
	// Kept and Dropped count the changes that passed the checks, and that failed them.
	Kept, Dropped int
}

// InBackground reports, without starting anything, whether a model may read sessions unasked.
func InBackground(w *workspace.Workspace) bool {
	s := w.Settings
	return w.Learns() && s.AutoCompress && s.Summarizer.DailyCalls > 0 && model.Possible(w.Env, s)
}

func keeperLock(env config.Env) *flock.Flock {
	return flock.New(filepath.Join(env.DataDir(), "summarizer.lock"))
}

// AtWork reports whether a model is reading sessions just now.
func AtWork(env config.Env) bool {
	lock := keeperLock(env)
	defer lock.Close()
	free, err := lock.TryRLock()
	return err == nil && !free
}

// RunDue has the configured model read the sessions that are due.
func RunDue(ctx context.Context, w *workspace.Workspace) (Progress, error) {
	k, err := NewKeeper(w, func(d store.Cursor) bool { return d.Schedule == store.Due && d.Failures < maxFailures })
	if err != nil {
		return Progress{}, err
	}
	k.unasked = true
	return k.Run(ctx, func() {})
}

// fitModel sizes the requests for the configured model.
func (k *Keeper) fitModel() {
	if k.w.Settings.Summarizer.Provider == "ollama" {
		k.room = roomWithin(k.w.Settings.Ollama.NumCtx)
	}
}

// Run has the configured model answer one request after another. It stops at the first failure, and what is
// unanswered goes on waiting. called is told of each call.
func (k *Keeper) Run(ctx context.Context, called func()) (done Progress, err error) {
	// One at a time, or a command and the worker could both pay for one request.
	lock := keeperLock(k.w.Env)
	if _, err := lock.TryLockContext(ctx, 100*time.Millisecond); err != nil {
		return done, fmt.Errorf("wait for the keeper's lock: %w", err)
	}
	defer lock.Close()
	k.fitModel()
	var provider model.Provider
	for {
		b, err := k.next()
		if b == nil {
			return done, err
		}
		if provider == nil { // only now, since choosing can take a while
			provider, err = model.Choose(ctx, k.w.Env, k.w.Settings)
			if err != nil {
				return done, err
			}
		}
		err = k.ask(ctx, provider, b, &done)
		called()
		if err != nil && !errors.Is(err, ErrNoRequest) && !k.shrink(model.Explain(err).Context) {
			return done, errors.Join(err, k.noteFailure(b, err))
		}
	}
}

// ask makes one call within the daily cap, applies its answer, and accounts for both.
func (k *Keeper) ask(ctx context.Context, provider model.Provider, b *batch, done *Progress) error {
	prompt, err := k.word(b)
	if err != nil {
		return err
	}
	var result Result
	unaccounted := spend.Metered(k.w.Env, k.w.Settings.Summarizer.DailyCalls, k.w.Project.ID, provider.Name(), func() calls.Outcome {
		done.Calls++
		var reply model.Reply
		reply, err = provider.Ask(ctx, model.Request{System: instructions, Prompt: prompt, Schema: schema})
		if err == nil {
			result, err = k.applyReply(b, reply.JSON)
		}
		outcome := spend.OutcomeOf(k.w.Env.Now(), reply, err)
		outcome.Kept, outcome.Dropped = len(result.Kept), len(result.Dropped)
		return outcome
	})
	if unaccounted != nil {
		return unaccounted
	}
	for _, dropped := range result.Dropped {
		k.w.Log.Info("a change was dropped", "project", k.w.Project.ID, "model", provider.Name(), "why", dropped.Why)
	}
	done.Kept += len(result.Kept)
	done.Dropped += len(result.Dropped)
	return err
}

func (k *Keeper) applyReply(b *batch, text []byte) (result Result, err error) {
	a, err := readAnswer(text)
	if err == nil && len(a.Changes) == 0 && a.Sessions != nil && len(a.Sessions) == 0 { // the least that the schema lets a model say
		err = errSaysNothing
	}
	if err == nil {
		result, err = k.apply(b.extent(), a)
	}
	if errors.Is(err, ErrUnusable) {
		return result, model.BadAnswer(err.Error())
	}
	return result, err
}

// shrink fits the requests to the context that a server says it has, and reports whether that makes them smaller.
func (k *Keeper) shrink(context int) bool {
	fitted := roomWithin(context)
	if fitted.digests >= k.room.digests {
		return false
	}
	k.room = fitted
	return true
}

// noteFailure counts a useless answer against its sessions. A limit or an outage is no fault of theirs.
func (k *Keeper) noteFailure(b *batch, cause error) error {
	if !model.Explain(cause).BadAnswer {
		return nil
	}
	for _, p := range b.parts {
		if err := k.st.CountDigestFailure(p.cursor.Path); err != nil {
			return fmt.Errorf("note the failure: %w", err)
		}
	}
	return nil
}
