package dialects

import "time"

// Statement is one statement that a reader sent. Its arguments are left out.
type Statement struct {
	Database string
	SQL      string
	Elapsed  time.Duration
	// Err is already fit for the user to see.
	Err error
}

// Tracer hears of every statement as it ends, possibly from several
// goroutines. A nil Tracer is valid.
type Tracer func(Statement)

// Begin starts timing a statement. Call the result when the statement ends.
func (t Tracer) Begin(database, sql string) (end func(error)) {
	start := time.Now()
	return func(err error) {
		if t != nil {
			t(Statement{Database: database, SQL: sql, Elapsed: time.Since(start), Err: err})
		}
	}
}

// WithoutErrorTexts is a tracer for statements whose errors may quote rows, or values that they are compared with.
func (t Tracer) WithoutErrorTexts() Tracer {
	if t == nil {
		return nil
	}
	return func(s Statement) {
		if s.Err != nil {
			s.Err = NewError(ClassOf(s.Err), "failed; the message is left out, as it may quote a value", "")
		}
		t(s)
	}
}
