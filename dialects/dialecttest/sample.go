package dialecttest

import (
	"fmt"
	"strings"
)

// awkward holds names that break quoting, patterns, splitting on dots, and trimming.
var awkward = []string{"ct_a.b", "ct_%", "ct_q\"u'o`t]e", "ct_Mixed Case", "ct_日本語", "ct_;--/*", `ct_back\slash`, "ct_?$1", " ct_lead"}

// longText takes more bytes than characters.
var longText = strings.Repeat("é", PreviewWidth+50)

// sample returns SQL that every engine accepts.
func (s *Session) sample() []string {
	statements := []string{
		`CREATE TABLE ct_parent (a INTEGER NOT NULL, b VARCHAR(20) NOT NULL, code INTEGER, PRIMARY KEY (b, a), UNIQUE (code))`,
		`CREATE TABLE ct_child (
			id INTEGER NOT NULL, x INTEGER, y VARCHAR(20), z INTEGER DEFAULT 7,
			blank VARCHAR(20) DEFAULT '', word VARCHAR(20) DEFAULT 'NULL', boss INTEGER,
			PRIMARY KEY (id), CHECK (z < 100),
			FOREIGN KEY (y, x) REFERENCES ct_parent (b, a), FOREIGN KEY (boss) REFERENCES ct_child (id))`,
		`CREATE UNIQUE INDEX ct_by_z ON ct_child (z, id)`,
		`CREATE VIEW ct_pairs AS SELECT c.id, p.code FROM ct_child c JOIN ct_parent p ON p.a = c.x`,
		`CREATE VIEW ct_top AS SELECT code FROM ct_pairs`,
		`CREATE TABLE ct_rows (n INTEGER, absent INTEGER, blank VARCHAR(5), fits VARCHAR(500), cut VARCHAR(500))`,
	}
	rows := make([]string, PreviewRows+20)
	for i := range rows {
		rows[i] = fmt.Sprintf("(42, NULL, '', '%s', '%s')", strings.Repeat("é", PreviewWidth), longText)
	}
	statements = append(statements, "INSERT INTO ct_rows VALUES "+strings.Join(rows, ", "))
	for _, name := range awkward {
		statements = append(statements, fmt.Sprintf(
			`CREATE TABLE %[1]s (%[1]s INTEGER NOT NULL, %[2]s INTEGER, PRIMARY KEY (%[1]s), FOREIGN KEY (%[2]s) REFERENCES %[1]s (%[1]s))`,
			s.traits.Policy.Quote(name), s.traits.Policy.Quote("select")))
	}
	return statements
}
