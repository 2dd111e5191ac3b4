package remote

import (
	"net"
	"time"
)

// silence is how long a server may say nothing before the connection counts as lost. A worker must not hang on a dead network.
const silence = time.Minute

// impatientDialer makes connections that give up after a silence.
type impatientDialer struct{}

func (d impatientDialer) Dial(network, address string) (net.Conn, error) {
	return d.DialTimeout(network, address, silence/4)
}

func (impatientDialer) DialTimeout(network, address string, timeout time.Duration) (net.Conn, error) {
	conn, err := net.DialTimeout(network, address, timeout)
	if err != nil {
		return nil, err
	}
	return impatientConn{conn}, nil
}

type impatientConn struct{ net.Conn }

func (c impatientConn) Read(p []byte) (int, error) {
	if err := c.SetReadDeadline(time.Now().Add(silence)); err != nil {
		return 0, err
	}
	return c.Conn.Read(p)
}

func (c impatientConn) Write(p []byte) (int, error) {
	if err := c.SetWriteDeadline(time.Now().Add(silence)); err != nil {
		return 0, err
	}
	return c.Conn.Write(p)
}
