package hook

import (
	"slices"
	"strings"
	"unicode/utf8"

	"carryover/src/internal/agent"
	"carryover/src/internal/brief"
	"carryover/src/internal/curate"
	"carryover/src/internal/playbook"
)

func (c *call) context() brief.Context {
	return brief.Context{Session: c.Session, Agent: c.Subagent, Client: c.adapter, Told: utf8.RuneCountInString(c.told)}
}

// inject takes the result of a recall, hands its block to the agent and enters it in the ledger.
func (c *call) inject(block brief.Block, err error) error {
	if err != nil {
		return err
	}
	c.hand(block)
	return brief.Injected(c.w, c.context(), string(c.name), block, nil)
}

// hand adds a block to what the agent is given.
func (c *call) hand(block brief.Block) {
	if c.told != "" && block.Text != "" {
		c.told += "\n"
	}
	c.told += block.Text
}

// tell adds a message for the user, once.
func (c *call) tell(message string) {
	if !slices.Contains(c.messages, message) {
		c.messages = append(c.messages, message)
	}
}

// tellRoutine tells the user of routine work, unless they asked for silence.
func (c *call) tellRoutine(message string) {
	if !c.env.Silent() {
		c.tell(message)
	}
}

// tellReceipts says what has been learned since the user was last told. It leaves tool calls,
// which are many, and sessions that nobody watches, alone.
func (c *call) tellReceipts() {
	betweenTurns := c.name == agent.SessionStart || c.name == agent.PromptSubmit || c.name == agent.Stop
	if !betweenTurns || c.Headless || c.Session == "" {
		return
	}
	receipts, err := curate.Receipts(c.w, c.Session)
	if err != nil {
		c.log.Debug("the receipts wait for the next hook", "why", err)
	}
	for _, receipt := range receipts {
		if !receipt.Routine || !c.env.Silent() {
			c.tell(receipt.Text)
		}
	}
}

// tellOfBacklog says, once for a project, which sessions wait for the keeper and how to have them learned.
func (c *call) tellOfBacklog() {
	if c.Headless || c.env.Silent() {
		return
	}
	notice, err := playbook.Notice(c.w, c.adapter.LearnCommand())
	if err != nil {
		c.log.Debug("the backlog is told of later", "why", err)
	} else if notice != "" {
		c.tell(notice)
	}
}

// starting reports whether the user has just opened the session.
func (c *call) starting() bool { return c.name == agent.SessionStart && c.Start != agent.Compacted }

func (c *call) answer() agent.Response {
	if c.name != agent.SessionEnd { // nobody is left to read it
		c.tellTrouble()
	}
	c.tellReceipts()
	response := agent.Response{Context: c.told, Denial: c.denial}
	if len(c.messages) > 0 {
		response.Message = "carryover: " + strings.Join(c.messages, "\ncarryover: ")
	}
	return response
}
