package remote

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"math/rand/v2"
	"net"
	neturl "net/url"
	"slices"
	"strings"
	"time"

	"github.com/jackc/pgx/v5/pgconn"
)

// A worker must not hang on a dead network, so everything has its time.
const (
	connectWait   = 15 * time.Second
	statementWait = 2 * time.Minute
	// crowdedWait is how long to go on trying while the server has no connection to spare.
	crowdedWait = 2 * time.Minute
)

// PostgreSQL's codes for errors.
const (
	tooManyConnections = "53300"
	// poolerRefusal is how PgBouncer turns any client away, also when it is full.
	poolerRefusal   = "08P01"
	unknownRole     = "28000"
	wrongPassword   = "28P01"
	unknownDatabase = "3D000"
	notAllowed      = "42501"
)

// connection is pgx's lower layer, which is enough for text and bytes, and adds less to every hook's start-up.
type connection struct{ conn *pgconn.PgConn }

// configure takes what the URL leaves out from PostgreSQL's variables and files. PostgreSQL's own default is to give the password
// in clear to any server that declines TLS, so off this machine only the URL can ask for less than a verified connection.
func configure(url string) (*pgconn.Config, error) {
	scheme, rest, _ := strings.Cut(url, "://")
	url = strings.ToLower(scheme) + "://" + rest
	settings, err := pgconn.ParseConfig(url)
	_, query, hasQuery := strings.Cut(url, "?")
	options, _ := neturl.ParseQuery(query) // ParseConfig reports what is malformed
	if err == nil && options.Get("sslmode") == "" && !onThisMachine(settings) {
		if hasQuery {
			url += "&"
		} else {
			url += "?"
		}
		settings, err = pgconn.ParseConfig(url + "sslmode=verify-full")
	}
	if err != nil { // it may quote the password
		return nil, errors.New("sync.url or a PG variable cannot be read: write postgres://USER@HOST:PORT/DATABASE, " +
			"and put the password in ~/.pgpass or PGPASSWORD")
	}
	settings.ConnectTimeout = cmp.Or(settings.ConnectTimeout, connectWait)
	return settings, nil
}

// onThisMachine reports whether every host that may be tried is a socket or a loopback address.
func onThisMachine(settings *pgconn.Config) bool {
	elsewhere := func(server *pgconn.FallbackConfig) bool {
		network, _ := pgconn.NetworkAddress(server.Host, server.Port)
		return network != "unix" && !strings.EqualFold(server.Host, "localhost") && !net.ParseIP(server.Host).IsLoopback()
	}
	return !elsewhere(&pgconn.FallbackConfig{Host: settings.Host}) && !slices.ContainsFunc(settings.Fallbacks, elsewhere)
}

func connect(url string) (connection, error) {
	settings, err := configure(url)
	if err != nil {
		return connection{}, err
	}
	return connectWith(settings)
}

func connectWith(settings *pgconn.Config) (connection, error) {
	deadline := time.Now().Add(crowdedWait)
	for pause := 100 * time.Millisecond; ; pause = min(2*pause, 4*time.Second) {
		conn, err := pgconn.ConnectConfig(context.Background(), settings)
		if !crowded(err) || time.Now().After(deadline) {
			return connection{conn}, withAdvice(err)
		}
		time.Sleep(pause + rand.N(pause))
	}
}

// column runs a statement and returns the first value of each row. Arguments and values are text or bytea, as plain bytes.
func (c connection) column(statement string, args ...string) ([]string, error) {
	ctx, cancel := context.WithTimeout(context.Background(), statementWait)
	defer cancel()
	var values [][]byte
	for _, arg := range args {
		values = append(values, []byte(arg))
	}
	binary := []int16{1}
	result := c.conn.ExecParams(ctx, statement, values, nil, binary, binary).Read()
	var column []string
	for _, row := range result.Rows {
		column = append(column, string(row[0]))
	}
	return column, withAdvice(result.Err)
}

// script runs statements that take no arguments.
func (c connection) script(statements string) error {
	ctx, cancel := context.WithTimeout(context.Background(), statementWait)
	defer cancel()
	return withAdvice(c.conn.Exec(ctx, statements).Close())
}

// Close ends the connection, and with it any transaction that was not committed.
func (c connection) Close() error {
	ctx, cancel := context.WithTimeout(context.Background(), connectWait)
	defer cancel()
	return c.conn.Close(ctx)
}

// crowded reports whether the server or its pooler has no connection to spare.
func crowded(err error) bool {
	if code(err) != poolerRefusal {
		return code(err) == tooManyConnections
	}
	// It has the same code for a wrong password, which no waiting mends.
	return !strings.Contains(err.Error(), "authentication failed") && !strings.Contains(err.Error(), "no such")
}

func code(err error) string {
	failure, ok := errors.AsType[*pgconn.PgError](err)
	if !ok {
		return ""
	}
	return failure.Code
}

func withAdvice(err error) error {
	if err == nil {
		return nil
	}
	_, unverified := errors.AsType[*tls.CertificateVerificationError](err)
	// With a code, the server was reached without TLS after all, and its own refusal is the cause.
	if unverified || code(err) == "" && strings.Contains(err.Error(), "server refused TLS") {
		return fmt.Errorf("%w. A server on another machine needs verified TLS: give it a certificate, and end sync.url with "+
			"?sslrootcert=FILE if that is your own. On a network that you trust, ?sslmode=require or ?sslmode=disable asks for less", err)
	}
	switch code(err) {
	case unknownRole, wrongPassword:
		return fmt.Errorf("%w. Check the role in sync.url, and give its password in ~/.pgpass or PGPASSWORD", err)
	case unknownDatabase:
		return fmt.Errorf("%w. Make it with createdb, or correct sync.url", err)
	case notAllowed:
		return fmt.Errorf("%w. Have the database's owner run `carryover sync` once, which makes the schema for every role", err)
	case "":
		return fmt.Errorf("%w. Check the network, that the server is running, and sync.url", err)
	}
	return err
}
