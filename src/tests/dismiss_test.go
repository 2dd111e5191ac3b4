//go:build unix

package tests

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"carryover/src/internal/curate"
	"carryover/src/internal/memory"
)

func TestWhatIsDismissedIsNotLearnedAgain(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	preference := m.remark("draft", 2*time.Hour, "open a draft PR").taught(standingWish("Open a draft PR", "open a draft PR"))
	m.sessionsOf("early", "remember: always squash commits before you merge")
	rule := m.list("--kind", "constraint")[0].ID
	wantText(t, "dismiss", m.run("dismiss", preference, rule, rule), "Dismissed 2 memories")

	m.sessionsOf("late", "create the PR as a draft", "remember: always squash commits before you merge")
	m.answerWith(nil, standingWish("Open a draft PR", "create the PR as a draft"))
	m.run("relearn")
	if back := m.list("--status", "active", "--kind", "preference,constraint,fact,decision"); len(back) != 0 {
		t.Errorf("learned again: %q", textsOf(back))
	}
	wantNone(t, "a prompt", m.prompt("commit, merge and open a PR"), preference, rule)

	wantText(t, "--undo", m.run("dismiss", "--undo", preference), "Restored 1 memory")
	wantText(t, "the pack", m.pack("next"), "- Open a draft PR (")
	if again := m.remember("Always squash commits before you merge"); again != rule || len(m.list("--status", "dismissed")) != 0 {
		t.Errorf("the user's own word does not bring %s back, but makes %s", rule, again)
	}
	m.run("dismiss", rule)
	m.sessionsOf("opposite", "remember: Never squash commits")
	wantTexts(t, m.list("--status", "active", "--kind", "constraint"), "Never squash commits")
}

func TestAModelDoesNotBringBackWhatWasDismissed(t *testing.T) {
	m, model := withModel(t)
	model.Script(modelSays(nil, queueDecision()))
	s := m.queueTalk("s0")
	s.stop()
	for _, message := range []string{"s0-0", "s0-5"} {
		m.importMemories(fields{"id": message, "kind": "decision", "text": "No bus since " + message, "evidence": fields{"message_id": message}})
		m.run("dismiss", message)
	}
	s.endAndWait()
	if kept := m.list("--kind", "decision", "--status", "active"); len(kept) != 0 || len(model.Calls()) != 1 {
		t.Errorf("after %d calls the decisions are %+v", len(model.Calls()), kept)
	}
}

func TestForgetAndDismissTakeTheFiltersOfList(t *testing.T) {
	t.Parallel()
	for _, verb := range []string{"forget", "dismiss"} {
		m := newMachine(t)
		m.importMemories(
			fields{"kind": "fact", "text": "Staging resets each night", "created_at": "2025-03-01T10:00:00Z", "session_id": "s1"},
			fields{"kind": "fact", "text": "The till speaks zanzibar", "created_at": "2025-04-01T10:00:00Z", "session_id": "s1"},
			fields{"kind": "decision", "text": "Orders are queued in Postgres", "created_at": "2025-04-01T11:00:00Z"},
		)
		chosen := []string{verb, "--kind", "fact", "--since", "2025-03-15"}
		wantText(t, "--dry-run", m.run(append(chosen, "--dry-run")...), "zanzibar", "Would "+verb+" 1 memory")
		wantTexts(t, jsonOf[[]memory.Memory](m, verb, "--session", "s1", "--dry-run"), "The till speaks zanzibar", "Staging resets each night")
		if refused := m.try("n\n", chosen...); refused.code != 1 || !strings.Contains(refused.stderr, "zanzibar") {
			t.Errorf("%s, answered no: %+v", verb, refused)
		}
		for _, args := range [][]string{{}, {"--file", ""}, {"--kind", ","}, {"--kind", "fact", "someid"}, {"--global"}} {
			if o := m.try("", append([]string{verb, "--yes"}, args...)...); o.code != 2 {
				t.Errorf("%s %q gives %+v", verb, args, o)
			}
		}
		if left := m.list("--status", "active"); len(left) != 3 {
			t.Fatalf("%s has changed something unasked: %q", verb, textsOf(left))
		}
		m.try("y\n", chosen...)
		m.run(verb, "--kind", "decision", "--yes")
		wantTexts(t, m.list("--status", "active"), "Staging resets each night")
		wantText(t, "nothing chosen", m.run(verb, "--kind", "todo"), "0 memories")
	}
}

func TestAStatusThatTheUserSetsHolds(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	share := func(name, text string) {
		putFile(t, filepath.Join(m.project, ".carryover/memory", name+".md"), "---\nkind: constraint\n---\n\n"+text+"\n")
	}
	share("a", "Never round prices")
	share("b", "Never log card numbers")
	done, dismissed := m.search("round prices")[0].ID, m.search("card numbers")[0].ID
	m.run("done", done)
	m.run("dismiss", dismissed)
	file := filepath.Join(m.project, "tax.go")
	putFile(t, file, "package tax")
	stale := m.remember("--file", "tax.go", "Tax is rounded per line")
	must(t, os.Remove(file))
	wantTexts(t, m.list("--status", "stale"), "Tax is rounded per line")
	m.run("edit", stale, "--status", "active")

	share("c", "Never skip the ledger")
	if active := strings.Join(textsOf(m.list("--status", "active")), "; "); active != "Tax is rounded per line; Never skip the ledger" &&
		active != "Never skip the ledger; Tax is rounded per line" {
		t.Errorf("active are %q", active)
	}
	share("a", "Never round prices upwards")
	wantText(t, "a rule that the team rewrote", m.pack("next"), "upwards")
}

func TestPinningSaysWhatDoesNotFit(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	short, long := m.remember("Prices are kept in cents"), m.remember(strings.Repeat("Round each line of an invoice. ", 20))
	if warned := m.try("", "pin", short, long).stderr; warned != "" {
		t.Errorf("pins that fit: %q", warned)
	}
	if told := strings.Count(m.pack("next"), "Round each line of an invoice."); told != 20 {
		t.Errorf("%d of a long pin's 20 sentences are told", told)
	}
	m.settings("context:\n  session_chars: 300\n")
	wantText(t, "a small budget", m.try("", "pin", long).stderr, long, "no room")
}

func TestReviewWalksThroughWhatIsOpen(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	squash := m.remember("--global", "Always squash commits")
	putFile(t, filepath.Join(m.project, "tax.go"), "package tax")
	m.remember("--file", "tax.go", "Tax is rounded per line")
	must(t, os.Remove(filepath.Join(m.project, "tax.go")))
	m.importMemories(fields{"kind": "preference", "text": "Never squash commits", "contradicts": squash})
	learned := []string{"Never push to main", "Always wrap errors with context", "Never mock the database", "Always sign release tags"}
	for i, text := range learned {
		at := time.Now().Add(time.Duration(i-60) * time.Minute)
		m.importMemories(fields{"kind": "preference", "source": "model", "text": text, "created_at": at})
	}
	var concerns []string
	for _, q := range jsonOf[[]curate.Question](m, "review") {
		concerns = append(concerns, string(q.Concern))
	}
	if got := strings.Join(concerns, " "); got != "conflict new new new new stale" {
		t.Fatalf("up for review: %s", got)
	}

	wantText(t, "with no answers", m.run("review"), "1 of 6", "In conflict", "6 memories left")
	walk := m.try("k\nd\n?\ne\nNever mock the payment gateway\ns\nn\nk\n", "review")
	wantText(t, "the walk", walk.stdout, "its files are gone", "1 memory left")
	wantTexts(t, m.list("--status", "dismissed"), "Always sign release tags")
	wantText(t, "list", m.run("list", "--status", "active"), "payment gateway", "[shared] Always wrap errors", "Tax is rounded")
	wantText(t, "what was left for later", m.try("k", "review").stdout, "Never push to main", "0 memories left")
}

func TestPromoteLeavesTheRestOfTheFileAlone(t *testing.T) {
	t.Parallel()
	const rule = "Keep commits small. Each one builds on its own"
	for before, added := range map[string]string{
		"":                                  "## Preferences\n\n- " + rule + "\n",
		"\ufeff# Shop\r\n\r\nBe brief.  ":   "\r\n\r\n## Preferences\r\n\r\n- " + rule + "\r\n",
		"# Shop\n\n":                        "## Preferences\n\n- " + rule + "\n",
		"## Preferences\n\n- Use tabs\n":    "- " + rule + "\n",
		"## Preferences\n\n## Testing\nx\n": "\n## Preferences\n\n- " + rule + "\n",
	} {
		m := newMachine(t)
		file := filepath.Join(m.project, "AGENTS.md")
		putFile(t, file, before)
		must(t, os.Symlink("AGENTS.md", filepath.Join(m.project, "CLAUDE.md")))
		id := m.remember(rule)
		m.run("pin", id)
		wantText(t, "--dry-run", m.run("promote", "--dry-run", id), file, "+ - "+rule)
		if o := m.try("n\n", "promote", id); o.code != 1 {
			t.Errorf("answered no: %+v", o)
		}
		wantText(t, "the pack before", m.pack("before"), rule)
		m.try("y\n", "promote", id)
		wantText(t, "a second time", m.run("promote", id), "already")
		if after, err := os.ReadFile(file); err != nil || string(after) != before+added {
			t.Errorf("%q became %q, %v", before, after, err)
		}
		wantNone(t, "the pack after", m.pack("after"), rule)
	}
}

func TestForgetNamesTheFileThatARuleWasPromotedTo(t *testing.T) {
	for _, file := range []string{"CLAUDE.md", "docs/style.md"} {
		for _, how := range []string{"by id", "reworded", "all"} {
			t.Run(file+" "+how, func(t *testing.T) {
				m := parallelMachine(t)
				id := m.remember("Never push to main")
				m.try("", "promote", "--yes", id, "--to", file)
				forget := []string{"forget", id}
				switch how {
				case "reworded":
					m.run("edit", id, "Push only to branches")
				case "all":
					forget = []string{"forget", "--all", "--yes"}
				}
				wantText(t, "the warning", m.try("", forget...).stderr, file+" still says it")
			})
		}
	}
}

func TestPromoteChoosesItsFile(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	preference := m.remark("s", time.Hour, "open a draft PR").taught(standingWish("Open a draft PR", "open a draft PR"))
	personal := m.remember("--global", "Always answer in British English")
	putFile(t, filepath.Join(m.project, "wide.md"), "\xff\xfe#\x00")
	for complaint, args := range map[string][]string{
		"promote them apart": {preference, personal}, "no rule": {m.list("--kind", "summary")[0].ID},
		"no Markdown": {preference, "--to", "main.go"}, "UTF-16": {preference, "--to", "wide.md"},
	} {
		wantText(t, "a refusal", m.try("", append([]string{"promote", "--yes"}, args...)...).stderr, complaint)
	}
	wantText(t, "a file that nobody reads", m.try("", "promote", "--dry-run", preference, "--to", "docs/style.md").stderr, "goes on injecting")
	wantText(t, "the rules' folder", m.run("promote", "--yes", preference, "--to", ".claude/rules/"),
		".claude/rules/preferences.md", "+ - Open a draft PR")
	wantText(t, "a personal rule", m.run("promote", "--yes", personal), filepath.Join(m.home, ".claude/CLAUDE.md"))
	wantNone(t, "what Claude is told", m.pack("next")+m.prompt("open a PR"), preference, personal)
}
