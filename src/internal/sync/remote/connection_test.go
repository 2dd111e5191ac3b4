package remote

import (
	"context"
	"net"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5/pgproto3"
)

// server plays one that declines TLS. It turns away so many clients with a refusal, and then asks for a password in clear.
type server struct {
	refusal  pgproto3.ErrorResponse
	refusals int
	password string
}

func (s *server) serve(conn net.Conn) {
	defer conn.Close()
	backend := pgproto3.NewBackend(conn, conn)
	message, err := backend.ReceiveStartupMessage()
	if _, asksForTLS := message.(*pgproto3.SSLRequest); asksForTLS || err != nil {
		_, _ = conn.Write([]byte("N"))
		return
	}
	if s.refusals > 0 {
		s.refusals--
		backend.Send(&s.refusal)
		_ = backend.Flush()
		return
	}
	backend.Send(&pgproto3.AuthenticationCleartextPassword{})
	_ = backend.Flush()
	message, _ = backend.Receive()
	if given, ok := message.(*pgproto3.PasswordMessage); ok {
		s.password = given.Password
	}
	backend.Send(&pgproto3.AuthenticationOk{})
	backend.Send(&pgproto3.ReadyForQuery{TxStatus: 'I'})
	_ = backend.Flush()
}

// connect reaches the server through a pipe, whichever host the URL names.
func (s *server) connect(t *testing.T, url string) error {
	t.Helper()
	t.Setenv("HOME", t.TempDir())
	settings, err := configure(url)
	if err != nil {
		t.Fatal(err)
	}
	settings.LookupFunc = func(_ context.Context, host string) ([]string, error) { return []string{host}, nil }
	settings.DialFunc = func(context.Context, string, string) (net.Conn, error) {
		ours, theirs := net.Pipe()
		go s.serve(theirs)
		return ours, nil
	}
	_, err = connectWith(settings)
	return err
}

func TestOnlyTheURLLetsAPasswordLeaveInClear(t *testing.T) {
	t.Setenv("PGSSLMODE", "prefer")
	for address, inClear := range map[string]bool{
		"db.example.com/memory": false, "db.example.com/memory?application_name=x": false, "127.0.0.1,db.example.com/memory": false,
		"localhost/memory?host=db.example.com": false, "db.example.com/memory?sslmode=disable": true,
		"localhost/memory": true, "127.0.0.1:5433/memory": true, "[::1]/memory": true,
	} {
		s := new(server)
		err := s.connect(t, "postgres://ada:secret@"+address)
		if inClear != (s.password == "secret") || !inClear && (err == nil || !strings.Contains(err.Error(), "sslrootcert")) {
			t.Errorf("%s was given %q: %v", address, s.password, err)
		}
	}
}

func TestTheCertificateIsVerified(t *testing.T) {
	settings, err := configure("postgres://ada@db.example.com/memory")
	if err != nil || settings.TLSConfig.InsecureSkipVerify || settings.TLSConfig.ServerName != "db.example.com" {
		t.Errorf("TLS is %+v: %v", settings.TLSConfig, err)
	}
}

func TestAFullServerOrPoolerIsWaitedFor(t *testing.T) {
	for _, c := range []struct {
		code, message string
		waits         bool
	}{
		{tooManyConnections, "sorry, too many clients already", true},
		{poolerRefusal, "no more connections allowed (max_client_conn)", true},
		{poolerRefusal, "SASL authentication failed", false},
	} {
		s := &server{refusals: 2, refusal: pgproto3.ErrorResponse{Severity: "FATAL", Code: c.code, Message: c.message}}
		if err := s.connect(t, "postgres://ada:secret@localhost/memory?sslmode=disable"); (err == nil) != c.waits {
			t.Errorf("after %q: %v", c.message, err)
		}
	}
}
