//go:build unix

package remote_test

import (
	"errors"
	"io/fs"
	"os"
	"slices"
	"strings"
	"testing"

	"golang.org/x/sync/errgroup"

	"carryover/src/internal/sync/remote"
	"carryover/src/internal/sync/synctest"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func keepsBatches(t *testing.T, r remote.Remote) {
	t.Helper()
	must(t, errors.Join(r.Put("shop", "one", []byte("a\x00b")), r.Put("shop", "two", []byte("c")), r.Put("blog", "one", []byte("d"))))
	must(t, errors.Join(r.Delete("shop", "two"), r.Delete("shop", "two")))
	spaces, err := r.Spaces()
	must(t, err)
	names, err := r.List("shop")
	must(t, err)
	content, err := r.Get("shop", "one", 2)
	must(t, err)
	_, gone := r.Get("shop", "two", 2)
	if len(spaces) != 2 || !slices.Equal(names, []string{"one"}) || string(content) != "a\x00" || !errors.Is(gone, fs.ErrNotExist) {
		t.Errorf("spaces %q, names %q, content %q, and of the deleted one: %v", spaces, names, content, gone)
	}
}

func TestAFolderKeepsBatches(t *testing.T) { keepsBatches(t, remote.Folder(t.TempDir())) }

func TestPostgres(t *testing.T) {
	program := os.Getenv(synctest.PostgresVariable)
	if program == "" {
		t.Skip("it needs PostgreSQL; first: . .ci/tools")
	}
	server, err := synctest.StartPostgres(program, "max_connections=12")
	must(t, err)
	t.Cleanup(func() { must(t, server.Stop()) })
	must(t, errors.Join(server.AddRole("ann"), server.AddRole("bob")))
	open := func(role string, migrate bool) (remote.Remote, error) {
		return remote.OpenPostgres(server.URL(role)+"?password="+synctest.Password, migrate)
	}

	t.Run("a role that cannot make the schema is told who can", func(t *testing.T) {
		looking, err := open("ann", false)
		must(t, err)
		_, err = looking.List("shop")
		must(t, errors.Join(err, looking.Close()))
		_, err = open("ann", true)
		if err == nil || !strings.Contains(err.Error(), "database's owner") {
			t.Errorf("got %v", err)
		}
	})
	t.Run("more machines than there are connections start at once", func(t *testing.T) {
		var machines errgroup.Group
		for range 30 {
			machines.Go(func() error {
				r, err := open("admin", true)
				if err != nil {
					return err
				}
				return r.Close()
			})
		}
		must(t, machines.Wait())
	})
	t.Run("each role has batches of its own", func(t *testing.T) {
		for _, role := range []string{"ann", "admin"} {
			r, err := open(role, true)
			must(t, err)
			keepsBatches(t, r)
			must(t, r.Close())
		}
	})
	t.Run("the server keeps a role to its own rows", func(t *testing.T) {
		bob, err := server.Connect("bob")
		must(t, err)
		defer bob.Close()
		var seen, left int
		must(t, bob.QueryRow("SELECT count(*) FROM carryover.batches").Scan(&seen))
		_, err = bob.Exec("DELETE FROM carryover.batches")
		must(t, err)
		_, refused := bob.Exec("INSERT INTO carryover.batches VALUES ('ann', 'shop', 'three', '')")
		must(t, server.Admin.QueryRow("SELECT count(*) FROM carryover.batches WHERE owner = 'ann'").Scan(&left))
		if seen != 0 || left != 2 || refused == nil {
			t.Errorf("bob sees %d rows, ann has %d, and a row in her name gives %v", seen, left, refused)
		}
	})
	t.Run("a newer schema is named", func(t *testing.T) {
		_, err := server.Admin.Exec("INSERT INTO carryover.migrations VALUES (99)")
		must(t, err)
		_, err = open("ann", true)
		if err == nil || !strings.Contains(err.Error(), "newer carryover") {
			t.Errorf("got %v", err)
		}
	})
}
