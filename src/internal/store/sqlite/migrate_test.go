package sqlite

import (
	"errors"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"testing/fstest"
	"time"
)

var (
	soakKills = flag.Int("soak.kills", 30, "the size of the soak; a fifth as many migrations are killed")
	soakSeed  = flag.Uint64("soak.seed", 1, "the seed of the moments")
)

// migrateVariable makes the test program migrate a database and exit.
const migrateVariable = "CARRYOVER_TEST_MIGRATE"

// schema is the first n of some migrations. The second rewrites every row, and
// would show if it ran twice or in part.
func schema(n int) Options {
	files := fstest.MapFS{}
	for i, script := range []string{
		`CREATE TABLE prices (n INTEGER PRIMARY KEY, amount INTEGER, label TEXT);
		WITH RECURSIVE each(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM each WHERE n < 20000) INSERT INTO prices SELECT n, 1, printf('%0100d', n) FROM each`,
		"UPDATE prices SET amount = amount * 100; CREATE INDEX prices_label ON prices (label)",
		"DELETE FROM prices WHERE n > 10000",
	}[:n] {
		files[fmt.Sprintf("%03d_step.sql", i+1)] = &fstest.MapFile{Data: []byte(script)}
	}
	return Options{Migrations: files, Create: true, Wait: time.Minute}
}

const first, second = "version 1, sum 20000", "version 2, sum 2000000"

func TestMain(m *testing.M) {
	if path := os.Getenv(migrateVariable); path == "" {
		os.Exit(m.Run())
	} else if err := openAndClose(path, schema(2)); err != nil {
		fmt.Println(err)
		os.Exit(1)
	}
}

func openAndClose(path string, opts Options) error {
	db, err := Open(path, opts)
	if err != nil {
		return err
	}
	return db.Close()
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func oldDatabase(t *testing.T) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "prices.db")
	must(t, openAndClose(path, schema(1)))
	return path
}

func migration(path string) *exec.Cmd {
	cmd := exec.Command(os.Args[0])
	cmd.Env, cmd.Stdout = []string{migrateVariable + "=" + path}, os.Stdout
	return cmd
}

// content checks a database without migrating it, and sums it up.
func content(t *testing.T, path string) (summary string) {
	t.Helper()
	db, err := connect(path, Options{Wait: time.Minute})
	must(t, err)
	_, err = db.Get("SELECT 'version ' || (SELECT user_version FROM pragma_user_version) || ', sum ' || sum(amount) FROM prices", nil, &summary)
	must(t, errors.Join(err, db.Check(), db.Close()))
	return summary
}

func wantMigrated(t *testing.T, path string) {
	t.Helper()
	if now, before := content(t, path), content(t, path+".before-v1"); now != second || before != first {
		t.Fatalf("the database has %s, and its copy %s", now, before)
	}
}

func TestSoakKillsMigrations(t *testing.T) {
	dice, calm, start := rand.New(rand.NewPCG(*soakSeed, 1)), oldDatabase(t), time.Now()
	must(t, migration(calm).Run())
	took, outcomes := time.Since(start), map[string]int{}
	for kills, tries := 0, 0; kills < *soakKills/5; tries++ {
		if tries > 10**soakKills {
			t.Fatalf("only %d kills hit a process", kills)
		}
		path := oldDatabase(t)
		cmd := migration(path)
		must(t, cmd.Start())
		time.Sleep(time.Duration(dice.Int64N(int64(took))))
		_ = cmd.Process.Kill() // it may have finished
		if cmd.Wait() != nil {
			left := content(t, path)
			if left != first && left != second {
				t.Fatalf("a kill left %s", left)
			}
			kills++
			outcomes[left]++
		}
		must(t, migration(path).Run())
		wantMigrated(t, path)
		must(t, os.RemoveAll(filepath.Dir(path)))
	}
	t.Logf("the kills left: %v", outcomes)
}

func TestSoakCrowdMigratesOnce(t *testing.T) {
	path := oldDatabase(t)
	var all []*exec.Cmd
	for i := range 32 {
		all = append(all, migration(path))
		must(t, all[i].Start())
	}
	var err error
	for _, cmd := range all {
		err = errors.Join(err, cmd.Wait())
	}
	must(t, err)
	wantMigrated(t, path)
}

func TestFailedMigrationChangesNothing(t *testing.T) {
	path, broken := oldDatabase(t), schema(3)
	broken.Migrations.(fstest.MapFS)["003_step.sql"].Data = []byte("DROP TABLE missing")
	if err := openAndClose(path, broken); err == nil || content(t, path) != first {
		t.Errorf("the error is %v, and the database has %s", err, content(t, path))
	}
}

func TestLargeMigrationWaitsForAPatientProcess(t *testing.T) {
	path, hurried := oldDatabase(t), schema(2)
	hurried.MaxMigrated = 1 << 20
	if err := openAndClose(path, hurried); !errors.Is(err, ErrOutdated) {
		t.Fatalf("the error is %v", err)
	}
	// Checking a file, as is done to a backup, migrates nothing either.
	if aside, err := SetAside(path, schema(2), time.Now()); aside != "" || err != nil || content(t, path) != first {
		t.Fatalf("set aside as %q: %v; it has %s", aside, err, content(t, path))
	}
	must(t, errors.Join(openAndClose(path, schema(2)), openAndClose(path, hurried)))
	wantMigrated(t, path)
}

func TestOnlyTheLastSchemaIsKept(t *testing.T) {
	path := oldDatabase(t)
	must(t, errors.Join(openAndClose(path, schema(2)), openAndClose(path, schema(3))))
	if copies, _ := filepath.Glob(path + ".before-v?"); len(copies) != 1 || content(t, copies[0]) != second {
		t.Errorf("the copies are %q", copies)
	}
}
