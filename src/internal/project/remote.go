package project

import (
	"net/url"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"carryover/src/internal/project/config"
)

// A remote is a folder on this machine, or host/path in lower case. That is the
// same over ssh and https, and holds no credentials.

// remotes lists every address of origin, or else of the first remote. The one that git fetches from is first.
func (c Checkout) remotes(env config.Env) []string {
	if !c.InGit() {
		return nil
	}
	settings := c.gitSettings(env)
	var remotes []string
	for _, typed := range originURLs(settings) {
		rewritten := insteadOf(settings, typed)
		remote := c.remoteOf(rewritten)
		if overSSH(rewritten) {
			alias, repository, _ := strings.Cut(remote, "/")
			remote = sshHostName(env, alias) + "/" + repository
		}
		remotes = appendNew(remotes, canonical(remote))
		// A real host's name may have been turned into a mirror or a number, which another clone does not use.
		host, _, _ := strings.Cut(c.remoteOf(typed), "/")
		if strings.Contains(host, ".") {
			remotes = appendNew(remotes, canonical(c.remoteOf(typed)))
		}
	}
	return remotes
}

func appendNew(list []string, items ...string) []string {
	for _, item := range items {
		if !slices.Contains(list, item) {
			list = append(list, item)
		}
	}
	return list
}

func originURLs(settings []setting) []string {
	var name string
	var urls []string
	for _, s := range settings {
		if s.section != "remote" || s.key != "url" || s.value == "" {
			continue
		}
		if name == "" || name != "origin" && s.name == "origin" {
			name = s.name
			urls = nil
		}
		if s.name == name {
			urls = append(urls, s.value)
		}
	}
	return urls
}

// insteadOf rewrites an address as git does, by the longest url.BASE.insteadOf that begins it.
func insteadOf(settings []setting, address string) string {
	var longest setting
	for _, s := range settings {
		if s.section == "url" && s.key == "insteadof" && strings.HasPrefix(address, s.value) && len(s.value) > len(longest.value) {
			longest = s
		}
	}
	return longest.name + strings.TrimPrefix(address, longest.value)
}

func isFolder(address string) bool {
	return strings.HasPrefix(address, "file://") || filepath.IsAbs(address) || !strings.Contains(address, ":")
}

func overSSH(address string) bool {
	scheme, _, isURL := strings.Cut(address, "://")
	return !isFolder(address) && (!isURL || strings.Contains(scheme, "ssh"))
}

// remoteOf spells an address as a remote. Projects' ids are derived from this spelling, so it must not change.
func (c Checkout) remoteOf(address string) string {
	if isFolder(address) {
		return repositoryOf(follow(c.Main, strings.TrimPrefix(address, "file://")))
	}
	_, rest, isURL := strings.Cut(address, "://")
	if !isURL {
		rest = strings.Replace(address, ":", "/", 1)
	}
	withoutUser := rest[strings.LastIndexByte(rest, '@')+1:]
	withoutQuery, _, _ := strings.Cut(withoutUser, "?")
	hostAndPort, repository, _ := strings.Cut(withoutQuery, "/")
	host, _, _ := strings.Cut(hostAndPort, ":")
	return strings.ToLower(host + "/" + strings.TrimSuffix(strings.Trim(repository, "/"), ".git"))
}

// canonical gives one spelling to the remotes of hosts whose ssh and https addresses differ.
func canonical(remote string) string {
	if remote == "" || filepath.IsAbs(remote) {
		return remote
	}
	unescaped, err := url.PathUnescape(remote)
	if err == nil {
		remote = unescaped
	}
	host, repository, _ := strings.Cut(remote, "/")
	for _, service := range []string{"ssh.", "altssh.", "vs-ssh.", "www."} {
		host = strings.TrimPrefix(host, service)
	}
	switch {
	case host == "dev.azure.com" || host == "visualstudio.com":
		return azure(strings.TrimPrefix(repository, "v3/"))
	case strings.HasSuffix(host, ".visualstudio.com"):
		organisation := strings.TrimSuffix(host, ".visualstudio.com")
		return azure(organisation + "/" + strings.TrimPrefix(repository, "defaultcollection/"))
	case host == "hf.co":
		host = "huggingface.co"
	case strings.HasPrefix(repository, "scm/") && strings.Count(repository, "/") == 2: // Bitbucket Data Center over https
		repository = strings.TrimPrefix(repository, "scm/")
	}
	return host + "/" + repository
}

// azure spells ORGANISATION/PROJECT/REPOSITORY. Over https "_git" comes before
// the repository, and a project of the same name is left out.
func azure(address string) string {
	parts := slices.DeleteFunc(strings.Split(address, "/"), func(part string) bool { return part == "_git" || part == "_ssh" })
	if len(parts) == 2 {
		parts = append(parts, parts[1])
	}
	return "dev.azure.com/" + strings.Join(parts, "/")
}

// repositoryName is a remote's last part, which a fork or a move to another host keeps.
func repositoryName(remote string) string {
	return strings.ToLower(strings.TrimSuffix(path.Base(slashed(remote)), ".git"))
}
