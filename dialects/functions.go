package dialects

import "strings"

// commonFunctions are those of every engine.
const commonFunctions = `count(value); sum(number); avg(number); min(value); max(value); coalesce(value, value); nullif(value, value);
	abs(number); round(number, n); lower(text); upper(text); length(text); trim(text); ltrim(text); rtrim(text);
	substr(text, n, n); replace(text, text, text); concat(text, text); concat_ws(separator, text, text);
	row_number() OVER (); rank() OVER (); dense_rank() OVER (); ntile(n) OVER (); lag(value) OVER (); lead(value) OVER ();
	first_value(value) OVER (); last_value(value) OVER ()`

// Functions returns the calls that every engine knows, and then an engine's own, which semicolons separate.
func Functions(own string) []string {
	calls := strings.Split(commonFunctions+";"+own, ";")
	for i, call := range calls {
		calls[i] = strings.TrimSpace(call)
	}
	return calls
}
