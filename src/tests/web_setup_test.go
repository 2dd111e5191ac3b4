//go:build unix

package tests

import (
	"bufio"
	"bytes"
	"io"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"strings"

	"github.com/goccy/go-json"

	"carryover/src/internal/memory"
)

// viewer is a running `carryover web`.
type viewer struct {
	m                      *machine
	cmd                    *exec.Cmd
	stderr                 bytes.Buffer
	address, origin, token string
}

// web starts the viewer without a browser.
func (m *machine) web(args ...string) *viewer {
	m.t.Helper()
	return m.startViewer(append([]string{"web", "--no-open"}, args...))
}

func (m *machine) startViewer(args []string) *viewer {
	m.t.Helper()
	v := &viewer{m: m, cmd: m.command(args...)}
	v.cmd.Stderr = &v.stderr
	stdout, err := v.cmd.StdoutPipe()
	must(m.t, err)
	must(m.t, v.cmd.Start())
	m.t.Cleanup(func() { v.interrupt() })
	line, _ := bufio.NewReader(stdout).ReadString('\n')
	v.address = strings.TrimSpace(line)
	if v.origin, v.token, _ = strings.Cut(v.address, "/?token="); v.token == "" {
		m.t.Fatalf("web printed %q and exited with %d: %s", line, v.interrupt(), &v.stderr)
	}
	v.address = v.origin + "/memories?token=" + v.token // where most tests begin
	return v
}

// interrupt is Ctrl-C; it returns the exit code.
func (v *viewer) interrupt() int {
	if v.cmd.ProcessState == nil {
		_ = v.cmd.Process.Signal(os.Interrupt) // it may have ended by itself
		_ = v.cmd.Wait()
	}
	return v.cmd.ProcessState.ExitCode()
}

func (v *viewer) port() string { return v.origin[strings.LastIndex(v.origin, ":")+1:] }

type webReply struct {
	status int
	header http.Header
	body   string
}

// bare sends a request with only the given headers, as names and values, and follows no redirect.
func (v *viewer) bare(method, path, body string, headers ...string) webReply {
	v.m.t.Helper()
	request, err := http.NewRequest(method, v.origin+path, strings.NewReader(body))
	must(v.m.t, err)
	for i := 0; i < len(headers); i += 2 {
		if request.Header.Set(headers[i], headers[i+1]); headers[i] == "Host" {
			request.Host = headers[i+1]
		}
	}
	response, err := (&http.Transport{DisableKeepAlives: true}).RoundTrip(request)
	must(v.m.t, err)
	defer response.Body.Close()
	content, err := io.ReadAll(response.Body)
	must(v.m.t, err)
	return webReply{response.StatusCode, response.Header, string(content)}
}

// ask is bare with the token.
func (v *viewer) ask(method, path, body string, headers ...string) webReply {
	v.m.t.Helper()
	return v.bare(method, path, body, append([]string{"Authorization", "Bearer " + v.token}, headers...)...)
}

// want asks, and returns the body of an answer that must have this status.
func (v *viewer) want(status int, method, path, body string) string {
	v.m.t.Helper()
	reply := v.ask(method, path, body)
	if reply.status != status {
		v.m.t.Fatalf("%s %.200s answered %d, not %d: %s", method, path, reply.status, status, reply.body)
	}
	return reply.body
}

func viewed[T any](v *viewer, path string) (result T) {
	v.m.t.Helper()
	must(v.m.t, json.Unmarshal([]byte(v.want(http.StatusOK, "GET", path, "")), &result))
	return result
}

type memoryListing struct {
	Memories []memory.Memory
	Total    int
}

// change posts to one of a memory's routes.
func (v *viewer) change(status int, route, id, body string) string {
	v.m.t.Helper()
	return v.want(status, "POST", "/api/memory/"+route+"?id="+url.QueryEscape(id), body)
}

// importMemories stores memories with the fields as given.
func (m *machine) importMemories(memories ...fields) {
	m.t.Helper()
	var lines bytes.Buffer
	for _, one := range memories {
		must(m.t, json.NewEncoder(&lines).Encode(one))
	}
	m.take(lines.String())
}
