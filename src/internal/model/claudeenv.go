package model

import (
	"net/url"
	"slices"
	"strings"

	"carryover/src/internal/project/config"
)

// keyVariables hold a key that the client would spend in place of the login.
var keyVariables = []string{"ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN"}

// featureSwitches are the CLAUDE_CODE_USE_ variables that choose no provider.
var featureSwitches = []string{"POWERSHELL_TOOL", "NATIVE_FILE_SEARCH", "COWORK_PLUGINS", "CCR_V2"}

// isProviderSwitch reports whether a variable makes the client bill another account, as CLAUDE_CODE_USE_BEDROCK
// does. New providers keep coming, so a switch that is not known counts as one.
func isProviderSwitch(name string) bool {
	what, isSwitch := strings.CutPrefix(strings.ToUpper(name), "CLAUDE_CODE_USE_")
	return isSwitch && !slices.Contains(featureSwitches, what)
}

// inherited are the prefixes of the client's own variables that the child
// keeps. The rest describe the parent session or could spend money, and new
// ones keep coming, so this lists what stays.
var inherited = []string{
	"CLAUDE_CONFIG_DIR", "CLAUDE_CODE_OAUTH_TOKEN=", "CLAUDE_CODE_DISABLE_", "CLAUDE_CODE_CLIENT_", "CLAUDE_CODE_CERT_",
	"CLAUDE_CODE_GIT_BASH_PATH", "CLAUDE_CODE_PROXY_", "ANTHROPIC_BASE_URL", "ANTHROPIC_DEFAULT_",
}

// quietVariable stops every request but those to the model, and so also the one for the plan's usage.
const quietVariable = "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC"

// usageEnviron lets the client fetch the plan's usage, unless the user has forbidden such requests.
func usageEnviron(env config.Env) []string {
	return []string{
		quietVariable + "=" + env.Getenv(quietVariable), "DISABLE_TELEMETRY=1", "DISABLE_ERROR_REPORTING=1", "DISABLE_AUTOUPDATER=1",
	}
}

var imposed = []string{
	config.InsideVariable + "=1",
	"CLAUDE_CODE_SAFE_MODE=1", // as a variable, since an older client would reject the flag
	"CLAUDE_CODE_DISABLE_CLAUDE_MDS=1",
	"CLAUDE_CODE_DISABLE_AUTO_MEMORY=1",
	// Otherwise an @path in the prompt makes the client send that file, unredacted.
	"CLAUDE_CODE_DISABLE_ATTACHMENTS=1",
	quietVariable + "=1",
	"CLAUDE_CODE_MAX_RETRIES=0",       // the caller retries, and counts each call
	"MAX_THINKING_TOKENS=0",           // only older models have such a budget; the effort steers the others
	"CLAUDE_CODE_EFFORT_LEVEL=medium", // Sonnet's own default, whatever the user chose for their sessions
	"DISABLE_PROMPT_CACHING=1",        // no prompt is sent twice, and writing the cache costs extra
}

// clientEnviron is the child's environment, holding no way to pay except the
// login and what the settings name.
func clientEnviron(env config.Env, s service, auto bool) ([]string, error) {
	key, err := s.key(env)
	if err != nil {
		return nil, err
	}
	name := otherRoute(env, auto)
	if name != "" && key == "" {
		return nil, &Error{
			Cause: "Claude Code is set to reach its model through " + name,
			Next:  "to let summaries go that way too, set summarizer.api_key_env to " + name,
		}
	}
	var environ []string
	for _, pair := range env.Environ() {
		if passesOn(strings.ToUpper(pair), s.keyVariable) {
			environ = append(environ, pair)
		}
	}
	switch {
	case key == "" || isProviderSwitch(s.keyVariable):
	case slices.Contains(keyVariables, s.keyVariable):
		environ = append(environ, s.keyVariable+"="+key)
	default:
		environ = append(environ, "ANTHROPIC_API_KEY="+key)
	}
	return append(environ, imposed...), nil
}

// passesOn reports whether the child inherits NAME=value, given the variable that the settings allow to pay.
func passesOn(pair, allowed string) bool {
	has := func(prefix string) bool { return strings.HasPrefix(pair, prefix) }
	name, _, _ := strings.Cut(pair, "=")
	switch {
	case !has("CLAUDE") && !has("ANTHROPIC_"), slices.ContainsFunc(inherited, has):
		return true
	case allowed == "", slices.Contains(keyVariables, name):
		return false
	case isProviderSwitch(name):
		return name == strings.ToUpper(allowed)
	}
	return has("ANTHROPIC_") || has("CLAUDE_CODE_SKIP_") // the region, project and headers that go with the key
}

// otherRoute names a variable that cannot just be dropped. Without a gateway's
// key the client would show that gateway the user's login, and without a cloud
// switch it would send work to a company that the user has not chosen for it.
func otherRoute(env config.Env, auto bool) string {
	gateway := usesGateway(env)
	for _, pair := range env.Environ() {
		name, value, _ := strings.Cut(pair, "=")
		if slices.Contains([]string{"", "0", "false", "no", "off"}, strings.ToLower(strings.TrimSpace(value))) {
			continue
		}
		if auto && isProviderSwitch(name) || gateway && slices.Contains(keyVariables, name) {
			return name
		}
	}
	return ""
}

// usesGateway reports whether the client is pointed at a server that is neither Anthropic's nor on this machine.
func usesGateway(env config.Env) bool {
	base, err := url.Parse(env.Getenv("ANTHROPIC_BASE_URL"))
	if err != nil {
		return false
	}
	host := base.Hostname()
	return host != "" && host != "api.anthropic.com" && !isLoopback(host)
}
