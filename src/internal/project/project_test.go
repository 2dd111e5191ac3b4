package project

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"carryover/src/internal/project/config"
)

func newEnv(t *testing.T) config.Env {
	home := resolve(t.TempDir())
	return config.Env{Getenv: func(string) string { return "" }, Now: time.Now, Home: home, Dir: home}
}

func write(t *testing.T, path, content string) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
}

// repository writes as much of a repository as is read, and returns its folder.
func repository(t *testing.T, env config.Env, name string, urls ...string) string {
	dir := filepath.Join(env.Home, name)
	settings := "[remote \"origin\"]\n"
	for _, url := range urls {
		settings += "\turl = " + url + "\n"
	}
	write(t, filepath.Join(dir, ".git/config"), settings)
	write(t, filepath.Join(dir, ".git/description"), "")
	write(t, filepath.Join(dir, ".git/HEAD"), "ref: refs/heads/main\n")
	return dir
}

func TestAFolderLeadsToItsProject(t *testing.T) {
	env := newEnv(t)
	dir := repository(t, env, "shop", "git@git.example.com:acme/shop.git")
	registry := Load(env)
	p, err := registry.Register(registry.At(Locate(filepath.Join(dir, "apps", "web"))))
	if err != nil || p.Name != "shop" || p.Root != dir || p.Subfolder != "apps/web" || p.Branch() != "main" {
		t.Fatalf("%+v, %v", p, err)
	}
	if file, inside := p.Rel(p.Folder(), "cart.go"); !inside || file != "apps/web/cart.go" {
		t.Errorf("cart.go is %q", file)
	}
	if found, err := Load(env).Find("SHOP"); err != nil || found.ID != p.ID {
		t.Errorf("by name: %+v, %v", found, err)
	}
	if again := Load(env).At(Locate(dir)); !again.listed {
		t.Error("a hook would read the remotes and write the registry again")
	}
}

func TestAddressesOfOneRepositoryGiveOneRemote(t *testing.T) {
	env := newEnv(t)
	write(t, filepath.Join(env.Home, ".config/git/config"), "[includeIf \"gitdir:~/work/\"]\r\n\tpath = work\r\n")
	write(t, filepath.Join(env.Home, ".config/git/work"), `
		[url "https://github.com/"]
			insteadOf = gh:
		[URL "git@github.com:acme/"] # the longer one wins
			InsteadOf = "gh:ours/"`)
	write(t, filepath.Join(env.Home, ".ssh/config"), "\uFEFFInclude conf.d/*\r\nHost * !*.*\r\n  HostName %h.example.com\r\n")
	write(t, filepath.Join(env.Home, ".ssh/conf.d/github"), "Host github.com-work gh-*\n\tUser git\n\thostname=ssh.github.com\n")
	for want, addresses := range map[string][]string{
		"github.com/acme/shop": {
			"https://ana:token@github.com/Acme/Shop.git/", "git@github.com:acme/shop", "ssh://git@ssh.github.com:443/acme/shop.git",
			"gh:acme/shop", "gh:ours/shop", "git@github.com-work:acme/shop.git", "ssh://gh-home/acme/shop",
		},
		"dev.azure.com/acme/web site/shop": {
			"https://acme@dev.azure.com/acme/Web%20Site/_git/shop", "git@ssh.dev.azure.com:v3/acme/Web%20Site/shop",
			"https://acme.visualstudio.com/DefaultCollection/Web%20Site/_git/shop", "acme@vs-ssh.visualstudio.com:v3/acme/Web%20Site/shop",
		},
		"dev.azure.com/acme/shop/shop": {"https://dev.azure.com/acme/_git/shop", "git@ssh.dev.azure.com:v3/acme/shop/shop"},
		"gitlab.com/acme/web/shop":     {"https://gitlab.com/acme/web/shop.git", "ssh://git@altssh.gitlab.com:443/acme/web/shop.git"},
		"git.example.com/web/shop":     {"https://git.example.com/scm/web/shop.git", "ssh://git@git.example.com:7999/web/shop.git", "git:web/shop"},
	} {
		for _, address := range addresses {
			if got := Locate(repository(t, env, "work/shop", address)).remotes(env); len(got) == 0 || got[0] != want {
				t.Errorf("%s gives %q; want %s", address, got, want)
			}
		}
	}
}

func TestAnEarlierReleasesEntriesKeepTheirIds(t *testing.T) {
	env := newEnv(t)
	azure := repository(t, env, "azure", "git@ssh.dev.azure.com:v3/acme/web/shop")
	mirrored := repository(t, env, "mirrored", "git@git.example.com:acme/api", "git@backup.example.com:api-mirror")
	fresh := repository(t, env, "fresh")
	born := Locate(fresh).birth()
	write(t, filepath.Join(env.DataDir(), registryFile), fmt.Sprintf(`[
		{"id": "azure-0000000001", "name": "azure", "clones": [{"dir": %q, "remote": "ssh.dev.azure.com/v3/acme/web/shop"}]},
		{"id": "mirrored-0000000002", "name": "mirrored", "clones": [{"dir": %q, "remote": "backup.example.com/api-mirror"}]},
		{"id": "fresh-0000000003", "name": "fresh", "clones": [{"dir": %q, "birth": %q}]}]`, azure, mirrored, fresh, born))
	if err := os.Chtimes(filepath.Join(fresh, ".git/description"), time.Time{}, time.Now().Add(time.Minute)); err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, dir := range []string{azure, repository(t, env, "over-https", "https://dev.azure.com/acme/web/_git/shop"), mirrored, fresh} {
		got = append(got, Load(env).At(Locate(dir)).ID)
	}
	if !slices.Equal(got, []string{"azure-0000000001", "azure-0000000001", "mirrored-0000000002", "fresh-0000000003"}) {
		t.Errorf("the ids are %q", got)
	}
}
