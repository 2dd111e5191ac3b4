//go:build unix

package tests

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

func dayFromNow(days int) string { return time.Now().UTC().AddDate(0, 0, days).Format(time.DateOnly) }

func TestEntryComesOnItsCueWholeAndOnce(t *testing.T) {
	m := parallelMachine(t)
	var rules []string
	for n := range 18 {
		rules = append(rules, fmt.Sprintf("in zone %d the refund is rounded to %d cents", n, n+2))
	}
	decision := "Refunds: " + strings.Join(rules, "; ") + ", but never for gift cards."
	change := modelItem("decision", decision, "never for gift cards").cuedBy("refund rounding")
	change.and("files", []string{"billing/*.go"}).and("commands", []string{"billctl refund"}).and("errors", []string{"odd amount"})
	m.remark("s1", time.Hour, decision).taught(change)
	m.session("s2").prompt("Style the header").edit("header.css").reply("It is styled.").endAndWait()

	wantNone(t, "other work", m.pack("a")+m.toldAt("a", "Rename the header")+m.opening("cart/total.go"), "gift cards")
	wantText(t, "its words", m.toldAt("a", "How are refunds rounded?"), decision)
	wantNone(t, "its words again", m.toldAt("a", "And the rounding of a refund?"), "gift cards")
	wantText(t, "its file", m.opening("billing/refund.go"), decision)
	wantText(t, "its command", m.aboutToRun("b", "cd ops && billctl refund 7"), decision)
	wantText(t, "its error", m.afterCommand("c", "./pay", "Exit code 1\nerror: Odd amount 7"), decision)
	wantText(t, "a small budget", m.with("CARRYOVER_CONTEXT_PROMPT_CHARS=300").toldAt("d", "refund rounding?"), decision)
}

func TestOldTurnsComeOnlyWhenThePromptAsksAboutThePast(t *testing.T) {
	m := parallelMachine(t)
	m.queueTalk("old").endAndWait()
	m.remarkNow("last", "Style the header").edit("header.css").endAndWait()
	m.pack("a")
	wantNone(t, "a task", m.toldAt("a", "Add an index to the order queue in Postgres"), "broker")
	wantText(t, "a question", m.toldAt("a", "Why did we move the order queue to Postgres?"), "broker")
	wantText(t, "search", m.run("search", "broker"), "broker")
}

func TestModelsWordingIsPresentedAsLearned(t *testing.T) {
	m := parallelMachine(t)
	m.learnedSquash()
	m.remember("Never push to main")
	own, learned, _ := strings.Cut(m.pack("s2"), "worded by a model")
	wantText(t, "the user's part", own, "their own words", "Never push to main")
	wantText(t, "the model's part", learned, squashWish, "`save`", "`supersedes`")
	wantText(t, "a subagent", m.hook("subagent-start", fields{"agent_id": "a1"}).context, squashWish)
}

func TestWhatTheClientReadsItselfIsNotRepeated(t *testing.T) {
	m := parallelMachine(t)
	m.remember("Never push to main")
	m.remember("Always wrap errors with context")
	m.remember("Always sign release tags")
	putFile(t, filepath.Join(m.project, "CLAUDE.md"), "\ufeff# Rules\r\n\r\n- **Never** push to `main`.\r\n- Do not sign release tags.\r\n")
	briefing := m.pack("next")
	wantText(t, "the briefing", briefing, "wrap errors", "sign release tags")
	wantNone(t, "the briefing", briefing, "push to main")
	wantText(t, "a subagent", m.hook("subagent-start", fields{"agent_id": "a1"}).context, "push to main")
}

func TestARuleIsToldUnlessItStandsByItselfInWhatTheClientLoads(t *testing.T) {
	const rule = "Never push to main"
	for name, files := range map[string]map[string]string{
		"beside CLAUDE.md": {"CLAUDE.md": "Be brief.", "AGENTS.md": "- " + rule},
		"for other paths":  {".claude/rules/docs.md": "---\npaths: docs/**\n---\n- " + rule},
		"a comment":        {"CLAUDE.md": "Be brief. <!--\n" + rule + "\n-->"},
		"dropped":          {"CLAUDE.md": "We dropped the old rule \"" + rule + "\"."},
		"a dropped list":   {"CLAUDE.md": "We dropped these rules:\n\n- " + rule},
		"an introduction":  {"CLAUDE.md": "**Deprecated**\n\n- " + rule},
		"wrapped":          {"CLAUDE.md": "- " + rule + "\n  unless it is a hotfix"},
		"nested":           {"CLAUDE.md": "- On Fridays\n  - " + rule},
		"with exceptions":  {"CLAUDE.md": "- " + rule + "\n  - but for hotfixes"},
		"an example":       {"CLAUDE.md": "```\n" + rule + "\n```"},
	} {
		t.Run(name, func(t *testing.T) {
			m := parallelMachine(t)
			m.remember(rule)
			for file, text := range files {
				putFile(t, filepath.Join(m.project, file), text)
			}
			wantText(t, "the briefing", m.pack("next"), rule)
		})
	}
}

func TestEntryHoldsUntilItsDay(t *testing.T) {
	m := parallelMachine(t)
	s := m.remark("s1", 72*time.Hour, "Until the demo, never merge to main. Until the audit, keep the logs.")
	merge := standingWish("Never merge to main.", "never merge to main").and("until", dayFromNow(-1)).cuedBy("merge")
	id := s.taught(merge, standingWish("Keep the logs.", "keep the logs").and("until", dayFromNow(1)))
	told := m.pack("s2") + m.toldAt("s2", "merge this")
	wantText(t, "the session", told, "Only until "+dayFromNow(1)+": Keep the logs.")
	wantNone(t, "the session", told, "Never merge")

	m.remarkNow("s3", "From now on never merge to main").taught(standingWish("Never merge to main.", "never merge to main"))
	wantText(t, "once it is said for good", m.pack("s4"), "- Never merge to main. (id "+id)
}

func TestEntryHoldsOnItsBranch(t *testing.T) {
	m := parallelMachine(t).repository("repo")
	m.git("checkout", "-q", "-b", "spike/cache")
	wish := standingWish("Skip the tests.", "skip the tests").and("branch", "spike/cache").cuedBy("run tests")
	id := m.remark("s1", time.Hour, "On spike/cache, skip the tests").taught(wish)
	m.remark("s2", time.Minute, "And skip the linter too").taught(rewriting(id, "Skip the tests and the linter.", "skip the linter"))
	wantText(t, "on the branch", m.pack("s3"), "Only on the branch spike/cache: Skip the tests and")

	m.git("checkout", "-q", "main")
	wantText(t, "after the switch", m.toldAt("s3", "go on"), "No longer: Skip the tests")
	wantNone(t, "on another branch", m.pack("s4")+m.toldAt("s4", "run the tests"), "Skip the tests")
	m.git("checkout", "-q", "spike/cache")
	wantText(t, "back on the branch", m.toldAt("s3", "go on"), "spike/cache: Skip the tests")
}

func TestRunningWindowCatchesUpOnce(t *testing.T) {
	m := parallelMachine(t)
	m.pack("window")
	id := m.remark("s1", time.Hour, "Please "+squashSaid).taught(standingWish(squashWish, squashSaid))
	wantNextPrompt := func(what string, wanted ...string) {
		t.Helper()
		wantText(t, what, m.toldAt("window", "ok"), wanted...)
		wantNone(t, what+", a second time", m.toldAt("window", "ok"), id)
	}
	wantNextPrompt("a new entry", squashWish)
	m.remark("s2", 30*time.Minute, "Now "+keepSaid).taught(rewriting(id, keepWish, keepSaid))
	wantNextPrompt("a new wording", "no longer holds", "earlier wording", keepWish)
	m.remark("s3", time.Minute, "Forget about the fixups").taught(retiring(id, "Forget about the fixups"))
	wantNextPrompt("a retirement", "No longer: "+keepWish)

	id = m.remember("Never push to main")
	wantNextPrompt("a saved entry", "Never push to main")
	m.run("dismiss", id)
	wantNextPrompt("a dismissal", "No longer: Never push")
	m.run("dismiss", "--undo", id)
	wantNextPrompt("its return", "Never push to main")
	m.run("forget", id)
	wantNextPrompt("forgetting", "no longer holds", id)
}

func TestForkHearsWhatNoLongerHolds(t *testing.T) {
	m := parallelMachine(t)
	id := m.learnedSquash()
	m.remember("Never push to main")
	m.pack("s1")
	s := m.session("s1").prompt("Fix the total").reply("It rounds now.")
	s.stop()
	m.run("dismiss", id)
	fork := m.session("fork")
	putFile(t, fork.path, strings.ReplaceAll(s.text(), `"sessionId":"s1"`, `"sessionId":"fork"`))
	told := fork.hook("session-start", fields{"source": "fork"}).context + m.toldAt("fork", "go on")
	wantText(t, "the fork", told, "No longer: "+squashWish)
	wantNone(t, "the fork", told, "Never push to main")
	wantText(t, "its origin", m.toldAt("s1", "go on"), "No longer: "+squashWish)
}

func TestLastSessionIsTheLastRealOne(t *testing.T) {
	m := parallelMachine(t)
	m.queueTalk("work").endAndWait()
	m.remark("question", 30*time.Minute, "What time is it in Lisbon?").endAndWait()
	wantText(t, "before the keeper", m.lastSession("a"), "order queue")

	m.session("typo").prompt("Fix the typo").edit("README.md").reply("The typo is fixed.").endAndWait()
	m.answerWith(fields{"sessions": []fields{
		{"session": "s1", "title": "Order queue in Postgres", "outcome": "The queue is moved.", "open": []string{"Index the queue"}},
		{"session": "s2", "title": "Fix a typo", "minor": true}, {"session": "s3", "title": "Time in Lisbon", "minor": true},
	}})
	last := m.lastSession("b")
	wantText(t, "after the keeper", last, "Order queue in Postgres", "The queue is moved.", "Index the queue", "go test ./...")
	wantNone(t, "after the keeper", last, "typo", "Lisbon")
}

func TestChangeOfMindOutlastsACompaction(t *testing.T) {
	t.Parallel()
	for name, learned := range map[string]bool{"of an earlier session": true, "of the same session": false} {
		t.Run(name, func(t *testing.T) {
			m := parallelMachine(t)
			s := m.session("s1")
			var id string
			if learned {
				id = m.learnedSquash()
				s.prompt("Fix the total").reply("It rounds now.").stop()
			} else {
				s.prompt("remember: " + squashWish).reply("Noted.").stop()
				id = m.idOf(squashWish)
			}
			wantText(t, "another window", m.pack("other"), squashWish)
			m.pack("s1")
			s.prompt("I changed my mind: " + keepSaid).reply("They are kept.").stop()
			m.connect().call("save", fields{"text": keepWish, "supersedes": id})
			wantText(t, "the other window", m.toldAt("other", "go on"), "No longer: "+squashWish, keepWish)

			s.prompt("Now fix the header").edit("header.css").reply("It is fixed.").save()
			s.hook("pre-compact", nil)
			told := s.hook("session-start", fields{"source": "compact"}).context + m.toldAt("s1", "merge the fixups")
			wantText(t, "after the compaction", told, keepWish)
			wantNone(t, "after the compaction", told, "Squash the fixups")

			// The keeper reads the session later, and must not learn its first wish again.
			s.endAndWait()
			m.request()
			m.offerAnswer(modelSays(nil, standingWish(squashWish, "Squash the fixups")))
			wantTexts(t, m.list("--status", "active", "--kind", "preference,constraint,fact,decision"), keepWish)
		})
	}
}

func TestUnsavedChangeOfMindStandsBesideItsEntryAfterACompaction(t *testing.T) {
	m := parallelMachine(t)
	m.learnedSquash()
	s := m.remark("s1", time.Minute, "Stop, do not squash the fixups any more").prompt("Now fix the header").reply("It is fixed.")
	s.stop()
	told := s.hook("session-start", fields{"source": "compact"}).context
	wantText(t, "after the compaction", told, "has since said: “Stop, do not squash", "overrides it")
}

func TestAChangeOfMindIsFoundByItsCueAndInALongPrompt(t *testing.T) {
	m := parallelMachine(t)
	const yarn, notes = "Nutze immer Yarn.", "Always add a changelog entry."
	m.remark("s0", time.Hour, yarn+" "+notes).taught(standingWish(yarn, yarn).cuedBy("yarn"), standingWish(notes, notes))
	long := strings.Repeat("The total of an empty cart is off. ", 11) + "And stop adding changelog entries."
	s := m.remark("s1", time.Minute, "Kein Yarn mehr, nimm npm").prompt(long).reply("Done.").prompt("Fix the header").reply("Done.")
	s.stop()
	told := s.hook("session-start", fields{"source": "compact"}).context
	wantText(t, "after the compaction", told, "Kein Yarn mehr", "stop adding changelog entries")
}

func TestWordsOnAnotherSubjectDoNotStandBesideAnEntry(t *testing.T) {
	m := parallelMachine(t)
	const rule = "Always add a changelog entry."
	m.remark("s0", time.Hour, rule).taught(standingWish(rule, rule).cuedBy("release"))
	filler := strings.Repeat("The total of an empty cart is off. ", 11)
	s := m.remark("s1", time.Minute, "When is the release due?")
	s.prompt("The changelog page is slow. " + filler + "Each entry of the cart is summed twice.").reply("Done.")
	s.prompt("Fix the header").reply("Done.").stop()
	told := s.hook("session-start", fields{"source": "compact"}).context
	wantText(t, "after the compaction", told, rule)
	wantNone(t, "after the compaction", told, "has since said")
}

func TestTheAgentChangesAPersonalEntryOnlyInItsProject(t *testing.T) {
	m := parallelMachine(t)
	const english, german = "Answer in English", "Answer in German"
	id := m.remember("--global", english)
	blog := m.repository("blog")
	m.connect().call("save", fields{"text": german, "supersedes": id})
	wantText(t, "this project", m.pack("s1"), german)
	wantNone(t, "this project", m.pack("s2"), english)
	wantText(t, "another project", blog.pack("b1"), english)
	wantNone(t, "another project", blog.pack("b2"), german)
	m.connect().call("save", fields{"text": german, "supersedes": id, "global": true})
	wantText(t, "another project, after all", blog.pack("b3"), german)
	wantNone(t, "another project, after all", blog.pack("b4"), english)
}

func TestASupersededRuleIsNotToldAsHistory(t *testing.T) {
	m := parallelMachine(t)
	m.session("s1").prompt("remember: use the zebra linter").edit("cart.go").reply("Noted.").endAndWait()
	m.remember("--supersedes", m.idOf("use the zebra linter"), "Lint with okapi")
	wantNone(t, "what is told", m.pack("s2")+m.toldAt("s2", "why did we use the zebra linter"), "zebra")
}

func TestChangingAPromotedRuleNamesItsFile(t *testing.T) {
	m := parallelMachine(t)
	tabs, tags := m.remember("Indent with tabs"), m.remember("Sign every tag")
	m.run("promote", "--yes", tabs, tags)
	const named = "CLAUDE.md still has the old rule"
	wantText(t, "superseding", m.try("", "remember", "--supersedes", tabs, "Indent with spaces").stderr, named)
	wantText(t, "editing", m.try("", "edit", tags, "Sign no tags").stderr, named)
}

func TestForgetNamesAPersonalTwin(t *testing.T) {
	m := parallelMachine(t)
	own := m.remember("Sign every tag")
	twin := m.remember("--global", "Sign every tag")
	wantText(t, "forget", m.try("", "forget", own).stderr, "carryover forget "+twin)
}

func TestTheWelcomeGivesAnEntryWithItsLimits(t *testing.T) {
	m := parallelMachine(t)
	const freeze = "Never merge to main."
	until := time.Now().AddDate(0, 0, 7).Format(time.DateOnly)
	m.remark("s0", time.Hour, "Until the demo: "+freeze).taught(standingWish(freeze, freeze).and("until", until))
	wantText(t, "the welcome", m.saidToUser("s1"), "Only until "+until+": "+freeze)
}

func TestAPromotedRuleIsHeldBackWhateverStandsAboveIt(t *testing.T) {
	const rule = "Never push to main"
	for _, before := range []string{
		"# Shop\n\nWe dropped these:\n\n- " + rule + "\n",
		"# Shop\n\n# Style\n\nBe brief.",
		"## Preferences\n\n- Be brief\n\nOnly on Fridays:\n",
	} {
		m := newMachine(t)
		m.remember(rule)
		putFile(t, filepath.Join(m.project, "CLAUDE.md"), before)
		wantText(t, "promote", m.run("promote", "--yes", m.list()[0].ID), "+ - "+rule)
		wantNone(t, "the briefing", m.pack("next"), rule)
	}
}
