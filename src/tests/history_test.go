//go:build unix

package tests

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"carryover/src/internal/memory"
	"carryover/src/internal/sync/synctest"
)

// Each test here is a way in which memory that is rewritten in place would lose or revive something.

// wishIn has the keeper hear one wish in each of the sessions, and returns its entry's id.
func (m *machine) wishIn(sessions ...string) (id string) {
	m.t.Helper()
	for _, session := range sessions {
		id = m.session(session).prompt("Tidy the " + session + " cart. Open a draft PR.").reply("Done.").taught(draftWish())
	}
	return id
}

// statement is the one memory that is neither a turn nor a summary.
func (m *machine) statement() memory.Memory {
	m.t.Helper()
	all := slices.DeleteFunc(m.list(), func(kept memory.Memory) bool { return kept.Kind.History() })
	if len(all) != 1 {
		m.t.Fatalf("the statements are %q", textsOf(all))
	}
	return all[0]
}

// wantNowhere looks for words in all of a machine's files.
func (m *machine) wantNowhere(words string) {
	m.t.Helper()
	if files := m.onDisk(words); files != nil {
		m.t.Errorf("%q is still in %q", words, files)
	}
}

func TestAnEditSurvivesAMoveToPersonalElsewhere(t *testing.T) {
	laptop, desktop, _ := twoMachines(t)
	id := laptop.remember("Answer in English.")
	syncAll(laptop, desktop)
	desktop.run("edit", id, "Answer in British English.")
	syncAll(desktop)
	laptop.run("personal", id)
	syncAll(laptop, desktop)
	for _, m := range []*machine{laptop, desktop} {
		all := m.list()
		if len(all) != 1 || !all[0].Global || all[0].Text != "Answer in British English." {
			t.Errorf("a machine has %+v", all)
		}
	}
}

func TestAPersonalPreferenceKeepsItsOccasions(t *testing.T) {
	m := parallelMachine(t)
	id := m.wishIn("s1", "s2", "s3", "s4", "s5", "s6", "s7", "s8", "s9")
	m.run("personal", id)
	if moved := m.show(id); moved.Count != 9 || !moved.Global {
		t.Errorf("it became %+v", moved)
	}
	m.session("s10").prompt("Tidy the header. Open a draft PR.").reply("Done.").endAndWait()
	m.answerWith(nil, draftWish())
	m.run("relearn")
	wantTexts(t, m.list("--kind", "preference"), "Open pull requests as drafts")
}

func TestLearningDoesNotUndoACorrection(t *testing.T) {
	m := parallelMachine(t)
	id := m.wishIn("s1", "s2", "s3")
	const corrected = "Open pull requests as drafts, unless they are hotfixes"
	m.run("edit", id, corrected)
	m.session("s4").prompt("Make the footer green").reply("It is green.").endAndWait()
	m.session("s5").prompt("Tidy the header. Open a draft PR.").reply("Done.").endAndWait()
	m.answerWith(nil, draftWish())
	m.settle()
	wantTexts(t, m.list("--kind", "preference"), corrected)
	wantTexts(t, m.list("--kind", "preference", "--status", "active"), corrected)
}

func TestAnEditLeavesTheConversationAsItWas(t *testing.T) {
	m := parallelMachine(t)
	const prompt = "Remember: always deploy from the quillfeather branch"
	reply := "Noted. " + strings.Repeat("The pipeline builds each commit.\n\n", 60) + "The marmalade job comes last."
	m.session("s1").prompt(prompt).edit("deploy.sh").reply(reply).endAndWait()
	m.settle()
	m.run("edit", m.statement().ID, "Always deploy from the release branch")
	episode := m.list("--kind", "episode")[0]
	wantEach(t, "the turn", episode.Text, prompt)
	wantNone(t, "the export", m.run("export"), "[corrected]")

	wantEach(t, "a search", m.run("search", "marmalade"), episode.ID)
	m.run("edit", episode.ID, episode.Text+"!")
	wantEach(t, "a search after an edit of the turn", m.run("search", "marmalade"), episode.ID)
}

func TestAMergeOnOneMachineStopsNothingFromTravelling(t *testing.T) {
	laptop, desktop, folder := twoMachines(t)
	const url = "git@example.com:team/blog.git"
	laptopBlog, desktopBlog := laptop.cloneOf(url, "blog"), desktop.cloneOf(url, "blog")
	laptop.remember("Prices are in cents")
	here, there := laptopBlog.remember("The zanzibar post is a draft"), laptopBlog.remember("The quokka post is private")
	desktopBlog.remember("Posts are Markdown")
	syncAll(laptop, desktop, laptop)

	laptop.run("projects", "merge", "blog", "shop", "--yes")
	laptopBlog.run("forget", here)
	laptopBlog.remember("Images are WebP")
	desktopBlog.run("forget", there)
	desktopBlog.remember("Feeds are Atom")
	syncAll(desktop, laptop, desktop)
	for _, m := range []*machine{laptopBlog, desktopBlog} {
		m.wantToKnow("Prices are in cents", "Posts are Markdown", "Images are WebP", "Feeds are Atom")
	}
	wantNone(t, "the folder", synctest.Text(folder), "zanzibar", "quokka")
}

func TestRemovingAProjectKeepsWhatItForgot(t *testing.T) {
	m := parallelMachine(t)
	s := m.session("s1").prompt("Fix the invoices. remember: the zanzibar contract is worth 40k").reply("They are fixed.")
	s.endAndWait()
	m.run("forget", m.statement().ID)
	m.run("projects", "remove", m.project, "--yes")
	m.wantNowhere("invoices")

	s.hook("session-start", fields{"source": "resume"})
	m.run("import", s.path)
	m.settle()
	wantEach(t, "the list", m.run("list"), "Fix the invoices")
	m.wantNowhere("zanzibar")
}

func TestATurnIsForgottenFromAMachineThatDidNotRecordIt(t *testing.T) {
	laptop, desktop, folder := twoMachines(t)
	laptop.session("s1").prompt("Make the footer green").edit("footer.css").reply("It is green.").
		prompt("Draft the offer for the zanzibar takeover").edit("offer.md").reply("The zanzibar offer is drafted.").endAndWait()
	laptop.settle()
	syncAll(laptop, desktop)
	desktop.run("forget", desktop.search("--kind", "episode", "zanzibar")[0].ID)
	desktop.wantNowhere("zanzibar")
	syncAll(desktop)
	wantNone(t, "the folder", synctest.Text(folder), "zanzibar")
	syncAll(laptop, desktop)
	for _, m := range []*machine{laptop, desktop} {
		wantNone(t, "the briefing", m.pack("s2"), "zanzibar")
		wantEach(t, "the list", m.run("list"), "Make the footer green")
		m.wantNowhere("zanzibar")
	}
	wantNone(t, "the folder", synctest.Text(folder), "zanzibar")
}

func TestAFastClockDecidesNothing(t *testing.T) {
	laptop, desktop, _ := twoMachines(t)
	ahead := time.Now().Add(3 * time.Hour).Format(time.RFC3339)
	laptop.importMemories(fields{"id": "deploys", "kind": "fact", "text": "Deploys go out on Tuesdays.", "source": "user", "edited": true,
		"created_at": ahead, "updated_at": ahead})
	syncAll(laptop, desktop)
	desktop.run("edit", "deploys", "Deploys go out on Fridays.")
	syncAll(desktop, laptop)
	for _, m := range []*machine{laptop, desktop} {
		wantTexts(t, m.list(), "Deploys go out on Fridays.")
	}
}

func TestAnEditOfARestoredBackupIsNotLostInSilence(t *testing.T) {
	laptop, desktop, _ := twoMachines(t)
	id := laptop.remember("Deploys go out on Tuesdays.")
	syncAll(laptop, desktop)
	laptop.settle()
	backup := laptop.state().Database.Backup
	old := fileText(t, backup)
	laptop.run("edit", id, "Deploys go out on Wednesdays.")
	laptop.run("edit", id, "Deploys go out on Thursdays.")
	syncAll(laptop, desktop)

	laptop.awaitWorkers()
	must(t, os.RemoveAll(laptop.data()))
	putFile(t, backup, old)
	laptop.run("edit", id, "Deploys go out on Fridays.")
	syncAll(laptop, desktop)
	wantSameMemory(t, laptop, desktop)
	for _, m := range []*machine{laptop, desktop} {
		wantEach(t, "the review", m.run("review", "--json"), "Thursdays", "Fridays")
	}
}

func TestAForgetSparesWhatIsSavedAnewOnAMachineThatNeverHadIt(t *testing.T) {
	for _, all := range []bool{false, true} {
		t.Run(fmt.Sprint("all ", all), func(t *testing.T) {
			laptop, desktop, _ := twoMachines(t)
			id := laptop.remember("Deploys go out on Tuesdays.")
			if all {
				laptop.run("forget", "--all", "--yes")
			} else {
				laptop.run("forget", id)
			}
			desktop.remember("Deploys go out on Tuesdays.")
			syncAll(laptop, desktop, laptop)
			for _, m := range []*machine{laptop, desktop} {
				wantTexts(t, m.list(), "Deploys go out on Tuesdays.")
			}
		})
	}
}

func TestAForgetOfWhatWasLearnedSparesWhatIsSavedElsewhere(t *testing.T) {
	laptop, desktop, _ := twoMachines(t)
	laptop.run("forget", laptop.wishIn("s1"))
	id := desktop.remember("--kind", "preference", "Open pull requests as drafts")
	desktop.run("pin", id)
	syncAll(desktop, laptop, desktop)
	for _, m := range []*machine{laptop, desktop} {
		if kept := m.statement(); kept.ID != id || !kept.Pinned {
			t.Errorf("what is left is %+v", kept)
		}
	}
}

func TestForgettingASessionReachesWhatBecamePersonal(t *testing.T) {
	m := parallelMachine(t)
	m.run("personal", m.wishIn("s1"))
	m.remember("--global", "Answer in English.")
	m.run("forget", "--session", "s1")
	wantTexts(t, m.list(), "Answer in English.")
	m.wantNowhere("pull requests as drafts")
}

func TestRememberingAPersonalRuleAgainMakesNoCopy(t *testing.T) {
	m := parallelMachine(t)
	id := m.remember("--global", "Answer in English.")
	m.remember("Answer in English.")
	if kept := m.statement(); kept.ID != id || kept.Count != 2 {
		t.Errorf("it is %+v", kept)
	}
}

func TestUndoingADismissalLeavesATodoDone(t *testing.T) {
	m := parallelMachine(t)
	id := m.remember("--kind", "todo", "Rename the basket.")
	m.run("done", id)
	m.run("dismiss", id)
	m.run("dismiss", "--undo", id)
	if status := m.show(id).Status; status != memory.Done {
		t.Errorf("it is %s", status)
	}
}

func TestADismissedRuleIsNotToldAsAnEarlierTurn(t *testing.T) {
	m := parallelMachine(t)
	m.session("s1").prompt("Remember: never deploy the quillfeather service on Fridays").edit("deploy.sh").
		reply("Noted, I will keep to that.").endAndWait()
	m.remarkNow("later", "Make the footer green").endAndWait()
	m.settle()
	const question = "What did I say earlier about deploying the quillfeather service on Fridays?"
	wantEach(t, "the answer", m.toldAt("s2", question), "quillfeather")
	m.run("dismiss", m.statement().ID)
	wantNone(t, "the answer after the dismissal", m.toldAt("s3", question), "quillfeather")
}

func TestForgettingOneSessionLeavesWhatOthersSaidToo(t *testing.T) {
	for _, session := range []string{"s1", "s2", "s3"} {
		t.Run(session, func(t *testing.T) {
			m := parallelMachine(t)
			id := m.wishIn("s1", "s2", "s3")
			m.run("pin", id)
			m.run("forget", "--session", session, "--yes")
			if left := m.show(id); !left.Pinned || left.Sessions != 2 || left.Text != "Open pull requests as drafts" {
				t.Errorf("left is %+v", left)
			}
			m.wantNowhere("Tidy the " + session)
		})
	}
}

func TestAGuardOutlivesItsRulesWordingAndAReinstall(t *testing.T) {
	m := parallelMachine(t)
	old := m.remember("--kind", "constraint", "Never pass -p to deployctl")
	m.run("guard", old, "--command", "deployctl -p")
	const rule = "Never pass -p to deployctl, even on staging"
	m.remember("--supersedes", old, rule)
	wantEach(t, "the denial", m.denial(running("s1", "deployctl web -p")), rule)

	m.awaitWorkers()
	must(t, os.RemoveAll(m.data()))
	wantEach(t, "the denial after a reinstall", m.denial(running("s2", "deployctl web -p")), rule)
}

func TestWhatIsSavedReachesTheBackupOfALargeDatabaseAtOnce(t *testing.T) {
	m := parallelMachine(t)
	var turns []fields
	for i := range 400 {
		turns = append(turns, fields{"kind": "episode", "text": fmt.Sprint("Turn ", i, strings.Repeat(" filler", 2500))})
	}
	m.importMemories(turns...)
	m.settle()
	if info, err := os.Stat(m.state().Database.Path); err != nil || info.Size() < 5<<20 {
		t.Fatalf("the database is too small to be left to the worker: %v", err)
	}
	lane := m.holdLane("slow")
	defer lane.Close()
	m.remember("--kind", "constraint", wholeCents)
	m.awaitWorkers()
	must(t, os.RemoveAll(m.data()))
	wantTexts(t, m.list("--kind", "constraint"), wholeCents)
}

func TestActivityShowsTheWordingThatWasTold(t *testing.T) {
	m := parallelMachine(t)
	id := m.remember("Prices are kept in cents")
	wantEach(t, "the briefing", m.pack("earlier"), "in cents")
	m.run("edit", id, "Prices are kept in euros")
	activity := m.run("activity", "--session", "earlier")
	wantEach(t, "the activity", activity, "in cents")
	wantNone(t, "the activity", activity, "in euros")
}

func TestAFolderOutsideGitIsSyncedByItsPathOrItsName(t *testing.T) {
	laptop, desktop, _ := twoMachines(t)
	laptop.in(filepath.Join(laptop.home, "notes")).remember("Notes are dated")
	thesis, moved := laptop.in(filepath.Join(laptop.home, "thesis")), desktop.in(filepath.Join(desktop.home, "uni", "thesis"))
	thesis.remember("Citations are in APA style")
	moved.remember("Figures are vector graphics")
	syncAll(laptop)
	notes := desktop.in(filepath.Join(desktop.home, "notes"))
	report := notes.run("sync")
	notes.wantToKnow("Notes are dated")
	wantEach(t, "the report", report, "thesis is not a git repository", "projects rename")
	wantNone(t, "the report", report, "In sync", "notes is not")

	for _, m := range []*machine{thesis, moved} {
		m.run("projects", "rename", ".", "thesis", "--yes")
	}
	syncAll(laptop, desktop, laptop)
	for _, m := range []*machine{thesis, moved} {
		m.wantToKnow("Citations are in APA style", "Figures are vector graphics")
	}
	wantEach(t, "the report", desktop.run("sync"), "In sync")
}

func TestWhatCannotBeSyncedIsNamed(t *testing.T) {
	laptop, _, folder := twoMachines(t)
	laptop.remember("Deploys go out on Tuesdays.")
	wantEach(t, "the report", laptop.run("sync"), "In sync")

	laptop.settings("projects:\n  shop:\n    sync: false")
	report := laptop.run("sync")
	wantEach(t, "the report", report, "shop stays on this machine")
	wantNone(t, "the report", report, "In sync")
	laptop.settings("")

	// A volume that is not mounted leaves an empty folder.
	batches := filepath.Join(folder, "carryover-sync")
	must(t, os.RemoveAll(batches))
	laptop.wantSyncFails(batches, "mount it")
	if len(synctest.Files(folder)) > 0 {
		t.Error("the mount point was written to")
	}
	must(t, os.Mkdir(batches, 0o700))
	syncAll(laptop)
	wantEach(t, "the folder that was made anew", synctest.Text(folder), "Tuesdays")
}
