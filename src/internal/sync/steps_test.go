//go:build unix

package sync_test

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"carryover/src/internal/curate"
	"carryover/src/internal/curate/organize"
	"carryover/src/internal/evidence/learn"
	"carryover/src/internal/memory"
	"carryover/src/internal/project/workspace"
	"carryover/src/internal/store"
)

// step is something that happens on a machine, in a folder.
type step func(m *machine, folder string)

// chooseSteps leaves out about half of the kinds of step, so that the others meet more often. A step is listed once for each share.
func (h *history) chooseSteps() []step {
	steps := slices.Concat(slices.Repeat([]step{h.sync}, 7), []step{h.learn, h.learn, h.remember, h.remember})
	for _, kind := range [][]step{
		{h.change(h.edit), h.change(h.edit), h.change(h.edit)},
		{h.change(h.pin)}, {h.change(h.finish)}, {h.change(h.dismiss)}, {h.change(h.keep)}, {h.change(h.supersede)},
		{h.change(h.makePersonal)}, {h.change(h.forget), h.change(h.forget)}, {h.forgetSession}, {h.forgetAll}, {h.infer},
		{h.export, h.importExport}, {h.merge, h.detach}, {h.rename}, {h.remove}, {h.reinstall}, {h.putBackupAside, h.restoreOldBackup},
	} {
		if h.random.IntN(2) == 0 {
			steps = append(steps, kind...)
		}
	}
	return steps
}

func (h *history) tell(m *machine, folder, format string, args ...any) {
	h.story = append(h.story, m.name+" in "+folder+": "+fmt.Sprintf(format, args...))
}

// The openings of the words that texts are found by.
const saved, heard, turn = "saved", "heard", "turn"

var ownWord = regexp.MustCompile(`(saved|heard|turn|edited)\d+x`)

func turnWord(session, n int) string { return fmt.Sprint(turn, 10*session+n, "x") }

// newWord makes a word. With no topic it is a topic of its own.
func (h *history) newWord(opening, topic string) string {
	word := fmt.Sprint(opening, 100+len(h.story), "x")
	h.topics[word] = cmp.Or(topic, word)
	return word
}

func (h *history) topicOf(m memory.Memory) string { return h.topics[ownWord.FindString(m.Text)] }

// replace notes that the user has overwritten all the wordings of a topic that a machine knows.
func (h *history) replace(m *machine, folder, topic string) {
	for _, word := range ownWord.FindAllString(m.records(folder), -1) {
		if h.topics[word] == topic {
			delete(h.written, word)
		}
	}
}

func (h *history) sync(m *machine, folder string) {
	h.tell(m, folder, "sync")
	h.deliver(m.remote, true)
	m.sync(folder)
	h.collect(m.remote)
}

// statement is one of the few things that are said in sessions, so that machines often hear the same.
func (h *history) statement(n int) string {
	word := fmt.Sprint(heard, n, "x")
	h.topics[word] = word
	return "always run the " + word + " suite first"
}

func (h *history) chooseSession(folder string) (n int, id string) {
	n = h.random.IntN(3) + 3*slices.Index(folders, folder)
	return n, fmt.Sprint("session", n)
}

// learn reads a session as far as it has got: half a turn, one, or two.
func (h *history) learn(m *machine, folder string) {
	n, session := h.chooseSession(folder)
	var lines []string
	say := func(role, content string) {
		at := noon.Add(time.Duration(10*n+len(lines)) * time.Minute).Format(time.RFC3339)
		const format = `{"type":%q,"uuid":"%s-%d","sessionId":%[2]q,"timestamp":%[4]q,"message":{"content":[{"type":"text","text":%q}]}}` + "\n"
		lines = append(lines, fmt.Sprintf(format, role, session, len(lines), at, content))
	}
	for i, request := range []string{"Remember: " + h.statement(n%2), "Thank you."} {
		word := turnWord(n, i)
		h.topics[word] = word
		say("user", "Fix the "+word+" report. "+request)
		say("assistant", "The "+word+" report is fixed.")
	}
	length := pick(h, []int{1, 2, 4, 4})
	h.tell(m, folder, "learn %d lines of %s", length, session)
	path := filepath.Join(m.env.Home, "transcripts", session+".jsonl")
	content := strings.Join(lines[:length], "")
	if int64(len(content)) > workspace.FileSize(path) {
		putFile(h.t, path, []byte(content))
	}
	must(h.t, learn.FromTranscript(m.in(folder), path, filepath.Join(m.env.Home, folder), false))
}

// infer saves a statement as the keeper does.
func (h *history) infer(m *machine, folder string) {
	n, session := h.chooseSession(folder)
	text := h.statement(2 + n%2)
	h.tell(m, folder, "infer %q from %s", text, session)
	must(h.t, m.in(folder).Own.Store.Write(func(tx *store.Tx) error {
		_, _, err := tx.Save(memory.Memory{
			ID: memory.NewID(session, text), Kind: memory.Preference, Source: memory.ByModel, Text: text, CreatedAt: noon, SessionID: session,
		})
		return err
	}))
}

func (h *history) remember(m *machine, folder string) {
	h.save(m, folder, curate.Request{Kind: pick(h, []memory.Kind{memory.Fact, memory.Todo}), Global: h.random.IntN(6) == 0})
}

func (h *history) save(m *machine, folder string, r curate.Request) {
	word := h.newWord(saved, "")
	r.Text = "The " + word + " shelf is counted at night"
	r.Source = memory.ByUser
	stored, err := curate.Remember(m.in(folder), r)
	h.tell(m, folder, "remember %+v as %s", r, stored.ID)
	must(h.t, err)
	h.written[word] = folder
	if stored.Pinned {
		h.pins[word] = []bool{true}
	}
}

// change makes a step of something that is done to one memory.
func (h *history) change(do func(m *machine, folder string, chosen memory.Memory)) step {
	return func(m *machine, folder string) {
		all := slices.DeleteFunc(m.memories(folder), func(kept memory.Memory) bool { return kept.Kind == memory.Summary })
		if len(all) == 0 {
			h.remember(m, folder)
			return
		}
		do(m, folder, pick(h, all))
	}
}

func (h *history) correct(m *machine, folder, id string, e curate.Edit) {
	_, err := curate.Correct(m.in(folder), id, e)
	must(h.t, err)
}

func (h *history) edit(m *machine, folder string, chosen memory.Memory) {
	topic := h.topicOf(chosen)
	word := h.newWord("edited", topic)
	h.tell(m, folder, "edit %s from %q to %s", chosen.ID, chosen.Text, word)
	h.replace(m, folder, topic)
	h.written[word] = folder
	h.correct(m, folder, chosen.ID, curate.Edit{Text: new("It is about the " + word + " ledger now")})
}

func (h *history) pin(m *machine, folder string, chosen memory.Memory) {
	h.tell(m, folder, "pin %s: %v", chosen.ID, !chosen.Pinned)
	topic := h.topicOf(chosen)
	h.pins[topic] = append(h.pins[topic], !chosen.Pinned)
	_, err := curate.SetPinned(m.in(folder), []string{chosen.ID}, !chosen.Pinned)
	must(h.t, err)
}

func (h *history) finish(m *machine, folder string, chosen memory.Memory) {
	status := pick(h, []memory.Status{memory.Done, memory.Active, memory.Stale})
	h.tell(m, folder, "make %s %s", chosen.ID, status)
	h.noteUndismissed(chosen)
	h.correct(m, folder, chosen.ID, curate.Edit{Status: &status})
}

// noteUndismissed is for a step that gives a memory another status, which ends a dismissal that its machine knows of.
func (h *history) noteUndismissed(chosen memory.Memory) {
	if chosen.Status == memory.Dismissed {
		topic := h.topicOf(chosen)
		h.dismissals[topic] = append(h.dismissals[topic], false)
	}
}

func (h *history) dismiss(m *machine, folder string, chosen memory.Memory) {
	dismissing := chosen.Status != memory.Dismissed
	h.tell(m, folder, "dismiss %s: %v", chosen.ID, dismissing)
	topic := h.topicOf(chosen)
	h.dismissals[topic] = append(h.dismissals[topic], dismissing)
	change := curate.Restore
	if dismissing {
		change = curate.Dismiss
	}
	_, err := change(m.in(folder), []string{chosen.ID})
	must(h.t, err)
}

// keep answers a review. If two edits are in conflict, that chooses one.
func (h *history) keep(m *machine, folder string, chosen memory.Memory) {
	h.tell(m, folder, "keep %s", chosen.ID)
	h.replace(m, folder, h.topicOf(chosen))
	_, err := curate.Keep(m.in(folder), chosen.ID, "")
	must(h.t, err)
}

func (h *history) supersede(m *machine, folder string, chosen memory.Memory) {
	h.noteUndismissed(chosen)
	h.save(m, folder, curate.Request{Kind: memory.Fact, Supersedes: chosen.ID})
}

func (h *history) makePersonal(m *machine, folder string, chosen memory.Memory) {
	if chosen.Kind.History() {
		return
	}
	h.tell(m, folder, "make %s personal", chosen.ID)
	_, err := curate.MakePersonal(m.in(folder), chosen.ID)
	must(h.t, err)
}

func (h *history) forget(m *machine, folder string, chosen memory.Memory) {
	h.tell(m, folder, "forget %s, %q", chosen.ID, chosen.Text)
	h.noteForgotten(folder, chosen)
	_, err := curate.Forget(m.in(folder), []string{chosen.ID})
	must(h.t, err)
}

func (h *history) noteForgotten(folder string, gone memory.Memory) {
	h.forgets = append(h.forgets, forget{folder: folder, memory: gone})
	h.mayGo[h.topicOf(gone)] = true
	if gone.Kind.History() { // what was said in a turn goes with it
		h.mayLoseSession(gone.SessionID)
	}
}

func (h *history) mayLoseSession(session string) {
	n := int(session[len(session)-1] - '0')
	for _, topic := range []string{
		turnWord(n, 0), turnWord(n, 1), fmt.Sprint(heard, n%2, "x"), fmt.Sprint(heard, 2+n%2, "x"),
	} {
		h.mayGo[topic] = true
	}
}

func (h *history) forgetSession(m *machine, folder string) {
	_, session := h.chooseSession(folder)
	_, err := curate.ForgetSession(m.in(folder), session)
	if errors.Is(err, store.ErrNotFound) {
		return
	}
	h.tell(m, folder, "forget %s", session)
	must(h.t, err)
	h.forgets = append(h.forgets, forget{folder: folder, session: session})
	h.mayLoseSession(session)
}

func (h *history) forgetAll(m *machine, folder string) {
	if h.random.IntN(3) > 0 { // or little would be left to check
		return
	}
	global := h.random.IntN(3) == 0
	h.tell(m, folder, "forget all, personal: %v", global)
	for _, kept := range m.memories(folder) {
		if kept.Global == global {
			h.noteForgotten(folder, kept)
		}
	}
	_, err := curate.ForgetAll(m.in(folder), global)
	must(h.t, err)
}

// export is a file that any machine may import, at any later time.
type export struct{ folder, path string }

func (h *history) export(m *machine, folder string) {
	var content bytes.Buffer
	must(h.t, curate.Export(m.in(folder), &content, false))
	must(h.t, curate.Export(m.in(folder), &content, true))
	e := export{folder: folder, path: filepath.Join(m.env.Home, fmt.Sprint("export", len(h.exports)))}
	h.tell(m, folder, "write %s", filepath.Base(e.path))
	putFile(h.t, e.path, content.Bytes())
	h.exports = append(h.exports, e)
}

func (h *history) importExport(m *machine, _ string) {
	if len(h.exports) == 0 {
		return
	}
	e := pick(h, h.exports)
	force := h.random.IntN(4) == 0
	h.tell(m, e.folder, "import %s, by force: %v", filepath.Base(e.path), force)
	content, err := curate.ReadExport(m.in(e.folder), e.path)
	must(h.t, err)
	_, err = curate.Import(m.in(e.folder), content, curate.ImportOptions{Force: force})
	must(h.t, err)
	if !force {
		return
	}
	for _, forced := range content.Memories {
		h.replace(m, e.folder, h.topicOf(forced.Memory))
		h.mayReturn[h.topicOf(forced.Memory)] = true
		for _, s := range append(forced.Sightings, forced.OwnSighting()) {
			h.mayReturn[s.SessionID] = s.SessionID != ""
		}
	}
}

func (m *machine) isMerged() bool { return m.in("shop").Project.ID == m.in("blog").Project.ID }

func (h *history) apply(m *machine, plan organize.Plan, err error) {
	must(h.t, err)
	must(h.t, plan.Apply())
	m.close()
}

// alone is a folder's workspace, with no other open that a change of projects would leave behind.
func (m *machine) alone(folder string) *workspace.Workspace {
	for _, known := range folders {
		m.in(known)
	}
	m.close()
	return m.in(folder)
}

func (h *history) merge(m *machine, folder string) {
	if m.isMerged() {
		return
	}
	other := folders[1-slices.Index(folders, folder)]
	h.tell(m, folder, "merge %s into it", other)
	plan, err := organize.Merge(m.alone(other), m.in(folder))
	h.apply(m, plan, err)
}

func (h *history) detach(m *machine, folder string) {
	// The folder after which the project is keyed would get a key that no other machine has.
	if !m.isMerged() || strings.HasPrefix(m.in(folder).Project.ID, folder) {
		return
	}
	h.tell(m, folder, "detach")
	h.parted = true
	plan, err := organize.Detach(m.alone(folder), false)
	h.apply(m, plan, err)
}

func (h *history) rename(m *machine, folder string) {
	name := fmt.Sprint("name", len(h.story))
	h.tell(m, folder, "rename to %s", name)
	plan, err := organize.Rename(m.alone(folder), name)
	h.apply(m, plan, err)
}

// saveToRemote comes before a step by which the user gives up what a machine has not sent.
func (h *history) saveToRemote(m *machine) {
	for _, folder := range folders {
		h.sync(m, folder)
	}
}

func (h *history) remove(m *machine, folder string) {
	h.saveToRemote(m)
	h.tell(m, folder, "remove the project")
	h.parted = h.parted || m.isMerged()
	h.apply(m, organize.Remove(m.alone(folder)), nil)
}

// reinstall loses the data folder, and with it nothing that the user did.
func (h *history) reinstall(m *machine, folder string) {
	h.tell(m, folder, "reinstall")
	m.close()
	must(h.t, os.RemoveAll(m.env.DataDir()))
}

func (h *history) putBackupAside(m *machine, folder string) {
	files := m.in(folder).Database(h.random.IntN(4) == 0)
	content, err := os.ReadFile(files.Backup)
	if errors.Is(err, fs.ErrNotExist) {
		return
	}
	h.tell(m, folder, "copy %s", filepath.Base(files.Backup))
	must(h.t, err)
	m.oldBackups[files.Backup] = content
}

func (h *history) restoreOldBackup(m *machine, folder string) {
	for _, global := range []bool{false, true} {
		files := *m.in(folder).Database(global)
		content := m.oldBackups[files.Backup]
		if content == nil {
			continue
		}
		h.saveToRemote(m)
		h.tell(m, folder, "restore the copy of %s", filepath.Base(files.Backup))
		m.close()
		must(h.t, os.Remove(files.Path))
		putFile(h.t, files.Backup, content)
	}
}
