//go:build sqlite_vtable

package sqlite

import (
	"errors"
	"math"
	"strings"

	"github.com/mattn/go-sqlite3"
)

const hasSeries = true

// addSeries supplies the shell's generate_series(start, stop, step).
func addSeries(conn *sqlite3.SQLiteConn) error { return conn.CreateModule("generate_series", series{}) }

// The columns of generate_series. Its arguments are constraints on the last three.
const (
	seriesValue = iota
	seriesStart
	seriesStop
	seriesStep
)

// series is the module and its one table.
type series struct{}

func (series) EponymousOnlyModule()              {}
func (series) DestroyModule()                    {}
func (series) Disconnect() error                 { return nil }
func (series) Destroy() error                    { return nil }
func (series) Open() (sqlite3.VTabCursor, error) { return &seriesCursor{}, nil }

func (s series) Create(conn *sqlite3.SQLiteConn, args []string) (sqlite3.VTab, error) {
	return s.Connect(conn, args)
}

func (s series) Connect(conn *sqlite3.SQLiteConn, _ []string) (sqlite3.VTab, error) {
	return s, conn.DeclareVTab("CREATE TABLE x (value, start HIDDEN, stop HIDDEN, step HIDDEN)")
}

// BestIndex tells Filter, by one byte for each argument, which column that is for.
func (series) BestIndex(constraints []sqlite3.InfoConstraint, _ []sqlite3.InfoOrderBy) (*sqlite3.IndexResult, error) {
	plan := &sqlite3.IndexResult{Used: make([]bool, len(constraints)), EstimatedCost: 1, EstimatedRows: 1000}
	var postponed []byte
	for i, constraint := range constraints {
		switch column := byte(constraint.Column); {
		case constraint.Column <= seriesValue || constraint.Op != sqlite3.OpEQ || strings.IndexByte(plan.IdxStr, column) >= 0:
		case constraint.Usable:
			plan.Used[i], plan.IdxStr = true, plan.IdxStr+string(column)
		default:
			postponed = append(postponed, column)
		}
	}
	for _, column := range postponed {
		// The argument comes from a table that this plan would read later.
		if strings.IndexByte(plan.IdxStr, column) < 0 {
			plan.EstimatedCost, plan.EstimatedRows = math.MaxFloat64, math.MaxFloat64
		}
	}
	return plan, nil
}

type seriesCursor struct {
	row   [seriesStep + 1]int64
	ended bool
}

func (c *seriesCursor) Filter(_ int, columns string, arguments []any) error {
	if strings.IndexByte(columns, seriesStart) < 0 {
		return errors.New("generate_series() needs a start")
	}
	*c = seriesCursor{}
	c.row[seriesStop] = math.MaxUint32
	for i, argument := range arguments {
		whole, ok := argument.(int64)
		if value := number(argument); !ok && !math.IsNaN(value) {
			whole = int64(value)
		}
		c.row[columns[i]], c.ended = whole, c.ended || argument == nil
	}
	if c.row[seriesStep] == 0 {
		c.row[seriesStep] = 1
	}
	c.row[seriesValue] = c.row[seriesStart]
	return nil
}

func (c *seriesCursor) Next() error {
	next := c.row[seriesValue] + c.row[seriesStep]
	overflowed := (next > c.row[seriesValue]) != (c.row[seriesStep] > 0)
	c.row[seriesValue], c.ended = next, overflowed
	return nil
}

func (c *seriesCursor) EOF() bool {
	if c.row[seriesStep] < 0 {
		return c.ended || c.row[seriesValue] < c.row[seriesStop]
	}
	return c.ended || c.row[seriesValue] > c.row[seriesStop]
}

func (c *seriesCursor) Column(result *sqlite3.SQLiteContext, column int) error {
	result.ResultInt64(c.row[column])
	return nil
}

func (c *seriesCursor) Rowid() (int64, error) { return c.row[seriesValue], nil }
func (*seriesCursor) Close() error            { return nil }
