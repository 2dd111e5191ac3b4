//go:build e2e && unix

package tests

import (
	"errors"
	"io"
	"net"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"carryover/src/internal/sync/synctest"
)

// startPostgres starts a server whose owner has made the schema, with the roles ann and bob.
func startPostgres(t *testing.T) *synctest.Postgres {
	t.Helper()
	t.Parallel()
	program := os.Getenv(synctest.PostgresVariable)
	if program == "" {
		t.Fatal("it needs PostgreSQL; first: . .ci/tools")
	}
	server, err := synctest.StartPostgres(program)
	must(t, err)
	t.Cleanup(func() { must(t, server.Stop()) })
	must(t, errors.Join(server.AddRole("ann"), server.AddRole("bob")))
	syncing(t, server.URL("admin"), "shop", withPassword).run("sync")
	return server
}

const withPassword = "PGPASSWORD=" + synctest.Password

func TestPostgresCarriesEachRolesOwnMemory(t *testing.T) {
	server := startPostgres(t)
	laptop := syncing(t, server.URL("ann")+"?password="+synctest.Password, "shop")
	desktop := syncing(t, server.URL("ann"), "checkout")
	colleague := syncing(t, server.URL("bob"), "shop", withPassword)
	id := laptop.remember("The staging host is called zanzibar.")
	laptop.remember("Deploys go out on Tuesdays.")
	colleague.remember("Tax is rounded up.")

	desktop.wantSyncFails("password", ".pgpass")
	putFile(t, filepath.Join(desktop.home, ".pgpass"), "*:*:*:ann:"+synctest.Password+"\n")
	syncAll(laptop, colleague, desktop)
	wantSameMemory(t, laptop, desktop)
	wantTexts(t, colleague.list(), "Tax is rounded up.")

	desktop.run("forget", id)
	syncAll(desktop, laptop)
	wantTexts(t, laptop.list(), "Deploys go out on Tuesdays.")
	var batches int
	const count = "SELECT count(*) FROM carryover.batches WHERE owner = 'ann' AND name LIKE 'v%-memories-%'"
	must(t, server.Admin.QueryRow(count).Scan(&batches))
	newcomer := syncing(t, server.URL("ann"), "shop", withPassword)
	wantEach(t, "a first sync", newcomer.run("sync"), "received 1,")
	if batches != 1 {
		t.Errorf("the one memory that is left is in %d batches", batches)
	}

	shown := laptop.run("status") + laptop.run("status", "--json") + laptop.run("config") + laptop.run("sync", "--json")
	wantNone(t, "the output", shown, synctest.Password)
	if len(laptop.onDisk(synctest.Password)) > 0 {
		t.Errorf("the password is in %q", laptop.onDisk(synctest.Password))
	}
}

// cutLine passes connections on to a server, and drops each when the server has sent so many bytes.
func cutLine(t *testing.T, server string, bytes *atomic.Int64) (address string) {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	t.Cleanup(func() { _ = listener.Close() })
	pass := func(client net.Conn) {
		defer client.Close()
		upstream, err := net.Dial("tcp", server)
		if err != nil {
			return
		}
		defer upstream.Close()
		go func() { _, _ = io.Copy(upstream, client) }()
		_, _ = io.CopyN(client, upstream, bytes.Load())
	}
	go func() {
		for {
			client, err := listener.Accept()
			if err != nil {
				return
			}
			go pass(client)
		}
	}()
	return listener.Addr().String()
}

func TestALostConnectionLosesNothing(t *testing.T) {
	server := startPostgres(t)
	var bytes atomic.Int64
	url := strings.Replace(server.URL("ann"), server.Address, cutLine(t, server.Address, &bytes), 1)
	laptop, desktop := syncing(t, url, "shop", withPassword), syncing(t, url, "shop", withPassword)
	laptop.remember("Deploys go out on Tuesdays.")
	desktop.remember("Tax is rounded up.")
	desktop.remember("--global", "Answer in British English.")

	failures := 0
	for _, m := range []*machine{laptop, desktop, laptop} {
		for bytes.Store(0); m.try("", "sync").code != 0 && failures < 500; bytes.Add(61) {
			failures++
		}
	}
	if failures < 30 || failures == 500 {
		t.Errorf("%d syncs failed", failures)
	}
	wantSameMemory(t, laptop, desktop)
	wantTexts(t, laptop.list(), "Answer in British English.", "Tax is rounded up.", "Deploys go out on Tuesdays.")
}
