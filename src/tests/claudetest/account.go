package claudetest

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"sync/atomic"
	"time"

	"carryover/src/internal/project/textfile"
)

// LoginToken is the made-up token that SignIn stores.
const LoginToken = "made-up-login"

// Account stands in for the server that knows a subscriber's account.
type Account struct{ usage atomic.Value }

// SetUsage sets the JSON that says how much of the plan is used.
func (a *Account) SetUsage(usage string) { a.usage.Store(usage) }

// SignIn stores a made-up login for a plan, such as "max". The client asks about an account at a
// fixed address, whatever ANTHROPIC_BASE_URL says, so a proxy leads every such request to a mock.
func (c *Client) SignIn(plan string) *Account {
	c.write(".credentials.json", `{"claudeAiOauth":{"accessToken":"`+LoginToken+`","expiresAt":4102444800000,
		"scopes":["user:inference","user:profile"],"subscriptionType":"`+plan+`"}}`)
	account := &Account{}
	account.SetUsage("{}")
	routes := http.NewServeMux()
	routes.HandleFunc("GET /api/oauth/usage", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		_, _ = io.WriteString(w, account.usage.Load().(string)) // the client may have gone
	})
	certificate := c.certificate()
	server := httptest.NewUnstartedServer(routes)
	server.TLS = &tls.Config{Certificates: []tls.Certificate{certificate}}
	server.Config.ErrorLog = log.New(io.Discard, "", 0) // the client opens connections that it never uses
	server.StartTLS()
	c.t.Cleanup(server.Close)
	proxy := httptest.NewServer(tunnelTo(server.Listener.Addr().String()))
	c.t.Cleanup(proxy.Close)
	trusted := c.write("mock.pem", string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: certificate.Certificate[0]})))
	c.Env = append(c.Env, "HTTPS_PROXY="+proxy.URL, "NO_PROXY=127.0.0.1", "NODE_EXTRA_CA_CERTS="+trusted)
	return account
}

// SignOut forgets the login, and keeps the proxy.
func (c *Client) SignOut() { c.write(".credentials.json", "{}") }

func (c *Client) write(name, text string) (path string) {
	path = filepath.Join(c.ConfigDir, name)
	c.must(textfile.Write(path, []byte(text)))
	return path
}

func (c *Client) must(err error) {
	if err != nil {
		c.t.Fatal(err)
	}
}

func (c *Client) certificate() tls.Certificate {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	c.must(err)
	template := &x509.Certificate{
		DNSNames:  []string{"api.anthropic.com"},
		NotBefore: time.Now().Add(-time.Hour), NotAfter: time.Now().Add(time.Hour),
		IsCA: true, BasicConstraintsValid: true,
	}
	template.Subject.CommonName = "mock"
	signed, err := x509.CreateCertificate(rand.Reader, template, template, key.Public(), key)
	c.must(err)
	return tls.Certificate{Certificate: [][]byte{signed}, PrivateKey: key}
}

// tunnelTo is a proxy that connects to address, whichever host is asked for.
func tunnelTo(address string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		server, err := net.Dial("tcp", address)
		if err != nil {
			http.Error(w, err.Error(), http.StatusBadGateway)
			return
		}
		defer server.Close()
		client, _, err := http.NewResponseController(w).Hijack()
		if err != nil {
			return
		}
		defer client.Close()
		// Either side may hang up at any time, which ends the tunnel.
		_, _ = io.WriteString(client, "HTTP/1.1 200 OK\r\n\r\n")
		go func() { _, _ = io.Copy(client, server) }()
		_, _ = io.Copy(server, client)
	}
}
