//go:build unix

package main

import (
	"fmt"
	"log"
	"maps"
	"os"
	"os/exec"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"carryover/src/bench/drive"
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

func (b *bench) syncs(sizes []int) {
	program := os.Getenv(synctest.PostgresVariable)
	if program == "" {
		drive.Failf("the part sync needs PostgreSQL; first: . .ci/tools")
	}
	server := drive.Must(synctest.StartPostgres(program))
	defer server.Stop() //nolint:errcheck // the figures stand without it
	// A remote gives the project the same key in every home.
	loud(exec.Command("git", "-C", b.project, "remote", "add", "origin", "git@example.com:team/shop.git"))
	drive.Header("Sync", "remote", "memories", "first send, s", "peak MB", "first fill, s", "peak MB", "nothing new, ms",
		"send 10, ms", "receive 10, ms")
	for _, size := range sizes {
		role := fmt.Sprint("role", size)
		b.timeSync("folder", b.path("remote", role), size)
		drive.Must(server.Admin.Exec("CREATE DATABASE " + role))
		b.timeSync("PostgreSQL", "postgres://admin@"+server.Address+"/"+role, size)
	}
	b.timeCrowd(server)
}

func (b *bench) syncingHome(name, url string) *home {
	h := b.newHome(name, "carryover")
	h.Env = append(h.Env, "CARRYOVER_SYNC_URL="+url, "PGPASSWORD="+synctest.Password)
	return h
}

// add imports so many made-up memories.
func (h *home) add(source *sample.Source, count int) {
	memories := source.Memories(count, time.Now())
	slices.Reverse(memories)
	h.Import(memories)
}

func (h *home) sync() time.Duration { return h.Run("sync").Wall }

// timeSync prints one row: a laptop fills the remote, an empty desktop fills itself, and then they exchange a little.
func (b *bench) timeSync(remote, url string, size int) {
	log.Printf("syncing %d memories through %s", size, remote)
	laptop := b.syncingHome(fmt.Sprint("laptop", remote, size), url)
	desktop := b.syncingHome(fmt.Sprint("desktop", remote, size), url)
	source := sample.New(1)
	laptop.add(source, size)
	cells := []string{remote, fmt.Sprint(size)}
	for _, h := range []*home{laptop, desktop} {
		r, peak := h.weigh(nil, b.path("carryover"), "sync")
		cells = append(cells, fmt.Sprintf("%.2f", r.Wall.Seconds()), fmt.Sprintf("%.0f", peak))
	}
	var idle, send, receive [syncRuns]time.Duration
	for i := range syncRuns {
		idle[i] = desktop.sync()
		laptop.add(source, fewChanges)
		send[i] = laptop.sync()
		receive[i] = desktop.sync()
	}
	drive.Line(append(cells, drive.Millis(idle[:], 50), drive.Millis(send[:], 50), drive.Millis(receive[:], 50))...)
	if desktop.count() != laptop.count() {
		drive.Failf("%s holds %d memories of %d", desktop.name, desktop.count(), laptop.count())
	}
}

// machinesPerRole is how many clients of the crowd are one person's.
const machinesPerRole = 4

// timeCrowd has all clients sync at once, twice, and checks that each then holds all of its role's memories and no others.
func (b *bench) timeCrowd(server *synctest.Postgres) {
	log.Printf("setting up %d clients", *clientCount)
	homes, held := b.crowd(server)
	title := fmt.Sprintf("%d clients at once on one PostgreSQL with its default settings", len(homes))
	drive.Header(title, "round", "all done, s", "median, s")
	for _, round := range []string{"send", "receive"} {
		var clients errgroup.Group
		times := make([]time.Duration, len(homes))
		start := time.Now()
		for i, h := range homes {
			clients.Go(func() error { return drive.Try(func() { times[i] = h.sync() }) })
		}
		drive.Check(clients.Wait())
		drive.Line(round, fmt.Sprintf("%.1f", time.Since(start).Seconds()), fmt.Sprintf("%.1f", drive.Percentile(times, 50)/1000))
	}
	for i, h := range homes {
		got := texts{}
		got.addFrom(h)
		if !maps.Equal(got, held[i/machinesPerRole]) {
			drive.Failf("%s holds other memories than its role's machines made", h.name)
		}
	}
	fmt.Println("\nEach client holds every memory of its role, and no other.")
}

// texts are a set, since two machines that learn the same statement end up with one memory.
type texts map[string]bool

func (all texts) addFrom(h *home) {
	var memories []memory.Memory
	h.Decode(&memories, "list", "--limit", "0", "--json")
	for _, m := range memories {
		all[m.Text] = true
	}
}

// crowd makes the clients' homes, and notes each role's memories.
func (b *bench) crowd(server *synctest.Postgres) (homes []*home, held []texts) {
	owner := b.syncingHome("owner", server.URL("admin"))
	owner.sync()
	source := sample.New(2)
	for i := range *clientCount {
		role := fmt.Sprint("person", i/machinesPerRole)
		if i%machinesPerRole == 0 {
			held = append(held, texts{})
			drive.Check(server.AddRole(role))
		}
		h := b.syncingHome(fmt.Sprint("client", i), server.URL(role))
		h.add(source, fewChanges)
		held[i/machinesPerRole].addFrom(h)
		homes = append(homes, h)
	}
	return homes, held
}
