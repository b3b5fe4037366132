package sqlite

import "schematree/dialects"

var functions = dialects.Functions(`ifnull(value, value); iif(condition, value, value); typeof(value); random(); total(number); group_concat(text, separator);
	instr(text, text); printf(format, value); hex(value); quote(value);
	date(time); datetime(time); strftime(format, time); julianday(time); unixepoch(time);
	json_extract(json, path); json_set(json, path, value); json_valid(text); json_object(text, value); json_array(value); json_group_array(value);
	last_insert_rowid(); changes()`)
