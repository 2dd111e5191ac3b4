package web

import (
	"cmp"
	"slices"
	"strings"

	"carryover/src/internal/brief"
	"carryover/src/internal/memory"
	"carryover/src/internal/project/config"
	"carryover/src/internal/project/workspace"
	"carryover/src/internal/search"
	"carryover/src/internal/search/embed"
	"carryover/src/internal/search/rank"
	"carryover/src/internal/search/words"
	"carryover/src/internal/store"
)

// snippetChars is as much of a passage as a row of the list shows.
const snippetChars = 260

type memoryPage struct {
	Memories []result `json:"memories"`
	Total    int      `json:"total"`
	// Dismissed counts the matches that a search left out, since it asked for no status.
	Dismissed int `json:"dismissed,omitempty"`
	// Meaning is "used" if a search went by meaning too, and "offered" if it would with the parameter meaning.
	Meaning  string   `json:"meaning,omitempty"`
	Warnings []string `json:"warnings"`
}

type result struct {
	search.Hit
	// Snippet is the stretch of the passage that has the search's words.
	Snippet string `json:"snippet,omitempty"`
}

func listMemories(c *call) (memoryPage, error) {
	page := memoryPage{Memories: []result{}, Warnings: []string{}}
	limit, offset := c.page(50)
	filter, scope, err := c.filter()
	if err != nil {
		return page, err
	}
	if strings.TrimSpace(c.param("q")) != "" {
		return c.search(filter, scope, limit, offset)
	}
	memories, err := search.List(c.Workspace, scope, filter, limit, offset)
	if err != nil {
		return page, err
	}
	for _, m := range memories {
		page.Memories = append(page.Memories, result{Hit: search.Hit{Memory: m}})
	}
	page.Total, err = search.Total(c.Workspace, scope, filter)
	return page, err
}

func (c *call) search(filter store.Filter, scope workspace.Scope, limit, offset int) (memoryPage, error) {
	text := c.param("q")
	c.queueNothing()
	page := memoryPage{Memories: []result{}, Meaning: c.settleMeaning(text)}
	hits, err := search.Search(c.Workspace, search.Query{Text: text, Filter: filter})
	hits = slices.DeleteFunc(hits, func(h search.Hit) bool {
		surrounding := h.Project != "" // it is seen and corrected in its own project
		outOfScope := scope != workspace.Both && (h.Kind == memory.Note || h.Global != (scope == workspace.PersonalOnly))
		return surrounding || outOfScope
	})
	if c.param("status") == "" {
		found := len(hits)
		hits = slices.DeleteFunc(hits, func(h search.Hit) bool { return h.Status == memory.Dismissed })
		page.Dismissed = found - len(hits)
	}
	for _, h := range pageOf(hits, limit, offset) {
		page.Memories = append(page.Memories, result{Hit: h, Snippet: search.Snippet(h.Passage, text, snippetChars)})
	}
	page.Total = len(hits)
	page.Warnings = c.warnings
	return page, err
}

// queueNothing keeps a GET from queuing jobs, by making the project read-only for this request.
func (c *call) queueNothing() { c.Settings.Mode = config.ReadOnly }

// settleMeaning uses a model on another machine only if the request asks for it.
// Otherwise each keystroke would be sent there, and paid for.
func (c *call) settleMeaning(text string) string {
	if !c.Settings.Embeddings.On() || c.OffTheRecord() || len(rank.Quoted(text)) > 0 {
		return ""
	}
	if embed.IsLocal(c.Workspace) || c.param("meaning") != "" {
		return "used"
	}
	c.Settings.Embeddings.Provider = "none"
	return "offered"
}

func (c *call) filter() (store.Filter, workspace.Scope, error) {
	c.useReadersDays()
	f, err := search.ReadFilter(c.Workspace, search.FilterWords{
		Kinds: c.param("kind"), Status: c.param("status"), Since: c.param("since"), Until: c.param("until"),
		Branch: c.param("branch"), Session: c.param("session"), File: strings.TrimSpace(c.param("file")), FileMatch: search.AnyPart,
	})
	if err != nil {
		return f, 0, badRequest("%v", err)
	}
	switch c.param("scope") {
	case "":
		return f, workspace.Both, nil
	case "project":
		return f, workspace.ProjectOnly, nil
	case "personal":
		return f, workspace.PersonalOnly, nil
	}
	return f, 0, badRequest("scope must be project or personal")
}

type memoryDetail struct {
	search.Detail
	// Moments say when Claude is told of it.
	Moments []string `json:"moments"`
	// Shortfall says why the next session will not get it whole, though it is pinned.
	Shortfall string `json:"shortfall,omitempty"`
	// Turn is the id of the episode whose turn has its evidence.
	Turn string `json:"turn,omitempty"`
	// Rendered has the Markdown of each message of an episode's own turn.
	Rendered [][]element `json:"rendered,omitempty"`
}

// addTurn renders an episode's turn, or finds the turn that another memory came from.
func (c *call) addTurn(d *memoryDetail) error {
	st, err := c.Store()
	if st == nil {
		return err
	}
	own := slices.IndexFunc(d.Turns, func(turn search.Turn) bool { return turn.ID == d.ID })
	if own >= 0 {
		terms := words.Query(c.sought())
		for _, message := range d.Turns[own].Messages {
			d.Rendered = append(d.Rendered, renderMarkdown(message.Text, terms))
		}
	}
	if !d.Kind.History() {
		d.Turn, err = st.TurnOfMessage(d.Evidence.MessageID)
	}
	return err
}

// sought is what to mark in a turn: the evidence of the memory that led to it, or else the search.
func (c *call) sought() string {
	row, _, err := c.Find(c.param("from"))
	if err != nil { // none led to it, or it has been forgotten since
		return c.param("q")
	}
	return cmp.Or(row.Evidence.Quote, row.Text)
}

func showMemory(c *call) (memoryDetail, error) {
	shown, err := search.Show(c.Workspace, c.param("id"))
	d := memoryDetail{Detail: shown, Moments: shown.Moments()}
	if err == nil {
		err = c.addTurn(&d)
	}
	if err != nil || !d.Pinned {
		return d, err
	}
	shortfalls, err := brief.PinShortfalls(c.Workspace)
	for _, shortfall := range shortfalls {
		if shortfall.ID == d.ID {
			d.Shortfall = shortfall.Why
		}
	}
	return d, err
}
