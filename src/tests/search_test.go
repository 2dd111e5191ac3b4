//go:build unix

package tests

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

// take imports lines of an export.
func (m *machine) take(lines ...string) {
	m.t.Helper()
	file := filepath.Join(m.root, "take.jsonl")
	putFile(m.t, file, strings.Join(lines, "\n"))
	m.run("import", file)
}

// Rows 12, 13 and 14.
func TestSearchFinds(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	m.take(
		`{"id":"hyphen","kind":"fact","text":"The foo-bar flag is read from a.b.c"}`,
		`{"id":"cpp","kind":"fact","text":"The engine is written in C++"}`,
		`{"id":"c","kind":"fact","text":"The driver is written in C"}`,
		`{"id":"path","kind":"fix","text":"Nil map at start","files":["src/x.go"]}`,
		`{"id":"camel","kind":"fact","text":"getUserId returns null for guests"}`,
		`{"id":"snake","kind":"fact","text":"tenant_key is indexed"}`,
		`{"id":"accent","kind":"fact","text":"The café menu is cached"}`,
		`{"id":"zh","kind":"fact","text":"我们决定使用数据库连接池"}`,
		`{"id":"ja","kind":"fact","text":"本番環境ではキャッシュを無効にする"}`,
		`{"id":"stem","kind":"decision","text":"We chose migrating authentication lazily"}`,
	)
	for query, want := range map[string]string{
		"foo-bar": "hyphen", "a.b.c": "hyphen", "C++": "cpp", "src/x.go:12": "path", "user id": "camel", "get_user_id": "camel", "userid": "camel", "tenantKey": "snake",
		"cafe": "accent", "CAFE\u0301": "accent", "连接": "zh", "池": "zh", "環境": "ja", "キャッシュ": "ja", "migrations": "stem", "auth": "stem", "authenticati": "stem", "choose": "stem",
		"could somebody explain why on earth anonymous guests would receive a null from that endpoint": "camel",
	} {
		if got := m.search(query); len(got) == 0 || got[0].ID != want {
			t.Errorf("%q finds %q, want %s first", query, textsOf(got), want)
		}
	}
	for _, query := range []string{`"open`, "NOT", "*", "a OR", "NEAR(x y)", "text:x", "'; DROP TABLE memories; --", "^", "%", "zebra"} {
		if got := m.search("--", query); query == "zebra" && len(got) > 0 {
			t.Errorf("%q finds %q", query, textsOf(got))
		}
	}
	wantTexts(t, m.search("written null", "--kind", "fact,fix", "--limit", "1"), "getUserId returns null for guests")
	wantTexts(t, m.search("map menu", "--file", "src"), "Nil map at start")
	wantTexts(t, m.search("lazily menu", "--kind", "decision"), "We chose migrating authentication lazily")
}

func TestSearchUsesNeighboursDatesAndNames(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	turn := func(id, session, day, text string) string {
		return fmt.Sprintf(`{"id":%q,"kind":"episode","session_id":%q,"created_at":"2025-%sT10:00:00Z","text":%q}`, id, session, day, text)
	}
	m.take(
		turn("asked", "a", "03-04", "Ana: Which broker did you pick?"), turn("answered", "a", "03-04", "Bo: Kafka, in the end."),
		turn("march", "b", "03-20", "Bo: The outage came from DNS."), turn("june", "c", "06-02", "Bo: The outage came from a disk."),
		turn("by-ana", "d", "01-01", "Ana: I prefer tabs, Bo."), turn("by-bo", "e", "01-02", "Bo: I prefer tabs, Ana."),
	)
	for query, want := range map[string]string{"outage on 20 March 2025": "march", "outage in March": "march", "outage 2025-06-02": "june", "what does Ana prefer": "by-ana", "what does Bo prefer": "by-bo"} {
		if got := m.search(query); got[0].ID != want {
			t.Errorf("%q finds %q, want %s first", query, textsOf(got), want)
		}
	}
	wantTexts(t, m.search("pick broker"), "Ana: Which broker did you pick?", "Bo: Kafka, in the end.")
}

// Row 16.
func TestYesterdayIsTheUsersOwn(t *testing.T) {
	t.Parallel()
	for _, name := range []string{"Etc/GMT-13", "Etc/GMT+8"} {
		zone, err := time.LoadLocation(name)
		must(t, err)
		m := newMachine(t, "TZ="+name)
		now := time.Now().In(zone)
		start := time.Date(now.Year(), now.Month(), now.Day()-1, 0, 0, 0, 0, zone).UTC()
		line := `{"kind":"fact","text":"deploy %s","created_at":%q}`
		m.take(fmt.Sprintf(line, "before", start.Add(-time.Minute).Format(time.RFC3339)), fmt.Sprintf(line, "after", start.Add(time.Minute).Format(time.RFC3339)))
		if got := m.search("deploy", "--since", "yesterday"); time.Now().In(zone).Day() == now.Day() {
			wantTexts(t, got, "deploy after")
		}
	}
}
