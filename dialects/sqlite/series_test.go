//go:build sqlite_vtable

package sqlite

import "testing"

func TestViewsMayUseGenerateSeries(t *testing.T) {
	for from, want := range map[string]string{
		"generate_series(1, 3)":                                     "1 2 3",
		"generate_series(0, 10, 4)":                                 "0 4 8",
		"generate_series(5, 1, -2)":                                 "5 3 1",
		"generate_series('1', 2.5, 0)":                              "1 2",
		"generate_series(3, 1)":                                     "none",
		"generate_series(1, NULL)":                                  "none",
		"generate_series(9223372036854775806, 9223372036854775807)": "9223372036854775806 9223372036854775807",
		"generate_series WHERE stop = 3 AND start = 2":              "2 3",
		"(SELECT * FROM generate_series(7) LIMIT 2)":                "7 8",
		"generate_series(1, n), (SELECT 1 AS n UNION ALL SELECT 2)": "1 1 2",
	} {
		wantValue(t, "SELECT coalesce(group_concat(value, ' '), 'none') FROM "+from, want)
	}
}
