-- Prints pieces of SQL. The pretty form of a AND (b AND c) would replay as another
-- expression, so a piece that may hold such a one is also printed with every parenthesis.
SELECT (
    SELECT ARRAY[position::text, printed, CASE
        WHEN kind IN ('generated', 'constraint', 'policy', 'view') AND printed COLLATE "C" ~ ' AND .* AND | OR .* OR '
        THEN (SELECT {{text}} FROM (SELECT false) AS form (pretty))
    END]
    FROM (SELECT {{text}} FROM (SELECT true) AS form (pretty) OFFSET 0) AS piece (printed))
FROM unnest($1::text[], $2::oid[], $3::int[]) WITH ORDINALITY AS wanted (kind, id, part, position),
    -- Names in public are printed bare. It joins the search path only now that this query is planned.
    set_config('search_path', 'pg_catalog, public, pg_temp', true)
