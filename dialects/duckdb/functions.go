package duckdb

import "schematree/dialects"

// functions are those that need no extension.
var functions = dialects.Functions(`ifnull(value, value); greatest(value, value); least(value, value); typeof(value);
	ceil(number); floor(number); power(number, number); random();
	string_agg(text, separator); list(value); any_value(value); arg_max(value, number); arg_min(value, number); median(number); count_if(condition);
	split_part(text, separator, n); string_split(text, separator); contains(text, text); lpad(text, n, text); md5(text);
	regexp_replace(text, pattern, text); regexp_extract(text, pattern); regexp_matches(text, pattern);
	now(); date_trunc(unit, time); date_part(unit, time); date_diff(unit, time, time); year(time); month(time); strftime(time, format); epoch(time);
	unnest(array); len(array); list_contains(array, value); generate_series(n, n); uuid()`)
