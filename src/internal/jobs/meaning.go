package jobs

import (
	"context"
	"errors"

	"carryover/src/internal/embed"
	"carryover/src/internal/learn"
	"carryover/src/internal/learn/repeated"
	"carryover/src/internal/model"
	"carryover/src/internal/workspace"
)

// useMeaning counts reworded instructions together, and gives vectors to what has none.
func useMeaning(ctx context.Context, w *workspace.Workspace) error {
	err := groupRewordings(ctx, w)
	if err != nil && !errors.Is(err, model.ErrNone) {
		return err
	}
	return embed.All(ctx, w)
}

func groupRewordings(ctx context.Context, w *workspace.Workspace) error {
	st, err := w.Store()
	if st == nil || !w.Learns() {
		return err
	}
	changed, err := repeated.FindRewordings(st, w.Project.Name, func(texts []string) (func(i, j int) float64, error) {
		meanings, err := embed.Sentences(ctx, w, texts)
		return func(i, j int) float64 { return meanings[i].Likeness(meanings[j]) }, err
	})
	if err != nil || !changed {
		return err
	}
	_, err = learn.AcrossSessions(w)
	return err
}
