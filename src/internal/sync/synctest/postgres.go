//go:build unix

// Package synctest starts a PostgreSQL server of its own for a test or a benchmark, and reads what a folder remote holds.
package synctest

import (
	"database/sql"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"syscall"
	"time"

	"github.com/jackc/pgx/v5"
	_ "github.com/jackc/pgx/v5/stdlib" // the driver "pgx"
)

// PostgresVariable holds the path of the program postgres. `. .ci/tools` sets it.
const PostgresVariable = "CARRYOVER_TEST_POSTGRES"

// Password is that of every role.
const Password = "plum-orchard-41"

// nobody runs the server when the caller is root, which PostgreSQL refuses.
const nobody = 65534

// Postgres is a running server that listens on loopback only.
type Postgres struct {
	Address string
	// Admin is a superuser's connection to the database postgres.
	Admin *sql.DB

	dir    string
	server *exec.Cmd
}

// StartPostgres makes a cluster in a temporary folder and starts it with the given settings, each NAME=VALUE.
func StartPostgres(program string, settings ...string) (*Postgres, error) {
	dir, err := os.MkdirTemp("", "carryover-postgres")
	if err != nil {
		return nil, err
	}
	p := &Postgres{dir: dir}
	if err := p.start(program, settings); err != nil {
		log, _ := os.ReadFile(filepath.Join(dir, "log"))
		return nil, errors.Join(fmt.Errorf("start PostgreSQL: %w\n%s", err, log), p.Stop())
	}
	return p, nil
}

func (p *Postgres) start(program string, settings []string) error {
	passwordFile := filepath.Join(p.dir, "password")
	err := os.WriteFile(passwordFile, []byte(Password), 0o600)
	if os.Getuid() == 0 {
		err = errors.Join(err, os.Chown(p.dir, nobody, nobody), os.Chown(passwordFile, nobody, nobody))
	}
	if err != nil {
		return err
	}
	log, err := os.Create(filepath.Join(p.dir, "log"))
	if err != nil {
		return err
	}
	defer log.Close()
	initdb := p.command(log, filepath.Join(filepath.Dir(program), "initdb"),
		"--pgdata=data", "--username=admin", "--pwfile="+passwordFile, "--auth=scram-sha-256", "--encoding=UTF8", "--no-locale",
		"--no-sync")
	if err := initdb.Run(); err != nil {
		return err
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return err
	}
	p.Address = listener.Addr().String()
	port := listener.Addr().(*net.TCPAddr).Port
	if err := listener.Close(); err != nil {
		return err
	}
	args := []string{"-D", "data", "-h", "127.0.0.1", "-p", strconv.Itoa(port), "-k", ""}
	for _, setting := range settings {
		args = append(args, "-c", setting)
	}
	server := p.command(log, program, args...)
	if err := server.Start(); err != nil {
		return err
	}
	p.server = server
	p.Admin, err = p.Connect("admin")
	if err != nil {
		return err
	}
	for deadline := time.Now().Add(time.Minute); ; time.Sleep(50 * time.Millisecond) {
		err := p.Admin.Ping()
		if err == nil || time.Now().After(deadline) {
			return err
		}
	}
}

func (p *Postgres) command(log *os.File, program string, args ...string) *exec.Cmd {
	cmd := exec.Command(program, args...)
	cmd.Dir, cmd.Env = p.dir, []string{"PATH=/usr/bin:/bin"}
	cmd.Stdout, cmd.Stderr = log, log
	if os.Getuid() == 0 {
		cmd.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: nobody, Gid: nobody}}
	}
	return cmd
}

// URL is a role's, without its password.
func (p *Postgres) URL(role string) string {
	return "postgres://" + role + "@" + p.Address + "/postgres"
}

// Connect connects as a role.
func (p *Postgres) Connect(role string) (*sql.DB, error) {
	return sql.Open("pgx", p.URL(role)+"?sslmode=disable&password="+Password)
}

// AddRole makes a role that may log in, and has no other right.
func (p *Postgres) AddRole(role string) error {
	_, err := p.Admin.Exec("CREATE ROLE " + pgx.Identifier{role}.Sanitize() + " LOGIN PASSWORD '" + Password + "'")
	return err
}

// Stop ends the server and deletes its files.
func (p *Postgres) Stop() error {
	if p.Admin != nil {
		_ = p.Admin.Close()
	}
	if p.server != nil {
		_ = p.server.Process.Signal(syscall.SIGQUIT) // it may have ended by itself
		_ = p.server.Wait()
	}
	return os.RemoveAll(p.dir)
}
