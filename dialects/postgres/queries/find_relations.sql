-- Finds relations by their schemas $1 and names $2. Like the other searches it
-- gives schema, kind, name, signature, oid, owner, privileges, and options as names and values.
-- Here and elsewhere OFFSET 0 fixes the order of a join.
SELECT wanted.schema, c.relkind, c.relname, NULL, c.oid, pg_get_userbyid(c.relowner), c.relacl,
    CASE WHEN c.relpersistence = 'u' OR c.relam NOT IN (0::oid, 2::oid) OR c.reloptions IS NOT NULL OR c.relkind = 'f'
        OR c.relrowsecurity OR c.relforcerowsecurity OR c.relreplident <> 'd' AND c.relkind IN ('r', 'p', 'm')
        OR c.reltablespace <> 0::oid OR c.reloftype <> 0::oid OR c.toast_options IS NOT NULL THEN ARRAY[
        'unlogged', CASE WHEN c.relpersistence = 'u' THEN 'yes' ELSE '' END,
        'access method', coalesce((SELECT quote_ident(amname) FROM pg_am WHERE oid = c.relam AND amname <> 'heap'), ''),
        'parameters', coalesce((
            SELECT string_agg(format('%I = %L', option_name, option_value), ', ') FROM pg_options_to_table(c.reloptions)), ''),
        'toast parameters', coalesce((
            SELECT string_agg(format('toast.%I = %L', option_name, option_value), ', ') FROM pg_options_to_table(c.toast_options)), ''),
        'tablespace', coalesce((SELECT quote_ident(spcname) FROM pg_tablespace WHERE oid = c.reltablespace), ''),
        'of type', coalesce((SELECT format('%s.%I', typnamespace::regnamespace, typname) FROM pg_type WHERE oid = c.reloftype), ''),
        'row security', CASE WHEN c.relrowsecurity THEN 'yes' ELSE '' END,
        'force row security', CASE WHEN c.relforcerowsecurity THEN 'yes' ELSE '' END,
        'replica identity', CASE
            WHEN c.relkind NOT IN ('r', 'p', 'm') OR c.relreplident = 'd' THEN ''
            WHEN c.relreplident = 'f' THEN 'FULL'
            ELSE coalesce((
                SELECT 'USING INDEX ' || quote_ident((SELECT relname FROM pg_class WHERE oid = indexrelid))
                FROM pg_index WHERE indrelid = c.oid AND indisreplident),
                CASE WHEN c.relreplident = 'n' OR has_table_privilege('pg_index', 'SELECT') THEN 'NOTHING' END, '')
        END,
        'server', coalesce((
            SELECT quote_ident(srvname) FROM pg_foreign_server
            WHERE oid = (SELECT ftserver FROM pg_foreign_table WHERE ftrelid = c.oid)), ''),
        'foreign options', (SELECT ({{foreign_options}}) FROM (SELECT ftoptions FROM pg_foreign_table WHERE ftrelid = c.oid) AS list (given))
    ] END,
    c.relnatts, c.relkind = 'p', c.relispartition
FROM (SELECT schema, array_agg(name) AS names FROM unnest($1::name[], $2::name[]) AS ref (schema, name) GROUP BY schema) wanted,
    LATERAL (
        SELECT oid, relname, relkind, relpersistence, relam, reloptions, relnatts, relispartition,
            relrowsecurity, relforcerowsecurity, relreplident, relowner, relacl, reltablespace, reloftype,
            CASE WHEN reltoastrelid <> 0::oid THEN (SELECT reloptions FROM pg_class WHERE oid = main.reltoastrelid) END AS toast_options
        FROM pg_class main
        WHERE relname = ANY (wanted.names) AND relnamespace = (SELECT oid FROM pg_namespace WHERE nspname = wanted.schema)
          AND relkind IN ('r', 'p', 'v', 'm', 'f', 'S')
        OFFSET 0
    ) c
