-- The columns of the relations $1, with their types as numbers. What is
-- usual is sent as NULL, which costs nothing to print.
SELECT attrelid, attnum, attname, atttypid, atttypmod, nullif(attcollation, 0::oid),
    attnotnull OR NULL, NOT attislocal OR NULL, nullif(attidentity, ''), nullif(attgenerated, ''),
    CASE WHEN attfdwoptions IS NOT NULL THEN (
        SELECT 'OPTIONS (' || string_agg(format('%I %L', option_name, option_value), ', ') || ')' FROM pg_options_to_table(attfdwoptions)
    ) END
FROM pg_attribute
WHERE attrelid = ANY ($1::oid[]) AND attnum > 0 AND NOT attisdropped
