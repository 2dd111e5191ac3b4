package model

import (
	"net"
	"net/url"
	"slices"
	"strings"

	"carryover/src/internal/config"
)

// keyVariables hold a key that the client would spend in place of the login.
var keyVariables = []string{"ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN"}

// cloudSwitches make the client bill a cloud account.
var cloudSwitches = []string{"CLAUDE_CODE_USE_BEDROCK", "CLAUDE_CODE_USE_VERTEX", "CLAUDE_CODE_USE_FOUNDRY"}

// inherited are the prefixes of the client's own variables that the child
// keeps. The rest describe the parent session or could spend money, and new
// ones keep coming, so this lists what stays.
var inherited = []string{
	"CLAUDE_CONFIG_DIR", "CLAUDE_CODE_OAUTH_TOKEN=", "CLAUDE_CODE_DISABLE_", "CLAUDE_CODE_CLIENT_", "CLAUDE_CODE_CERT_",
	"CLAUDE_CODE_GIT_BASH_PATH", "CLAUDE_CODE_PROXY_", "ANTHROPIC_BASE_URL", "ANTHROPIC_DEFAULT_",
}

var imposed = []string{
	config.InsideVariable + "=1",
	"CLAUDE_CODE_SAFE_MODE=1", // as a variable, since an older client would reject the flag
	"CLAUDE_CODE_DISABLE_CLAUDE_MDS=1",
	"CLAUDE_CODE_DISABLE_AUTO_MEMORY=1",
	// Otherwise an @path in the prompt makes the client send that file, unredacted.
	"CLAUDE_CODE_DISABLE_ATTACHMENTS=1",
	"CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1",
	"CLAUDE_CODE_MAX_RETRIES=0", // the caller retries, and counts each call
	"MAX_THINKING_TOKENS=0",
	"DISABLE_PROMPT_CACHING=1", // no prompt is sent twice, and writing the cache costs extra
}

// clientEnviron is the child's environment, holding no way to pay except the
// login and what the settings name.
func clientEnviron(env config.Env, s service, auto bool) ([]string, error) {
	key, err := s.key(env)
	if err != nil {
		return nil, err
	}
	if name := otherRoute(env, auto); name != "" && key == "" {
		return nil, &Error{
			Cause: "Claude Code is set to reach its model through " + name,
			Next:  "to let summaries go that way too, set summarizer.api_key_env to " + name,
		}
	}
	environ := slices.DeleteFunc(slices.Clone(env.Environ()), func(pair string) bool {
		has := func(prefix string) bool { return strings.HasPrefix(strings.ToUpper(pair), prefix) }
		if key != "" && (has("ANTHROPIC_") && !slices.ContainsFunc(keyVariables, has) || has("CLAUDE_CODE_SKIP_")) {
			return false // the region, project and headers that go with the key
		}
		return (has("CLAUDE") || has("ANTHROPIC_")) && !slices.ContainsFunc(inherited, has)
	})
	switch {
	case slices.Contains(keyVariables, s.keyVariable), slices.Contains(cloudSwitches, s.keyVariable):
		environ = append(environ, s.keyVariable+"="+key)
	case key != "":
		environ = append(environ, "ANTHROPIC_API_KEY="+key)
	}
	return append(environ, imposed...), nil
}

// otherRoute names a variable that cannot just be dropped. Without a gateway's
// key the client would show that gateway the user's login, and without a cloud
// switch it would send work to a company that the user has not chosen for it.
func otherRoute(env config.Env, auto bool) string {
	var names []string
	if auto {
		names = cloudSwitches
	}
	if base, err := url.Parse(env.Getenv("ANTHROPIC_BASE_URL")); err == nil {
		host := base.Hostname()
		if host != "" && host != "api.anthropic.com" && host != "localhost" && !net.ParseIP(host).IsLoopback() {
			names = slices.Concat(names, keyVariables)
		}
	}
	for _, name := range names {
		if value := strings.ToLower(env.Getenv(name)); value != "" && value != "0" && value != "false" {
			return name
		}
	}
	return ""
}
