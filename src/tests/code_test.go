//go:build unix

package tests

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"carryover/src/internal/curate"
	"carryover/src/internal/memory"
)

const ratesEntry = "Rates come from `legacy_rate()`."

// withCode is a machine that has git, and a repository with one commit.
func withCode(t *testing.T) *machine {
	m := parallelMachine(t).with("PATH="+filepath.Dir(lookPath(t, "git")), "CARRYOVER_SUMMARIZER=none")
	m.git("init")
	m.commitFiles(map[string]string{
		"tax/rates.py": "def legacy_rate(): pass\n",
		"tax/old.py":   "",
		"Makefile":     "lint:\n\truff check\nseed:\n\t./seed\n",
		"package.json": `{"scripts": {"test:unit": "jest"}}`,
		"NEWS.md":      "legacy_rate is here\n",
	})
	return m
}

func (m *machine) commitFiles(files map[string]string) {
	for name, text := range files {
		putFile(m.t, filepath.Join(m.project, name), text)
	}
	m.git("add", "-A")
	m.git("commit", "-m", "Change")
}

// learned gives the playbook entries of the keeper's, and has the worker look at the code.
func (m *machine) learned(texts ...string) {
	for _, text := range texts {
		m.importMemories(fields{"kind": "fact", "source": "model", "text": text, "always": true, "created_at": time.Now()})
	}
	m.run("review", "--json")
}

// packAfterCheck is the briefing of the session that follows one whose start had the worker look at the code.
func (m *machine) packAfterCheck() string {
	m.hook("session-start", fields{"session_id": "before", "source": "startup"})
	m.awaitWorkers()
	return m.pack("after")
}

func TestAnEntryIsWithheldOnlyWhereItsNameIsGone(t *testing.T) {
	m := withCode(t)
	lost := []string{ratesEntry, "Old tables are in tax/old.py.", "Check with `make lint`.", "Test with `npm run test:unit`."}
	kept := []string{"Fill the shop with `make seed`.", "Fetch by `requests.get()`."}
	m.learned(append(lost, kept...)...)
	elsewhere := m.in(filepath.Join(m.root, "elsewhere"))
	m.git("worktree", "add", "-b", "old", elsewhere.project)
	m.git("switch", "-c", "tidy")
	must(t, os.Remove(filepath.Join(m.project, "tax/old.py")))
	m.commitFiles(map[string]string{
		"tax/rates.py": "def legacy_rate_v2(): pass\n", "Makefile": "seed:\n\tgolangci-lint run\n", "package.json": "{}",
	})
	const removal = "We removed `legacy_rate()` for good."
	m.importMemories(fields{"kind": "decision", "source": "model", "text": removal, "always": true, "created_at": time.Now()})

	pack := m.packAfterCheck()
	wantNone(t, "the branch that lost them", pack, lost...)
	wantText(t, "the branch that lost them", pack, append(kept, removal)...)
	wantText(t, "another worktree", elsewhere.pack("w"), lost...)
	wantText(t, "list", m.run("list", "--status", "stale"), "gone from the code: legacy_rate", "gone from the code: make lint")
	wantText(t, "show", m.run("show", m.list("--status", "stale")[0].ID), "Not while it is stale")
	wantNone(t, "the export", m.run("export"), `"stale"`, `"gone"`)
	m.remark("s1", time.Minute, "Look at the rates").endAndWait()
	wantText(t, "the keeper's request", m.request(), "gone from the code: legacy_rate")

	m.git("switch", "-c", "further")
	wantNone(t, "a new branch from there", m.run("load-context"), lost...)
	m.git("switch", "main")
	wantText(t, "right after a switch", m.pack("main"), lost...)
	m.awaitWorkers()
	m.git("switch", "tidy")
	wantNone(t, "right after the switch back", m.pack("tidy"), lost...)
}

func TestANameThatATurnRemovedIsNotToldAtTheNextPrompt(t *testing.T) {
	m := withCode(t)
	m.importMemories(fields{"kind": "fact", "source": "model", "text": ratesEntry, "cues": fields{"words": []string{"tax"}}, "created_at": time.Now()})
	m.packAfterCheck()
	wantText(t, "before", m.toldAt("s0", "where is the tax?"), ratesEntry)
	m.commitFiles(map[string]string{"tax/rates.py": "def rate(): pass\n"})
	m.session("s1").prompt("Drop the old rate").reply("It is gone.").stop()
	m.awaitWorkers()
	wantNone(t, "after", m.toldAt("s1", "where is the tax?"), ratesEntry)
}

func TestANameIsFoundHoweverItIsWritten(t *testing.T) {
	m := withCode(t)
	paths := map[string]string{"app/[id]/page.tsx": "", "tax/old notes.txt": "", "tax/設計.txt": ""}
	m.commitFiles(paths)
	m.commitFiles(map[string]string{"tax/rates.py": "legacy_rate oldTable drain größe_messen 税率計算 rates.new_rate py GitHub"})
	lost := []string{
		"Use `rates.legacy_rate()`.", "料金はlegacy_rate()から取得する。", "Use `Rates.oldTable`.", "Use `Cart#oldTable`.", "Use `Queue::drain`.",
		"Nimm größe_messen().", "`税率計算()` を使う。",
	}
	for path := range paths {
		lost = append(lost, "See `"+path+"`.")
	}
	kept := []string{"Use `rates.new_rate()`.", "See `old.py`.", "The tracker is on GitHub."}
	m.learned(append(lost, kept...)...)
	for path := range paths {
		must(t, os.Remove(filepath.Join(m.project, path)))
	}
	m.commitFiles(map[string]string{"tax/rates.py": "def new_rate(): pass\n"})
	m.run("review", "--json")
	stale := m.run("list", "--status", "stale")
	wantText(t, "the stale", stale, append(lost, "gone from the code: größe_messen")...)
	wantNone(t, "the stale", stale, kept...)
}

func TestARemovalThatWasNotCommittedStaysBehindAtASwitch(t *testing.T) {
	m := withCode(t)
	m.learned(ratesEntry)
	putFile(t, filepath.Join(m.project, "tax/rates.py"), "")
	wantNone(t, "the briefing", m.packAfterCheck(), ratesEntry)
	m.awaitWorkers()
	m.git("switch", "-c", "tidy")
	m.commitFiles(nil)
	m.git("switch", "main")
	wantText(t, "the briefing", m.pack("main"), ratesEntry)
}

func TestHistoryShowsThatAnOldEntrysNameIsGone(t *testing.T) {
	m := withCode(t)
	m.commitAt(time.Now().AddDate(0, 0, -30), "def older_rate(): pass\n")
	m.commitAt(time.Now().AddDate(0, 0, -10), "")
	for text, daysAgo := range map[string]int{"Rates come from `older_rate()`.": 20, "We dropped `older_rate()`.": 10} {
		m.importMemories(fields{"kind": "fact", "source": "model", "text": text, "created_at": time.Now().AddDate(0, 0, -daysAgo)})
	}
	m.run("review", "--json")
	wantTexts(t, m.list("--status", "stale"), "Rates come from `older_rate()`.")
}

func (m *machine) commitAt(at time.Time, rates string) {
	putFile(m.t, filepath.Join(m.project, "tax/rates.py"), rates)
	cmd := m.command("-c", "user.name=Test", "-c", "user.email=test@example.com", "commit", "-am", "Change")
	cmd.Path, cmd.Args[0] = lookPath(m.t, "git"), "git"
	cmd.Env = append(cmd.Env, "GIT_COMMITTER_DATE="+at.Format(time.RFC3339))
	must(m.t, cmd.Run())
}

func TestTheUsersEntryIsMarkedAndReviewed(t *testing.T) {
	m := withCode(t)
	id, other := m.remember(ratesEntry), m.remember("Never call `legacy_rate()` in a loop.")
	m.commitFiles(map[string]string{"tax/rates.py": ""})
	wantText(t, "the briefing", m.packAfterCheck(), ratesEntry, "gone from the code: legacy_rate")
	m.awaitWorkers()
	wantText(t, "review", m.run("review"), "1 of 2", "gone from the code: legacy_rate")
	m.run("review", "--keep", id)
	m.run("edit", other, "We removed `legacy_rate()`.")
	wantText(t, "review", m.run("review"), "nothing to review")
	wantNone(t, "the briefing", m.pack("next"), "gone from")
}

const squashLine = "Never squash a branch before it is merged."

// againstTheFile has the keeper say that a wish goes against some words, and returns the wish's id and what review asks.
func (m *machine) againstTheFile(words string) (string, curate.Question) {
	putFile(m.t, filepath.Join(m.project, "CLAUDE.md"), "# Shop\n\n- "+squashLine+"\n- Keep each commit\n  as it was made.\n- Be brief.\n")
	wish := modelItem("preference", squashWish, squashSaid).cuedBy("fixups").and("contradicts", words)
	id := m.remark("s1", time.Hour, "Please "+squashSaid).taught(wish)
	return id, jsonOf[[]curate.Question](m, "review")[0]
}

func TestReviewAsksWhetherAnEntryOrAnInstructionFileWins(t *testing.T) {
	t.Parallel()
	t.Run("the entry", func(t *testing.T) {
		m := parallelMachine(t)
		id, q := m.againstTheFile("never squash a branch")
		wantText(t, "review", m.run("review"), squashWish, "a line of CLAUDE.md", squashLine, "Which wins?")
		m.run("review", "--keep", id, "--over", q.Line.ID)
		wantText(t, "the briefing", m.pack("s2"), squashWish+" This overrides “"+squashLine)
		wantText(t, "review", m.run("review"), "nothing to review")
	})
	t.Run("the file", func(t *testing.T) {
		m := parallelMachine(t)
		id, _ := m.againstTheFile(squashLine)
		m.try("2\n", "review")
		if status := m.show(id).Status; status != memory.Dismissed {
			t.Errorf("it is %s", status)
		}
	})
	t.Run("a line that is wrapped", func(t *testing.T) {
		_, q := parallelMachine(t).againstTheFile("each commit as it was made")
		if q.Line == nil || q.Line.Text != "Keep each commit as it was made." {
			t.Errorf("review asks %+v", q)
		}
	})
	t.Run("a line that is made up", func(t *testing.T) {
		if _, q := parallelMachine(t).againstTheFile("Always keep every fixup."); q.Concern != curate.New {
			t.Errorf("review asks %+v", q)
		}
	})
}

// againstPersonalEntry returns the ids of a personal entry, and of the project's entry that goes against it.
func (m *machine) againstPersonalEntry() (personal, own string) {
	personal = m.remember("--global", keepWish)
	return personal, m.remarkNow("s1", "Please "+squashSaid).taught(standingWish(squashWish, squashSaid).and("contradicts", personal))
}

func TestAPersonalEntryLosesInOneProjectOnly(t *testing.T) {
	m := parallelMachine(t)
	personal, own := m.againstPersonalEntry()
	wantText(t, "the answer", m.try("2\n", "review").stdout, "this project only")
	wantNone(t, "this project", m.pack("s2"), keepWish)
	wantNone(t, "its playbook", m.run("playbook"), keepWish)
	wantNone(t, "review", m.run("review", "--json"), `"conflict"`)
	wantText(t, "another project", m.in(filepath.Join(m.root, "blog")).pack("b1"), keepWish)
	m.run("review", "--keep", personal)
	wantText(t, "once it is kept after all", m.pack("s3"), keepWish)
	m.run("review", "--keep", own, "--over", personal)
	m.run("dismiss", own)
	wantText(t, "once the winner has ended", m.pack("s4"), keepWish)
}
