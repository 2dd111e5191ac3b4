package mcp

import (
	"bufio"
	"bytes"
	"encoding/json" // the decoder that the SDK reads with, so that both agree on what JSON is
	"errors"
	"fmt"
	"io"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

// lines stands between the client and the SDK, which ends the server at the
// first line that it cannot read. Such a line is answered with an error here.
type lines struct {
	in *bufio.Scanner
	// ready holds checked messages that the SDK has yet to read.
	ready bytes.Buffer

	writing sync.Mutex
	out     io.Writer
}

func transport(in io.Reader, out io.Writer) sdk.Transport {
	l := &lines{in: bufio.NewScanner(in), out: out}
	l.in.Buffer(nil, sdk.DefaultMaxLineLength)
	return &sdk.IOTransport{Reader: l, Writer: l, MaxLineLength: -1}
}

func (l *lines) Read(into []byte) (int, error) {
	for l.ready.Len() == 0 && l.in.Scan() {
		l.accept(l.in.Bytes())
	}
	err := l.in.Err()
	if errors.Is(err, bufio.ErrTooLong) {
		return 0, errors.New("a message is past the maximum line length of 16 MB")
	}
	if err != nil {
		return 0, fmt.Errorf("read from the client: %w", err)
	}
	return l.ready.Read(into) // io.EOF once the input has ended
}

func (l *lines) Write(message []byte) (int, error) {
	l.writing.Lock()
	defer l.writing.Unlock()
	return l.out.Write(message)
}

// Close leaves the process's own input and output open.
func (l *lines) Close() error { return nil }

func (l *lines) accept(line []byte) {
	line = bytes.TrimSpace(bytes.TrimPrefix(line, []byte("\uFEFF")))
	if len(line) == 0 {
		return
	}
	if !json.Valid(line) {
		l.refuse(jsonrpc.CodeParseError, "the line is not JSON; send one JSON-RPC message on each line")
		return
	}
	// A batch is taken apart, since the SDK ends at one in the protocol's later versions.
	var messages []json.RawMessage
	if json.Unmarshal(line, &messages) != nil || len(messages) == 0 {
		messages = []json.RawMessage{line}
	}
	for _, message := range messages {
		if _, err := jsonrpc.DecodeMessage(message); err != nil {
			l.refuse(jsonrpc.CodeInvalidRequest, "the line is not a JSON-RPC 2.0 message")
			continue
		}
		l.ready.Write(message)
		l.ready.WriteByte('\n')
	}
}

func (l *lines) refuse(code int, why string) {
	// A client that has left shows as the end of the input.
	_, _ = fmt.Fprintf(l, `{"jsonrpc":"2.0","id":null,"error":{"code":%d,"message":%q}}`+"\n", code, why)
}
