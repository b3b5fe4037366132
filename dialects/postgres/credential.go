package postgres

import "encoding/binary"

// credential is a password and the method by which a server asked for it. It
// is zero for a login that used none.
type credential struct {
	method   uint32
	password string
}

// greeting is the start of what a server sent. It tells whether a password was
// asked for, which pgx does not.
type greeting []byte

func (g *greeting) Write(data []byte) (int, error) {
	const enough = 256
	if room := enough - len(*g); room > 0 {
		*g = append(*g, data[:min(len(data), room)]...)
	}
	return len(data), nil
}

// credential finds the first authentication message: 'R', its length, and a method that is zero for "come in".
func (g greeting) credential(password string) credential {
	for len(g) >= 9 && g[0] != 'R' {
		g = g[min(uint64(len(g)), 1+uint64(binary.BigEndian.Uint32(g[1:]))):]
	}
	if len(g) < 9 || password == "" || binary.BigEndian.Uint32(g[5:]) == 0 {
		return credential{}
	}
	return credential{method: binary.BigEndian.Uint32(g[5:]), password: password}
}
