package sqlite

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"net/url"

	"github.com/mattn/go-sqlite3"
)

// damagedName is the name of a file whose schema has a row that the engine rejects.
const damagedName = "damaged"

// connect does nothing if the session is connected.
func (s *session) connect(ctx context.Context) error {
	if s.db != nil {
		return nil
	}
	if s.access == withPrivateLog {
		if err := registerVFS(); err != nil {
			return s.Explain(ctx, err)
		}
	}
	file := fileConnector(s.attempt.Path, string(s.access))
	s.schema = mainName
	err := s.connectTo(ctx, file)
	if isMalformedSchema(err) {
		// The engine can be told to skip such rows, but the driver has read the schema by then.
		s.schema = damagedName
		err = s.connectTo(ctx, connector(":memory:?_writable_schema=1&"+string(s.access)))
	}
	if err != nil {
		return s.Explain(ctx, err)
	}
	if s.schema == damagedName {
		return s.Exec(ctx, "ATTACH ? AS "+damagedName, string(file))
	}
	return nil
}

func (s *session) connectTo(ctx context.Context, source connector) error {
	s.disconnect()
	s.db = sql.OpenDB(source)
	conn, err := s.db.Conn(ctx)
	if err == nil {
		s.Querier = conn
	}
	return err
}

func (s *session) disconnect() {
	if conn, ok := s.Querier.(*sql.Conn); ok {
		conn.Close()
	}
	if s.db != nil {
		s.db.Close()
	}
	s.Querier, s.db = nil, nil
}

// connector is a data source name.
type connector string

// fileConnector escapes the path, in which a bare # or ? would cut off the options.
func fileConnector(path, options string) connector {
	return connector((&url.URL{Scheme: "file", Path: path, RawQuery: options}).String())
}

func (c connector) Connect(context.Context) (driver.Conn, error) { return c.Driver().Open(string(c)) }

func (connector) Driver() driver.Driver {
	return &sqlite3.SQLiteDriver{ConnectHook: func(conn *sqlite3.SQLiteConn) error {
		return errors.Join(addMathFunctions(conn), addShellFunctions(conn), addSeries(conn))
	}}
}
