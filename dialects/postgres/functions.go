package postgres

import "schematree/dialects"

var functions = dialects.Functions(`greatest(value, value); least(value, value); ceil(number); floor(number); power(number, number); random();
	string_agg(text, separator); array_agg(value); bool_and(condition); bool_or(condition);
	split_part(text, separator, n); strpos(text, text); lpad(text, n); initcap(text); format(text, value); md5(text);
	regexp_replace(text, pattern, text); regexp_match(text, pattern); string_to_array(text, separator);
	now(); age(time, time); date_trunc(unit, time); date_part(unit, time); extract(year FROM time); to_char(time, format); to_timestamp(number);
	unnest(array); cardinality(array); array_to_string(array, separator); generate_series(n, n);
	to_jsonb(value); jsonb_agg(value); jsonb_build_object(text, value); jsonb_array_elements(json); jsonb_typeof(json); gen_random_uuid()`)
