package web

import (
	"carryover/src/internal/agent/claude"
	"carryover/src/internal/brief"
	"carryover/src/internal/project/config"
	"carryover/src/internal/search"
	"carryover/src/internal/search/words"
)

type sessionPage struct {
	Sessions []search.PastSession `json:"sessions"`
	Total    int                  `json:"total"`
}

func timeline(c *call) (page sessionPage, err error) {
	limit, offset := c.page(20)
	days, _, err := c.filter()
	if err != nil {
		return page, err
	}
	page.Sessions, page.Total, err = search.Timeline(c.Workspace, days.Since, days.Until, limit, offset)
	return page, err
}

// preview is a block as a hook would inject it now.
type preview struct {
	brief.Block
	Tokens int         `json:"tokens"`
	Mode   config.Mode `json:"mode"`
	// Trivial marks a prompt that the hook passes over, such as "yes".
	Trivial bool `json:"trivial,omitempty"`
	// Shortfalls are the pinned memories that a pack lacks or cuts short.
	Shortfalls []brief.Shortfall `json:"shortfalls,omitempty"`
}

func (c *call) preview(b brief.Block) preview {
	return preview{Block: b, Tokens: brief.Tokens(b.Chars), Mode: c.Settings.Mode}
}

func pack(c *call) (preview, error) {
	block, err := brief.Pack(c.Workspace, brief.Context{}, brief.PackOptions{})
	if err != nil {
		return preview{}, err
	}
	p := c.preview(block)
	p.Shortfalls, err = brief.PinShortfalls(c.Workspace)
	return p, err
}

// tryPrompt changes nothing. It is a POST to keep prompts out of addresses.
func tryPrompt(c *call) (preview, error) {
	var asked struct {
		Prompt string `json:"prompt"`
	}
	if err := c.body(&asked); err != nil {
		return preview{}, err
	}
	prompt, _ := claude.Typed(asked.Prompt)
	if words.Trivial(prompt) {
		p := c.preview(brief.Fit(brief.NoteFrame, nil, c.Settings.Context.PromptChars))
		p.Trivial = true
		return p, nil
	}
	block, err := brief.ForPrompt(c.Workspace, brief.Context{}, prompt)
	return c.preview(block), err
}
