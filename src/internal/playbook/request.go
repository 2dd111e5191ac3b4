package playbook

import (
	_ "embed"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"carryover/src/internal/agent/known"
	"carryover/src/internal/evidence/stale"
	"carryover/src/internal/memory"
	"carryover/src/internal/secret"
	"carryover/src/internal/session"
	"carryover/src/internal/store"
)

// instructions tell the model its task. What code can check of them, it does.
//
//go:embed prompt.txt
var instructions string

// word is a request without its instructions.
func (k *Keeper) word(b *batch) (string, error) {
	var digests strings.Builder
	for i, p := range b.parts {
		var state session.Session
		if _, err := k.st.LoadSession(p.session(), &state); err != nil {
			return "", fmt.Errorf("load session %s: %w", p.session(), err)
		}
		p.write(&digests, label(i), state.Account, k.w.Env.Now().Location())
		fired, err := k.editor(nil).firedCues(p.session())
		if err != nil {
			return "", err
		}
		digests.WriteString(wordFired(fired))
	}
	playbook, err := k.wordPlaybook(digests.String(), b.parts[0].shown[0].lines[0].at)
	if err != nil {
		return "", err
	}
	earlier, err := k.wordEarlierPrompts(b)
	if err != nil {
		return "", fmt.Errorf("list the earlier prompts: %w", err)
	}
	return k.wordInstructionFiles(b) + playbook + earlier + digests.String(), nil
}

func (p part) write(out *strings.Builder, label string, soFar session.Account, zone *time.Location) {
	fmt.Fprintf(out, "\n# Digest of session %s\n", label)
	if soFar.Outcome != "" {
		fmt.Fprintf(out, "(It goes on from: %s. %s Open: %s)\n", soFar.Title, soFar.Outcome, strings.Join(soFar.Open, "; "))
	}
	var setting string
	for _, t := range p.shown {
		for i, l := range t.lines {
			now := l.at.In(zone).Format("Monday 2006-01-02")
			if l.branch != "" {
				now += ", on the branch " + memory.OneLine(secret.Redact(l.branch))
			}
			if now != setting && (l.asks() || setting == "") {
				fmt.Fprintf(out, "(%s)\n", now)
				setting = now
			}
			moreFiles := l.voice == edited && i > 0 && t.lines[i-1].voice == edited
			if moreFiles {
				out.WriteString(", " + l.text)
			} else {
				out.WriteString(l.String())
			}
			if l.voice != edited || i+1 == len(t.lines) || t.lines[i+1].voice != edited {
				out.WriteString("\n")
			}
		}
	}
}

// wordInstructionFiles shows what the sessions' clients load by themselves. The files share their room evenly.
func (k *Keeper) wordInstructionFiles(b *batch) string {
	var texts []string
	for _, client := range known.Hooked() {
		if !slices.ContainsFunc(b.parts, func(p part) bool { return p.agent == client.Name() }) {
			continue
		}
		for _, file := range stale.InstructionFiles(k.w, client) {
			text := session.Safe(file.Text, memory.MaxText)
			if text != "" && !slices.Contains(texts, text) {
				texts = append(texts, text)
			}
		}
	}
	if len(texts) == 0 {
		return ""
	}
	slices.SortStableFunc(texts, func(a, b string) int { return len(a) - len(b) })
	out := "# Instruction files, which the agent reads by itself\n"
	left := k.room.files
	for i, text := range texts {
		share := left / (len(texts) - i)
		text = memory.Clip(text, len([]rune(text))*min(share, tokens(text))/tokens(text))
		left -= tokens(text)
		out += "FILE: " + text + "\n"
	}
	return out + "\n"
}

// wordEarlierPrompts shows the latest short prompts before the batch. A routine looks like a one-off in any single session.
func (k *Keeper) wordEarlierPrompts(b *batch) (string, error) {
	const turnsWeighed, shortPrompt = 150, 160
	before := store.Filter{Kinds: []memory.Kind{memory.Episode}, Status: memory.Active, Until: b.parts[0].shown[0].lines[0].at}
	turns, err := k.st.List(before, turnsWeighed, 0)
	var prompts []string
	left := k.room.prompts
	for _, turn := range turns {
		prompt := memory.OneLine(turn.Turn().Prompt)
		fits := utf8.RuneCountInString(prompt) <= shortPrompt && tokens(prompt) <= left
		if !fits || slices.Contains(prompts, prompt) || k.w.TouchesExcluded(turn.Memory) {
			continue
		}
		// What no keeper has read may be meant for none, or be what a model refuses.
		read, err := k.st.WasDigested(turn.Evidence.MessageID)
		if err != nil {
			return "", err
		}
		if read {
			prompts = append(prompts, prompt)
			left -= tokens(prompt) + 1
		}
	}
	if len(prompts) == 0 {
		return "", err
	}
	const heading = "\n# Earlier prompts, the latest first. They show what recurs, and cannot be quoted"
	return heading + "\n- " + strings.Join(prompts, "\n- ") + "\n", nil
}
