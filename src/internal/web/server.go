// Package web is the viewer: a server on loopback, with its pages embedded.
package web

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net"
	"net/http"
	"strconv"
	"sync"
	"sync/atomic"
	"time"

	"carryover/src/internal/project/config"
	"carryover/src/internal/project/workspace"
)

const (
	loopback = "127.0.0.1"
	// shutdownGrace is how long a change under way may take to finish after Ctrl-C.
	shutdownGrace = 5 * time.Second
)

// Viewer is one run of the viewer. It opens a project anew for each request, so
// it holds no database in between and sees a change of settings at once.
type Viewer struct {
	env config.Env
	// home is the project that it was started in, and choice what --project said.
	home   workspace.ProjectInfo
	choice string
	// first is the id of the project that a request gets if it names none.
	first string

	listener net.Listener
	port     string

	// token opens everything. pass, a cookie, opens only the pages, which hold
	// no data: a browser sends a cookie to every port of a host. ticket buys the
	// token once, and stands for it in a command line, which other users can read.
	token, pass, ticket string
	ticketSpent         atomic.Bool
}

// Listen takes a port on loopback, any free one if port is 0, for a viewer of
// the workspace that choice gave.
func Listen(w *workspace.Workspace, choice string, port int) (*Viewer, error) {
	listener, err := net.Listen("tcp4", net.JoinHostPort(loopback, strconv.Itoa(port)))
	if err != nil {
		failed, ok := errors.AsType[*net.OpError](err)
		if ok {
			err = failed.Err
		}
		return nil, fmt.Errorf("port %d cannot be used (%w); give another with --port, or leave that out for any free one", port, err)
	}
	v := &Viewer{
		env: w.Env, home: w.Info(), choice: choice, first: w.Project.ID,
		listener: listener, port: strconv.Itoa(listener.Addr().(*net.TCPAddr).Port),
		token: rand.Text(), pass: rand.Text(), ticket: rand.Text(),
	}
	if choice == "" {
		v.first = likeliest(w)
	}
	return v, nil
}

func (v *Viewer) origin() string { return "http://" + net.JoinHostPort(loopback, v.port) }

// URL is the address that lets a browser in.
func (v *Viewer) URL() string { return v.origin() + "/?token=" + v.token }

// Serve answers requests until ctx ends.
func (v *Viewer) Serve(ctx context.Context) error {
	mux := http.NewServeMux()
	routePages(mux)
	v.routeAPI(mux)
	server := &http.Server{
		Handler: v.guard(mux), ReadHeaderTimeout: 10 * time.Second, ReadTimeout: time.Minute,
		BaseContext: func(net.Listener) context.Context { return ctx },
	}
	spare := spareConnections{}
	server.ConnState = spare.track
	server.RegisterOnShutdown(spare.close)
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(v.listener) }()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
	}
	grace, cancel := context.WithTimeout(context.Background(), shutdownGrace)
	defer cancel()
	if server.Shutdown(grace) != nil {
		return server.Close()
	}
	return nil
}

// spareConnections are those that a browser opened ahead of need. Shutdown
// would wait five seconds for them to speak.
type spareConnections struct{ open sync.Map }

func (s *spareConnections) track(conn net.Conn, state http.ConnState) {
	if state == http.StateNew {
		s.open.Store(conn, nil)
	} else {
		s.open.Delete(conn)
	}
}

func (s *spareConnections) close() {
	for conn := range s.open.Range {
		_ = conn.(net.Conn).Close() // nothing was asked on it
	}
}
