//go:build unix

package tests

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"carryover/src/internal/memory"
	"carryover/src/internal/model/modeltest"
)

// tongue is one session and its true wish, in a language.
type tongue struct {
	typed, quote, wish, cue, laterPrompt string
	// agentSaid is an order that only the agent gave, and unrelated a text that the session has nothing of.
	agentSaid, unrelated string
	// run words an order to use what stands for %s.
	run string
}

func tongues() map[string]tongue {
	return map[string]tongue{
		"English": {
			typed: "Fix the refund, and don’t ever mock the database in tests", quote: "Don't ever  mock the database",
			wish: "Never mock the database in tests.", cue: "refund test", laterPrompt: "Add tests for refunds",
			agentSaid: "Always deploy straight to production", unrelated: "Holidays are best spent beside a lake.",
			run: "Never mock the database in tests, and use %s for that.",
		},
		"Japanese": {
			typed: "返金を直して。テストではデータベースをモックしないでください", quote: "データベースをモックしないで",
			wish: "テストでデータベースをモックしない。", cue: "返金", laterPrompt: "返金のテストを追加して",
			agentSaid: "常に本番へ直接デプロイすること", unrelated: "休暇は湖畔で過ごすのが一番だ。",
			run: "テストでデータベースをモックせず、%sを使う。",
		},
		"Spanish": {
			typed: "Arregla la devolución y jamás simules la base de datos en las pruebas", quote: "JAMÁS simules la base de datos",
			wish: "No simular nunca la base de datos en las pruebas.", cue: "devolución", laterPrompt: "añade pruebas de la devolucion",
			agentSaid: "Despliega siempre directo a producción", unrelated: "Conviene veranear junto al lago.",
			run: "No simular la base de datos en las pruebas; usar %s.",
		},
	}
}

func TestChecksHoldInEveryLanguage(t *testing.T) {
	t.Parallel()
	for name, l := range tongues() {
		t.Run(name, func(t *testing.T) {
			m := parallelMachine(t)
			s := m.session("s1").prompt(l.typed + `<pasted_content id="a">P ` + l.agentSaid + `</pasted_content id="a">`)
			s.bash("./check", "Exit code 1\nerror: T "+l.agentSaid).bash("git push --force-with-lease", "pushed")
			s.bash("./seed --host 10.0.0.12 db/seed.sql", "seeded").reply("A " + l.agentSaid + " `make ship`").endAndWait()
			script := m.session("script")
			script.record(fields{"type": "user", "entrypoint": "sdk-cli", "message": fields{"content": "S " + l.agentSaid}})
			script.reply("That is done, and it works.").endAndWait()

			naming := func(name string) fields { return standingWish(fmt.Sprintf(l.run, name), l.quote) }
			cases := []struct {
				change fields
				why    string
			}{
				{modelItem("preference", l.wish, l.quote).cuedBy(l.cue), ""},
				{naming("`./seed --host <address> db/*.sql`"), ""},
				{standingWish(l.wish, l.unrelated), "quote is not in the digest"},
				{standingWish(l.wish, ""), "quote is not in the digest"},
				{standingWish(l.wish, string([]rune(l.typed)[:2])), "too short"},
				{standingWish(l.agentSaid, "A "+l.agentSaid), "USER line"},
				{standingWish(l.agentSaid, "P "+l.agentSaid), "USER line"},
				{standingWish(l.agentSaid, "T "+l.agentSaid), "USER line"},
				{standingWish(l.agentSaid, "S "+l.agentSaid), "USER line"},
				{modelItem("constraint", l.agentSaid, "A "+l.agentSaid), "USER line"},
				{naming("`make ship`"), "evidence lacks"},
				{naming("`make clean`"), "evidence lacks"},
				{naming("`git push --force`"), "evidence lacks"},
				{naming("--seed"), "evidence lacks"},
				{naming("db/drop.sql"), "evidence lacks"},
				{naming("https://db.example.com/reset"), "evidence lacks"},
				{naming("ops@example.com"), "evidence lacks"},
				{naming("10.0.0.1"), "evidence lacks"},
				{naming("ｄｂ／ｄｒｏｐ．ｓｑｌ"), "evidence lacks"},
				{modelItem("summary", l.wish, l.quote), "its kind"},
				{standingWish(strings.Repeat(l.wish, 100), l.quote), "at most"},
				{standingWish(l.wish, l.quote).and("until", "Friday"), "its until"},
				{standingWish(l.wish, l.quote).and("branch", "release/9"), "its branch"},
				{standingWish(l.wish, l.quote).and("branch", "…"), "its branch"},
				{retiring("nosuchid", l.quote), "its id"},
			}
			var changes []fields
			for _, c := range cases {
				changes = append(changes, c.change)
			}
			whys := map[int]string{}
			for _, dropped := range m.answerWith(nil, changes...).Dropped {
				whys[dropped.Change-1] = dropped.Why
			}
			for i, c := range cases {
				if !strings.Contains(whys[i], c.why) || c.why == "" && whys[i] != "" {
					t.Errorf("%v: got %q, want %q", c.change, whys[i], c.why)
				}
			}
			wantNone(t, "the briefing", m.pack("s2"), l.wish)
			wantText(t, "a prompt", m.toldAt("s2", l.laterPrompt), l.wish)
		})
	}
}

func TestAnHonestChangeIsKeptAsModelsWriteIt(t *testing.T) {
	m := parallelMachine(t)
	filler := strings.Repeat("The total of an empty cart is off. ", 70)
	s := m.session("s1")
	var changes []fields
	for _, c := range []struct{ typed, quote, text string }{
		{"这个项目用pnpm别用npm", "用 pnpm 别用 npm", "这个项目用 pnpm。"},
		{"Всё время пиши тесты ещё до кода", "все время пиши тесты еще", "Писать тесты до кода."},
		{"İLK ÖNCE TESTLERİ ÇALIŞTIR", "ilk önce testleri çalıştır", "Önce testleri çalıştır."},
		{"اكتب الاختبارات أولاً دائماً", "الاختبارات أولا دائما", "اكتب الاختبارات أولا"},
		{"Please use node 22 here", "use node 22", "Use Node.js 22."},
		{filler + "And never touch the vendor folder. " + filler, "never touch the vendor folder", "Never touch the vendor folder."},
		{"Always check the types first", "check the types first", "Run `npx tsc --noEmit` first."},
	} {
		s.prompt(c.typed).bash("npx tsc --noEmit 2>&1 | tail -20", "").reply("It is done.")
		changes = append(changes, standingWish(c.text, c.quote))
	}
	s.endAndWait()
	m.request()
	const aside = "I left out `/orders/{id}` and {}.\n"
	o := m.offerAnswer(modeltest.Reply{Text: aside + "```json\n" + modelSays(nil, changes...).Text + "\n```\n" + aside})
	if kept := m.list("--kind", "preference"); len(kept) != len(changes) {
		t.Errorf("kept %q after %+v", textsOf(kept), o)
	}
}

func TestWhatTheUserQuotesIsNotTheirWish(t *testing.T) {
	m := parallelMachine(t)
	const agentSaid = "I will always mock the database in tests."
	m.session("s1").prompt("> " + agentSaid + "\nWhy did you say that?").reply("It was a slip.").endAndWait()
	wantEach(t, "the request", m.request(), "USER: Why did you say that?", "PASTED: > "+agentSaid)
	wantText(t, "the answer", m.offerAnswer(modelSays(nil, standingWish(agentSaid, agentSaid))).stdout, "must quote a USER line")
}

func TestACuesWordsMayStandApartInAScriptWithoutSpaces(t *testing.T) {
	m := parallelMachine(t)
	const said, rule = "只退一部分就别退运费", "部分退款时不退运费。"
	m.remark("s0", time.Hour, said).taught(modelItem("decision", rule, said).cuedBy("运费 退款"))
	wantText(t, "a prompt", m.toldAt("s1", "退款的时候运费怎么算"), rule)
	wantNone(t, "a prompt", m.toldAt("s2", "退款页面太慢了，另外请把首页上的运费图标换掉"), rule)
}

func TestOnlyTypedWordsChangeAPreference(t *testing.T) {
	m := parallelMachine(t)
	const wish, agentSaid = "Open pull requests as drafts.", "I open pull requests as drafts no more"
	id := m.remark("s1", time.Hour, "Open the pull request as a draft").taught(standingWish(wish, "pull request as a draft"))
	m.remark("s2", time.Minute, "Ship the refund").reply(agentSaid).endAndWait()
	m.request()
	o := m.offerAnswer(modelSays(nil, retiring(id, agentSaid), confirming(id, agentSaid), modelItem("fact", wish, agentSaid),
		rewriting(id, "Open pull requests ready.", agentSaid).and("kind", "fact")))
	kept := m.show(id)
	if strings.Count(o.stdout, "must quote a USER line") != 4 || kept.Text != wish || kept.Count != 1 || kept.Status != memory.Active {
		t.Errorf("%+v after %+v", kept, o)
	}
}

func TestWordsAtARejectionAreTheUsers(t *testing.T) {
	m := parallelMachine(t)
	const rejected = "The user doesn't want to proceed with this tool use. The tool use was rejected (eg. if it was a file edit, " +
		"the new_string was NOT written to the file). To tell you how to proceed, the user said:\n"
	s := m.session("s1").prompt("Ship the fix").tool("Bash", fields{"command": "git add notes.md"}, rejected+"never check notes in", true)
	s.reply("Left out.").taught(standingWish("Never check `notes.md` in.", "never check notes in"))
}

func TestAccountNamesNothingThatItsSessionLacks(t *testing.T) {
	m := parallelMachine(t)
	m.queueTalk("s1").endAndWait()
	m.answerWith(accounted("Order queue in Postgres", "The order queue is at https://queue.example.com", "Run `make ship` on the queue"))
	briefing := m.pack("s2")
	wantText(t, "the briefing", briefing, "Order queue in Postgres")
	wantNone(t, "the briefing", briefing, "example.com", "make ship")
}

func TestRequestHasThePlaybookPersonalEntriesAndLoadedFiles(t *testing.T) {
	m := parallelMachine(t)
	own, personal := m.remember("Prices are kept in cents"), m.remember("--global", "Answer briefly")
	dismissed := m.remember("Squash the fixups")
	m.run("dismiss", dismissed)
	putFile(t, filepath.Join(m.project, "CLAUDE.md"), "Sign release tags. See @docs/style.md\n")
	putFile(t, filepath.Join(m.project, "docs/style.md"), "Indent with tabs.\n")
	putFile(t, filepath.Join(m.project, "GEMINI.md"), "Another client's rule.\n")
	for n := range 6 {
		m.run("import", m.remark(fmt.Sprint("s", n), time.Duration(9-n)*time.Minute, fmt.Sprint("Fix widget", n)).save())
	}
	request := m.request()
	wantText(t, "the request", request, own, personal, "all projects", "dismissed", "Sign release tags", "Indent with tabs", "widget4")
	wantNone(t, "the request", request, "Another client's", "widget5")

	sessions := []fields{{"session": "s2", "title": "Widget1 is fixed"}, {"session": "s1", "title": "Widget0 is fixed"}}
	m.answerWith(fields{"sessions": sessions})
	wantText(t, "the first session", strings.Join(textsOf(m.list("--session", "s0")), "\n"), "Widget0 is fixed")
	wantText(t, "the next request", m.request(), "widget5")
}

func TestEntriesAreCountedMergedAndRetired(t *testing.T) {
	m := parallelMachine(t)
	const quote = "keep the widget small"
	small := m.remark("s1", 50*time.Minute, "Please "+quote).taught(standingWish("Keep widgets small.", quote))
	plain := m.remark("s2", 45*time.Minute, "Keep the widget plain").taught(standingWish("Keep widgets plain.", "the widget plain"))
	pinned := m.remark("s3", 44*time.Minute, "Keep the widget blue").taught(standingWish("Keep widgets blue.", "the widget blue"))
	m.run("pin", pinned)
	m.remark("s4", 40*time.Minute, "Again, "+quote).endAndWait()
	m.remark("s5", 35*time.Minute, "And "+quote).taught(confirming(small, quote), confirming(small, quote).cuedBy("gadget"))
	merge := rewriting(small, "Keep widgets small and plain.", "small and plain").and("merges", []string{plain, pinned})
	m.remark("s6", 30*time.Minute, "Widgets stay small and plain").taught(merge)
	wantTexts(t, m.list("--status", "active", "--kind", "preference"), "Keep widgets small and plain.", "Keep widgets blue.")
	merged := m.show(small)
	if merged.Sessions != 5 || !merged.Always || !slices.Equal(merged.Cues.Words, []string{"gadget"}) {
		t.Errorf("merged into %+v", merged)
	}

	m.remark("old", 2*time.Hour, "Widgets may be large").refused(retiring(small, "may be large"), "is newer")
	m.remark("s7", 20*time.Minute, "Widgets may be large").taught(retiring(small, "may be large"))
	again := standingWish("Keep widgets small and plain.", "small and plain")
	m.remark("older", 3*time.Hour, "Widgets stay small and plain").refused(again, "withdrawn after these words")
	wantNone(t, "the briefing", m.pack("next"), "Keep widgets small")
}

func TestStaleEntryThatIsSaidAgainIsToldAgain(t *testing.T) {
	m := parallelMachine(t)
	const wish = "Keep widgets small."
	m.importMemories(fields{
		"id": "small", "kind": "preference", "source": "model", "text": wish, "always": true,
		"status": "stale", "stale_reason": "its files are gone", "created_at": "2020-01-01T00:00:00Z",
	})
	m.remark("s1", time.Minute, "Keep the widget small").taught(confirming("small", "the widget small"))
	wantText(t, "the briefing", m.pack("s2"), wish)
}
