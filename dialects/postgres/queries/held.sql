-- The rows of a confined query, after one that stands for nothing. The server
-- copies them all from the setting when it is asked for that first one.
SELECT * FROM pg_catalog.unnest(pg_catalog.array_prepend(NULL,
    (CASE WHEN pg_catalog.current_setting('schematree.rows', true) OPERATOR(pg_catalog.<>) ''
        THEN pg_catalog.current_setting('schematree.rows', true) END)::pg_catalog.text[]))
