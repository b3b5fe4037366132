package mysql

import "schematree/dialects"

// functions are those that both servers have.
var functions = dialects.Functions(`ifnull(value, value); if(condition, value, value); greatest(value, value); least(value, value);
	ceil(number); floor(number); power(number, number); rand(); group_concat(text);
	char_length(text); instr(text, text); substring_index(text, separator, n); lpad(text, n, text); regexp_replace(text, pattern, text);
	now(); curdate(); date(time); year(time); month(time); datediff(time, time); date_format(time, format); str_to_date(text, format);
	date_add(time, INTERVAL n DAY); date_sub(time, INTERVAL n DAY); timestampdiff(DAY, time, time); unix_timestamp(time); from_unixtime(number);
	json_extract(json, path); json_unquote(json); json_object(text, value); json_array(value); json_arrayagg(value); last_insert_id(); uuid()`)
