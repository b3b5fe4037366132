package assist_test

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"schematree/explorer/lsp/assist"
	"schematree/explorer/sqlscope"
)

func candidatesOf(schema *assist.Schema, marked string, kind assist.Kind) (typing sqlscope.Typing, found []assist.Candidate) {
	text, offset := cursor(marked)
	if typing, ok := new(sqlscope.Finder).TypingAt(schema.Policy, text, offset); ok {
		found, _ = schema.Complete(typing, new(assist.Names))
		return typing, slices.DeleteFunc(found, func(c assist.Candidate) bool { return c.Kind != kind })
	}
	return typing, nil
}

func TestKeywordsFitThePlace(t *testing.T) {
	schema := shop(t)
	schema.System.Keywords = []string{"returning"}
	for marked, want := range map[string]string{
		`sel|`:                                   `select`,
		`select 1; D|`:                           `DELETE FROM; DROP`,
		`insert |`:                               `INTO`,
		`select d|`:                              `distinct`,
		`select * |`:                             `FROM; AS…`,
		`select o.* f|`:                          `from`,
		`select distinct count(*) f|`:            `from`,
		`select id, f|`:                          `false`,
		`select * from orders o w|`:              `where`,
		`select * from orders o|`:                `order by`,
		`select * from w|`:                       ``,
		`select * from orders left |`:            `JOIN; OUTER JOIN`,
		`select * from orders join customers o|`: `on`,
		`select * from orders cross join customers o|`:           `order by`,
		`select * from orders where id i|`:                       `is null; is not null; in; intersect`,
		`select * from orders where id is not |`:                 `NULL; TRUE; FALSE`,
		`select * from orders where id not |`:                    `IN; LIKE; BETWEEN`,
		`select * from orders where id is distinct from 1 j|`:    ``,
		`select * from orders where id in (s|`:                   `select`,
		`select * from orders where id in (select 1 from t) gr|`: `group by`,
		`select * from orders where (id > 1 o|`:                  `or`,
		`select * from orders order by id |`:                     `DESC; ASC; LIMIT`,
		`select case when id > 1 then 2 e|`:                      `else; end`,
		`select case when id > 1 then 2 end f|`:                  `from`,
		`with w as (select 1) |`:                                 `SELECT`,
		`update orders |`:                                        `SET`,
		`update orders set |`:                                    ``,
		`update orders set total = 1 |`:                          `WHERE; RETURNING`,
		`insert into orders (id) |`:                              `VALUES; SELECT`,
		`select o.| from orders o`:                               ``,
		`alter table orders drop |`:                              ``,
		`select id as |`:                                         ``,
		`select 'a'|`:                                            ``,
		`select "n|`:                                             ``,
		`create table t (a int references orders on delete |`:    ``,
		`create table t (a int |`:                                ``,
	} {
		var words []string
		_, found := candidatesOf(schema, marked, assist.Keyword)
		for _, candidate := range found {
			words = append(words, candidate.SQL)
		}
		got := strings.Join(words, "; ")
		if first, isStart := strings.CutSuffix(want, "…"); got != want && (!isStart || !strings.HasPrefix(got, first)) {
			t.Errorf("%s\n got %s\nwant %s", marked, got, want)
		}
	}
}

func TestSchemaNamesComeBeforeTheEnginesOwn(t *testing.T) {
	schema := shop(t)
	schema.System.Functions = []string{"trim(text)", "lower(text)"}
	typing, _ := candidatesOf(schema, "select t| from orders", assist.BuiltIn)
	var got []string
	found, _ := schema.Complete(typing, new(assist.Names))
	for _, candidate := range found {
		got = append(got, candidate.SQL)
	}
	if want := []string{"total", "tax", "customer_id", "true", "trim"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestEveryFunctionAndLabelRuns(t *testing.T) {
	const inline = "CREATE TABLE moods (n int, mood ENUM('ok', 'it''s bad'), note text)"
	for name, test := range map[string]struct {
		engine        engine
		script, array string
	}{
		"postgres": {onPostgres, `CREATE SCHEMA "My"; CREATE TYPE "My".mood AS ENUM ('ok', 'it''s bad');
			CREATE TABLE moods (n int, mood "My".mood, note "My".mood[])`, "ARRAY[1]"},
		"mysql":  {onMySQL, inline, ""},
		"duckdb": {onDuckDB, inline, "[1]"},
		"sqlite": {onSQLite, "CREATE TABLE moods (n int)", ""},
	} {
		t.Run(name, func(t *testing.T) {
			schema, run := test.engine(t, test.script)
			arguments := map[string]string{
				"value": "1", "number": "1.5", "n": "1", "text": "'a'", "separator": "','", "pattern": "'a'", "condition": "1 = 1",
				"time": "CURRENT_DATE", "unit": "'day'", "format": "'%Y'", "json": "'[1]'", "path": "'$[0]'", "array": test.array,
			}
			_, functions := candidatesOf(schema, "SELECT |", assist.BuiltIn)
			for _, function := range functions {
				call := regexp.MustCompile(`\b[a-z]+\b`).ReplaceAllStringFunc(function.Detail[len(function.SQL):], func(word string) string {
					if argument, isPlaceholder := arguments[word]; isPlaceholder {
						return argument
					}
					return word
				})
				if err := run("SELECT " + function.SQL + strings.Replace(call, "OVER ()", "OVER (ORDER BY n) FROM moods", 1)); err != nil {
					t.Errorf("%s: %v", function.Detail, err)
				}
			}
			if len(functions) < 50 {
				t.Errorf("only %d functions are offered", len(functions))
			}
			if name == "sqlite" {
				return
			}
			for marked, want := range map[string]int{
				"SELECT 1 FROM moods WHERE mood = '|'":                        2,
				"SELECT 1 FROM moods m WHERE m.mood <> 'IT| AND n = 1":        1,
				"SELECT 1 FROM moods WHERE mood NOT IN ('ok', |)":             2,
				"SELECT 1 FROM (SELECT mood AS m FROM moods) t WHERE m = o|":  1,
				"UPDATE moods SET n = 1, mood = 'o|k'":                        1,
				"INSERT INTO moods (mood, n) VALUES ('ok', abs(1)), ('|', 2)": 2,
				"INSERT INTO moods VALUES (coalesce(1, 2), '|', NULL)":        2,
				"INSERT INTO moods (mood, note) VALUES ('ok', '|')":           0,
				"SELECT 1 FROM moods WHERE note = '|'":                        0,
				"SELECT 1 FROM moods WHERE mood = 'ok'|":                      0,
			} {
				typing, labels := candidatesOf(schema, marked, assist.Label)
				if len(labels) != want {
					t.Errorf("%s gets %v", marked, labels)
				}
				for _, label := range labels {
					text, _ := cursor(marked)
					if err := run(text[:typing.Start] + label.SQL + text[typing.End:]); err != nil {
						t.Errorf("%s with %s: %v", marked, label.SQL, err)
					}
				}
			}
		})
	}
}
