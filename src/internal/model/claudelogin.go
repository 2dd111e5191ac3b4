package model

import (
	"context"
	"slices"
)

// billedLogin, as summarizer.api_key_env, allows whatever the client's own login is billed. No variable has such a name.
const billedLogin = "claude-login"

// tokenVariable holds a login and not a key. Naming it in summarizer.api_key_env allows that login to be billed.
const tokenVariable = "CLAUDE_CODE_OAUTH_TOKEN"

const allowLogin = "to allow calls that may be billed, set summarizer.api_key_env to " + billedLogin

// flatRatePlans cost the same however much they are used, up to their limits.
var flatRatePlans = []string{"pro", "max", "team"}

// login is what `claude auth status --json` prints.
type login struct {
	LoggedIn  *bool  `json:"loggedIn"`
	Method    string `json:"authMethod"`
	Provider  string `json:"apiProvider"`
	KeySource string `json:"apiKeySource"`
	Plan      string `json:"subscriptionType"`
}

// checkLogin asks the client who would pay. Clearing the environment is not
// enough, since a Console login and ~/.claude.json can hold a key too.
func (c *claude) checkLogin(ctx context.Context) error {
	var status login
	printed := c.run(ctx, invocation{args: []string{noSettings, "auth", "status", "--json"}})
	if err := printed.decode(&status); err != nil {
		return err
	}
	switch {
	case status.LoggedIn == nil:
		return &Error{Cause: "the Claude Code client did not say whether it is signed in", Next: "run `claude update`"}
	case !*status.LoggedIn:
		return &Error{
			Cause: "the Claude Code client is not signed in",
			Next:  "run `claude auth login`, or allow an API key with summarizer.api_key_env",
		}
	case c.mayBill() || status.flatRate():
		return nil
	}
	return &Error{Cause: "the Claude Code client " + status.risk(), Next: allowLogin}
}

// mayBill reports whether the settings name something that may be spent.
func (c *claude) mayBill() bool { return c.billLogin || c.keyVariable != "" }

func (l login) flatRate() bool {
	// The key that an earlier Console login left behind is not used beside a subscription.
	noKey := l.KeySource == "" || l.KeySource == "/login managed key"
	return l.Method == "claude.ai" && l.Provider == "firstParty" && noKey && slices.Contains(flatRatePlans, l.Plan)
}

// risk says why a login that is not a flat rate could cost money.
func (l login) risk() string {
	switch {
	case l.Plan == "enterprise":
		return "is signed in to an Enterprise plan, which may be billed by use"
	case l.KeySource != "":
		return "would bill an API key"
	case l.Method == "oauth_token":
		// The client describes both in the same words, and names no plan for either.
		return "is signed in with a Console profile or " + tokenVariable + ", which may be billed by use"
	}
	return "does not show a Pro, Max or Team subscription, so it may be billed by use"
}
