package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/goccy/go-json"

	"carryover/src/internal/memory"
)

// history is all that a project's transcripts teach, oldest first.
type history struct {
	name     string
	memories []memory.Memory
}

// histories imports the transcripts. A folder whose sessions all come from one
// repository, in whatever clone, is one project; otherwise each session goes
// to the project of the folder that it ran in.
func histories(p product, folder string) (all []history, err error) {
	p, err = p.in("import")
	if err != nil {
		return nil, err
	}
	folders, _ := filepath.Glob(filepath.Join(folder, "*"))
	for _, dir := range folders {
		args := []string{"import", dir}
		if filepath.Base(dir) == "entire-cli" {
			args = append(args, "--project", filepath.Base(dir))
		}
		if _, err := p.run(nil, args...); err != nil {
			return nil, err
		}
	}
	var projects []struct{ ID, Name string }
	out, err := p.run(nil, "projects", "--json")
	if err == nil {
		err = json.Unmarshal(out, &projects)
	}
	for _, project := range projects {
		if err == nil {
			h := history{name: project.ID}
			h.memories, err = p.memories("list", "--json", "--limit", "0", "--project", project.ID)
			slices.Reverse(h.memories)
			all = append(all, h)
		}
	}
	return all, err
}

func promptOf(episode memory.Memory) string {
	prompt, _, _ := strings.Cut(episode.Text, memory.OutcomeMark)
	return prompt
}

// inject runs a hook and returns what it hands to Claude.
func (p product) inject(event, session, prompt string) (string, error) {
	payload, _ := json.Marshal(map[string]string{"session_id": session, "cwd": p.dir, "prompt": prompt})
	out, err := p.run(payload, "hook", event)
	var answer struct {
		HookSpecificOutput struct{ AdditionalContext string }
	}
	if err == nil && len(out) > 0 {
		err = json.Unmarshal(out, &answer)
	}
	return answer.HookSpecificOutput.AdditionalContext, err
}

// calledUp is what a prompt brings to a new window that has had its briefing. Without one, the prompt would bring that too.
func (p product) calledUp(session, prompt string) (string, error) {
	if _, err := p.inject("session-start", session, ""); err != nil {
		return "", err
	}
	return p.inject("user-prompt-submit", session, prompt)
}

// tally gathers a replay's results.
type tally struct {
	// apart leaves the prompt's own session out of memory: a window that has
	// not been compacted holds those turns anyway.
	apart bool

	recency, plain, search, ranking, injected, spoke mean
	// recencyThen is recency alone, on the prompts at which recall spoke.
	injectedThen, recencyThen mean
	silent                    mean
	chars                     map[string]int
}

func replay(p product, folder string) error {
	all, err := histories(p, folder)
	if err != nil {
		return err
	}
	whole, apart := tally{chars: map[string]int{}}, tally{apart: true}
	for _, h := range all {
		project, err := p.in(h.name + "-apart")
		if err == nil {
			err = apart.replay(project, h)
		}
		if err == nil {
			project, err = p.in(h.name)
		}
		if err == nil {
			err = errors.Join(whole.replay(project, h), project.take(h.memories))
		}
		for _, other := range all {
			if err == nil && other.name != h.name {
				err = whole.askUnrelated(project, other)
			}
		}
		if err != nil {
			return err
		}
	}
	report(whole, apart)
	return nil
}

// replay asks before each prompt, when memory holds only what came before it.
func (t *tally) replay(p product, h history) error {
	taken := 0
	for i, turn := range h.memories {
		if turn.Kind != memory.Episode {
			continue
		}
		// A summary tells of its whole session, so it waits for that to end.
		known := slices.DeleteFunc(slices.Clone(h.memories[:i]), func(m memory.Memory) bool {
			return t.apart && m.SessionID == turn.SessionID || m.Kind != memory.Episode && !m.CreatedAt.Before(turn.CreatedAt) ||
				m.Kind == memory.Summary && !m.LastSeen.Before(turn.CreatedAt)
		})
		var err error
		if len(known) > taken {
			taken, err = len(known), p.take(known)
		}
		head := "ref: refs/heads/" + cmp.Or(turn.Evidence.Branch, "unknown") + "\n"
		err = errors.Join(err, os.WriteFile(filepath.Join(p.dir, ".git", "HEAD"), []byte(head), 0o600))
		if err == nil && !t.apart {
			err = t.cost(p, turn)
		}
		earlier := slices.DeleteFunc(known, func(m memory.Memory) bool { return m.Kind != memory.Episode })
		if err == nil && len(turn.Files) > 0 && len(earlier) > 0 {
			err = t.ask(p, turn, earlier)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// cost adds what the turn's own session is handed, ledger and all.
func (t *tally) cost(p product, turn memory.Memory) error {
	events := []string{"user-prompt-submit"}
	_, started := t.chars[turn.SessionID]
	if !started {
		events = []string{"session-start", "user-prompt-submit"}
	}
	for _, event := range events {
		text, err := p.inject(event, turn.SessionID, promptOf(turn))
		if err != nil {
			return err
		}
		t.chars[turn.SessionID] += len([]rune(text))
	}
	return nil
}

// ask puts the prompt in a new window, so that every earlier turn is
// eligible for each ranking alike.
func (t *tally) ask(p product, turn memory.Memory, earlier []memory.Memory) error {
	hit := func(found []memory.Memory) bool {
		return slices.ContainsFunc(found[:min(5, len(found))], func(m memory.Memory) bool {
			return m.Kind == memory.Episode &&
				slices.ContainsFunc(m.Files, func(file string) bool { return slices.Contains(turn.Files, file) })
		})
	}
	prompt := promptOf(turn)
	searched, err := p.memories("search", "--json", "--kind", "episode", "--", prompt)
	if err != nil {
		return err
	}
	ranked, err := p.memories("load-context", "--json", "--no-bar", "--prompt", prompt)
	if err != nil {
		return err
	}
	text, err := p.calledUp("before "+p.dir+turn.ID, prompt)
	recent := hit(earlier[max(0, len(earlier)-5):])
	injected := hit(slices.DeleteFunc(slices.Clone(earlier), func(m memory.Memory) bool { return !strings.Contains(text, "id "+m.ID) }))
	t.recency.count(recent)
	t.plain.count(hit(newBM25(earlier).search(prompt, 5)))
	t.search.count(hit(searched))
	t.ranking.count(hit(ranked))
	t.injected.count(injected)
	if t.spoke.count(text != ""); text != "" {
		t.injectedThen.count(injected)
		t.recencyThen.count(recent)
	}
	return err
}

func (t *tally) askUnrelated(p product, other history) error {
	for _, turn := range other.memories {
		if turn.Kind != memory.Episode {
			continue
		}
		text, err := p.calledUp("unrelated "+p.dir+turn.ID, promptOf(turn))
		if err != nil {
			return err
		}
		t.silent.count(text == "")
	}
	return nil
}

func report(t, apart tally) {
	fmt.Printf("| hit@5 | all earlier turns (%d prompts) | other sessions' turns (%d prompts) |\n|---|---|---|\n", t.recency.n,
		apart.recency.n)
	for _, row := range []struct {
		name         string
		whole, apart mean
	}{
		{"recency alone", t.recency, apart.recency},
		{"BM25 alone", t.plain, apart.plain},
		{"`search`", t.search, apart.search},
		{"prompt recall's top five", t.ranking, apart.ranking},
		{"prompt recall as injected, silence counted as a miss", t.injected, apart.injected},
		{"share of prompts at which it speaks", t.spoke, apart.spoke},
		{"on those prompts: as injected", t.injectedThen, apart.injectedThen},
		{"on those prompts: recency alone", t.recencyThen, apart.recencyThen},
	} {
		fmt.Printf("| %s | %s | %s |\n", row.name, row.whole, row.apart)
	}
	fmt.Println()
	var chars []int
	for _, n := range t.chars {
		chars = append(chars, n)
	}
	if slices.Sort(chars); len(chars) > 0 {
		fmt.Printf("Characters injected at start and at prompts, over %d sessions: median %d, most %d.\n", len(chars),
			chars[len(chars)/2], chars[len(chars)-1])
	}
	fmt.Printf("Silent on %s%% of %d prompts from other projects (target: 90).\n", t.silent, t.silent.n)
}
