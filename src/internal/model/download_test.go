package model

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

const weights = "the weights of a small model"

func TestADownloadGoesOnAfterAStall(t *testing.T) {
	for name, rest := range map[string]http.HandlerFunc{
		"with ranges": func(w http.ResponseWriter, r *http.Request) {
			http.ServeContent(w, r, "", time.Time{}, strings.NewReader(weights))
		},
		"without ranges": func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, weights) },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
				if r.Header.Get("Range") == "bytes=10-" {
					rest(w, r)
					return
				}
				fmt.Fprint(w, weights[:10])
				w.(http.Flusher).Flush()
				<-r.Context().Done()
			}))
			defer server.Close()
			var got bytes.Buffer
			if err := download(t.Context(), &got, server.URL, 0, 2*time.Second); err != nil || got.String() != weights {
				t.Errorf("got %q, %v", &got, err)
			}
		})
	}
}

func TestASilentServerEndsADownload(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() }))
	defer server.Close()
	err := download(t.Context(), io.Discard, server.URL, 0, time.Millisecond)
	if err == nil || !strings.Contains(err.Error(), "sent nothing") {
		t.Errorf("got %v", err)
	}
}

func TestTheNextTryKeepsWhatHasCome(t *testing.T) {
	f := modelFile{"weights", int64(len(weights)), fmt.Sprintf("%x", sha256.Sum256([]byte(weights)))}
	path := filepath.Join(t.TempDir(), f.name)
	var err error
	for start := 0; start < len(weights); start += 7 {
		err = f.save(path, io.Discard, func(to io.Writer, _ string, from int64) error {
			if from != int64(start) {
				t.Errorf("asked from byte %d, with %d at hand", from, start)
			}
			fmt.Fprint(to, weights[start:start+7])
			return errors.New("connection reset")
		})
	}
	if got, _ := os.ReadFile(path); err != nil || string(got) != weights {
		t.Errorf("got %q, %v", got, err)
	}
}
