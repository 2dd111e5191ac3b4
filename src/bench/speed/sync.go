//go:build unix

package main

import (
	"errors"
	"fmt"
	"log"
	"maps"
	"os"
	"os/exec"
	"slices"
	"time"

	"github.com/goccy/go-json"
	"golang.org/x/sync/errgroup"

	"carryover/src/bench/sample"
	"carryover/src/internal/memory"
	"carryover/src/internal/sync/synctest"
)

const (
	// syncRuns is how often each short sync is timed.
	syncRuns = 11
	// fewChanges is how many memories a short sync carries, and how many each client of the crowd brings.
	fewChanges = 10
)

func (b *bench) syncs() error {
	program := os.Getenv(synctest.PostgresVariable)
	if program == "" {
		return errors.New("the part sync needs PostgreSQL; first: . .ci/tools")
	}
	server, err := synctest.StartPostgres(program)
	if err != nil {
		return err
	}
	defer server.Stop() //nolint:errcheck // the figures stand without it
	// A remote gives the project the same key in every home.
	if err := loud(exec.Command("git", "-C", b.project, "remote", "add", "origin", "git@example.com:team/shop.git")); err != nil {
		return err
	}
	header("Sync", "remote", "memories", "first send, s", "peak MB", "first fill, s", "peak MB", "nothing new, ms",
		"send 10, ms", "receive 10, ms")
	for _, size := range b.sizes {
		role := fmt.Sprint("role", size)
		if err := b.timeSync("folder", b.path("remote", role), size); err != nil {
			return err
		}
		if _, err := server.Admin.Exec("CREATE DATABASE " + role); err != nil {
			return err
		}
		if err := b.timeSync("PostgreSQL", "postgres://admin@"+server.Address+"/"+role, size); err != nil {
			return err
		}
	}
	return b.timeCrowd(server)
}

func (b *bench) syncingHome(name, url string) (*home, error) {
	h, err := b.newHome(name, "carryover")
	if err != nil {
		return nil, err
	}
	h.Env = append(h.Env, "CARRYOVER_SYNC_URL="+url, "PGPASSWORD="+synctest.Password)
	return h, nil
}

// add imports so many made-up memories.
func (h *home) add(source *sample.Source, count int) error {
	memories := source.Memories(count, time.Now())
	slices.Reverse(memories)
	return h.Import(memories)
}

func (h *home) sync() (time.Duration, error) {
	r, err := h.Exec(nil, h.path("carryover"), "sync")
	return r.Wall, err
}

// timeSync prints one row: a laptop fills the remote, an empty desktop fills itself, and then they exchange a little.
func (b *bench) timeSync(remote, url string, size int) error {
	log.Printf("syncing %d memories through %s", size, remote)
	laptop, err := b.syncingHome(fmt.Sprint("laptop", remote, size), url)
	if err != nil {
		return err
	}
	desktop, err := b.syncingHome(fmt.Sprint("desktop", remote, size), url)
	if err != nil {
		return err
	}
	source := sample.New(1)
	if err := laptop.add(source, size); err != nil {
		return err
	}
	cells := []string{remote, fmt.Sprint(size)}
	for _, h := range []*home{laptop, desktop} {
		r, peak, err := h.weigh(nil, b.path("carryover"), "sync")
		if err != nil {
			return err
		}
		cells = append(cells, fmt.Sprintf("%.2f", r.Wall.Seconds()), fmt.Sprintf("%.0f", peak))
	}
	var idle, send, receive [syncRuns]time.Duration
	for i := range syncRuns {
		var failures [4]error
		idle[i], failures[0] = desktop.sync()
		failures[1] = laptop.add(source, fewChanges)
		send[i], failures[2] = laptop.sync()
		receive[i], failures[3] = desktop.sync()
		if err := errors.Join(failures[:]...); err != nil {
			return err
		}
	}
	want, err := laptop.count()
	if err != nil {
		return err
	}
	line(append(cells, ms(percentile(idle[:], 50)), ms(percentile(send[:], 50)), ms(percentile(receive[:], 50)))...)
	return desktop.holds(want)
}

func (h *home) holds(want int) error {
	got, err := h.count()
	if err == nil && got != want {
		return fmt.Errorf("%s holds %d memories of %d", h.name, got, want)
	}
	return err
}

// machinesPerRole is how many clients of the crowd are one person's.
const machinesPerRole = 4

// timeCrowd has all clients sync at once, twice, and checks that each then holds all of its role's memories and no others.
func (b *bench) timeCrowd(server *synctest.Postgres) error {
	log.Printf("setting up %d clients", b.clients)
	homes, held, err := b.crowd(server)
	if err != nil {
		return err
	}
	header(fmt.Sprintf("%d clients at once on one PostgreSQL with its default settings", len(homes)), "round", "all done, s", "median, s")
	for _, round := range []string{"send", "receive"} {
		var clients errgroup.Group
		times := make([]time.Duration, len(homes))
		start := time.Now()
		for i, h := range homes {
			clients.Go(func() (err error) {
				times[i], err = h.sync()
				return err
			})
		}
		if err := clients.Wait(); err != nil {
			return err
		}
		line(round, fmt.Sprintf("%.1f", time.Since(start).Seconds()), fmt.Sprintf("%.1f", percentile(times, 50)/1000))
	}
	for i, h := range homes {
		got := texts{}
		if err := got.addFrom(h); err != nil {
			return err
		}
		if !maps.Equal(got, held[i/machinesPerRole]) {
			return fmt.Errorf("%s holds other memories than its role's machines made", h.name)
		}
	}
	fmt.Println("\nEach client holds every memory of its role, and no other.")
	return nil
}

// texts are a set, since two machines that learn the same statement end up with one memory.
type texts map[string]bool

func (all texts) addFrom(h *home) error {
	listed, err := h.Run("list", "--limit", "0", "--json")
	if err != nil {
		return err
	}
	var memories []memory.Memory
	if err := json.Unmarshal(listed.Stdout, &memories); err != nil {
		return fmt.Errorf("read the memories of %s: %w", h.name, err)
	}
	for _, m := range memories {
		all[m.Text] = true
	}
	return nil
}

// crowd makes the clients' homes, and notes each role's memories.
func (b *bench) crowd(server *synctest.Postgres) (homes []*home, held []texts, err error) {
	owner, err := b.syncingHome("owner", server.URL("admin"))
	if err != nil {
		return nil, nil, err
	}
	if _, err := owner.sync(); err != nil {
		return nil, nil, err
	}
	source := sample.New(2)
	for i := range b.clients {
		role := fmt.Sprint("person", i/machinesPerRole)
		if i%machinesPerRole == 0 {
			held = append(held, texts{})
			if err := server.AddRole(role); err != nil {
				return nil, nil, err
			}
		}
		h, err := b.syncingHome(fmt.Sprint("client", i), server.URL(role))
		if err != nil {
			return nil, nil, err
		}
		if err := h.add(source, fewChanges); err != nil {
			return nil, nil, err
		}
		if err := held[i/machinesPerRole].addFrom(h); err != nil {
			return nil, nil, err
		}
		homes = append(homes, h)
	}
	return homes, held, nil
}
