package postgres

import (
	"encoding/binary"
	"io"

	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgproto3"
)

// credential is a password and the method by which a server asked for it. It
// is zero for a login that used none.
type credential struct {
	method   uint32
	password string
}

// greeting is the start of what a server sent. It tells whether a password was
// asked for, which pgx does not.
type greeting []byte

// recordGreeting returns the greeting that the next login with config fills.
func recordGreeting(config *pgconn.Config) *greeting {
	first := new(greeting)
	config.BuildFrontend = func(r io.Reader, w io.Writer) *pgproto3.Frontend {
		return pgproto3.NewFrontend(io.TeeReader(r, first), w)
	}
	return first
}

func (g *greeting) Write(data []byte) (int, error) {
	const enough = 256
	if room := enough - len(*g); room > 0 {
		*g = append(*g, data[:min(len(data), room)]...)
	}
	return len(data), nil
}

// method finds the first authentication message: 'R', its length, and a method that is zero for "come in".
func (g greeting) method() uint32 {
	for len(g) >= 9 && g[0] != 'R' {
		g = g[min(uint64(len(g)), 1+uint64(binary.BigEndian.Uint32(g[1:]))):]
	}
	if len(g) < 9 {
		return 0
	}
	return binary.BigEndian.Uint32(g[5:])
}

func (g greeting) credential(password string) credential {
	if password == "" || g.method() == 0 {
		return credential{}
	}
	return credential{method: g.method(), password: password}
}
