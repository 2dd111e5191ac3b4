package web

import (
	"carryover/src/internal/agent/claude"
	"carryover/src/internal/project/config"
	"carryover/src/internal/recall"
	"carryover/src/internal/search/words"
)

type sessionPage struct {
	Sessions []recall.PastSession `json:"sessions"`
	Total    int                  `json:"total"`
}

func timeline(c *call) (page sessionPage, err error) {
	limit, offset, err := c.page(20)
	if err == nil {
		page.Sessions, page.Total, err = recall.Timeline(c.Workspace, limit, offset)
	}
	return page, err
}

// preview is a block as a hook would inject it now.
type preview struct {
	recall.Block
	Tokens int         `json:"tokens"`
	Mode   config.Mode `json:"mode"`
	// Trivial marks a prompt that the hook passes over, such as "yes".
	Trivial bool `json:"trivial,omitempty"`
	// Shortfalls are the pinned memories that a pack lacks or cuts short.
	Shortfalls []recall.Shortfall `json:"shortfalls,omitempty"`
}

func (c *call) preview(b recall.Block) preview {
	return preview{Block: b, Tokens: recall.Tokens(b.Chars), Mode: c.Settings.Mode}
}

func pack(c *call) (preview, error) {
	block, err := recall.Pack(c.Workspace, recall.Context{}, recall.PackOptions{})
	if err != nil {
		return preview{}, err
	}
	p := c.preview(block)
	p.Shortfalls, err = recall.PinShortfalls(c.Workspace)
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
		p := c.preview(recall.Fit(recall.NoteFrame, nil, c.Settings.Context.PromptChars))
		p.Trivial = true
		return p, nil
	}
	block, err := recall.ForPrompt(c.Workspace, recall.Context{}, prompt)
	return c.preview(block), err
}
