package model

import (
	"context"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/goccy/go-json"

	"carryover/src/internal/project/config"
	"carryover/src/internal/project/textfile"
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

// nearlyFull is the share of an allowance from which one more call might not fit.
const nearlyFull = 0.9

// planUsage is what the client's /usage shows.
type planUsage struct {
	FiveHour *allowance  `json:"five_hour"`
	Week     *allowance  `json:"seven_day"`
	Sonnet   *allowance  `json:"seven_day_sonnet"`
	Opus     *allowance  `json:"seven_day_opus"`
	ByModel  []allowance `json:"model_scoped"`
	Credits  *struct {
		Enabled bool `json:"is_enabled"`
	} `json:"extra_usage"`
}

type allowance struct {
	// Model is only in those of ByModel, as "Sonnet" or "Sonnet 5".
	Model    string    `json:"display_name"`
	Percent  *float64  `json:"utilization"`
	ResetsAt time.Time `json:"resets_at"`
}

func (a *allowance) known() bool { return a != nil && a.Percent != nil }

// checkPlan refuses a call that usage credits might pay for. Nothing makes the
// client forbid that, and it reports it only once the request is billed.
func (c *claude) checkPlan(ctx context.Context) error {
	usage := c.askUsage(ctx)
	if usage.Credits != nil && !usage.Credits.Enabled {
		return nil // past the limit a request is refused, at no cost
	}
	if !usage.FiveHour.known() && !usage.Week.known() {
		if usage.Credits == nil && !creditsWereOn(c.stateFile) {
			return nil
		}
		failure := limited("usage credits are on, and the Claude Code client cannot say how much of the plan is left", usualRest)
		failure.Next = allowLogin
		return failure
	}
	rest := usage.rest(c.model, c.now())
	if rest > 0 {
		return limited("the Claude plan is at or near its limit, past which usage credits would pay", rest)
	}
	return nil
}

// rest is how long it is until every allowance that the model draws on has room.
func (u planUsage) rest(model string, now time.Time) (rest time.Duration) {
	allowances := []*allowance{u.FiveHour, u.Week}
	switch name := strings.ToLower(model); {
	case strings.Contains(name, "sonnet"):
		allowances = append(allowances, u.Sonnet)
	case strings.Contains(name, "opus"):
		allowances = append(allowances, u.Opus)
	}
	for i, a := range u.ByModel {
		family, _, _ := strings.Cut(strings.ToLower(a.Model), " ")
		if strings.Contains(strings.ToLower(model), family) {
			allowances = append(allowances, &u.ByModel[i])
		}
	}
	for _, a := range allowances {
		if !a.known() || *a.Percent < nearlyFull*100 {
			continue
		}
		// The client may answer from its cache, with a window that has ended since.
		if a.ResetsAt.IsZero() || a.ResetsAt.After(now) {
			rest = max(rest, restUntil(a.ResetsAt, now))
		}
	}
	return rest
}

// askUsage sends the client a control request, which reaches no model. The
// usage is empty if the client is too old for it, or cannot fetch the figures.
func (c *claude) askUsage(ctx context.Context) (usage planUsage) {
	const request = `{"type":"control_request","request_id":"usage","request":{"subtype":"get_usage","skip_behaviors":true}}`
	read := func(line []byte) bool {
		var event struct {
			Type     string `json:"type"`
			Response struct {
				Response struct {
					Usage planUsage `json:"rate_limits"`
				} `json:"response"`
			} `json:"response"`
		}
		if json.Unmarshal(line, &event) == nil && event.Type == "control_response" {
			usage = event.Response.Response.Usage
		}
		return true
	}
	c.run(ctx, invocation{
		args:    slices.Concat(c.printArgs(), []string{"--input-format=stream-json"}),
		environ: c.usageEnviron,
		input:   request + "\n",
		watch:   read,
	})
	return usage
}

// stateFile is where the client keeps what it last heard about the account.
func stateFile(env config.Env) string {
	return filepath.Join(env.Folder("CLAUDE_CONFIG_DIR", ""), ".claude.json")
}

// creditsWereOn reports whether the account had usage credits when the client last fetched its profile.
func creditsWereOn(stateFile string) bool {
	var state struct {
		Account struct {
			Credits bool `json:"hasExtraUsageEnabled"`
		} `json:"oauthAccount"`
	}
	return textfile.ReadJSON(stateFile, &state) && state.Account.Credits
}
