-- Prints pieces of SQL. NULL means that the piece has gone. Most cases wait
-- behind an exclusive lock on the table.
SELECT ARRAY[position::text, CASE kind
    -- Without its relation an expression takes no lock, and a default names no column.
    WHEN 'default' THEN (SELECT pg_get_expr(adbin, 0) FROM pg_attrdef WHERE adrelid = id AND adnum = part)
    WHEN 'generated' THEN (SELECT pg_get_expr(adbin, adrelid, true) FROM pg_attrdef WHERE adrelid = id AND adnum = part)
    -- The server leaves out the parameters of a key's index.
    WHEN 'key' THEN regexp_replace(pg_get_constraintdef(id, true), '( DEFERRABLE)?( INITIALLY DEFERRED)?$', concat((
        SELECT ' WITH (' || array_to_string(reloptions, ', ') || ')'
        FROM pg_class WHERE oid = (SELECT conindid FROM pg_constraint WHERE oid = id)), E'\\&'))
    WHEN 'constraint' THEN pg_get_constraintdef(id, true)
    WHEN 'index' THEN pg_get_indexdef(id, part, part > 0)
    WHEN 'predicate' THEN (SELECT pg_get_expr(indpred, indrelid, true) FROM pg_index WHERE indexrelid = id)
    WHEN 'trigger' THEN pg_get_triggerdef(id)
    WHEN 'policy' THEN (
        SELECT concat_ws(' ',
            CASE WHEN NOT polpermissive THEN 'AS RESTRICTIVE' END,
            'FOR', CASE polcmd WHEN 'r' THEN 'SELECT' WHEN 'a' THEN 'INSERT' WHEN 'w' THEN 'UPDATE' WHEN 'd' THEN 'DELETE' ELSE 'ALL' END,
            (SELECT 'TO ' || string_agg(quote_ident(name), ', ' ORDER BY name)
                FROM (SELECT DISTINCT pg_get_userbyid(role) AS name FROM unnest(polroles) AS role WHERE role <> 0::oid) AS roles),
            'USING (' || pg_get_expr(polqual, polrelid, true) || ')',
            'WITH CHECK (' || pg_get_expr(polwithcheck, polrelid, true) || ')')
        FROM pg_policy WHERE oid = id)
    WHEN 'rule' THEN pg_get_ruledef(id) || (
        SELECT CASE WHEN ev_enabled = 'D' THEN format(E'\n\nALTER TABLE %s DISABLE RULE %I', ev_class::regclass, rulename) ELSE '' END
        FROM pg_rewrite WHERE oid = id)
    WHEN 'partition key' THEN pg_get_partkeydef(id)
    WHEN 'partition bound' THEN (SELECT pg_get_expr(relpartbound, 0) FROM pg_class WHERE oid = id)
    WHEN 'view' THEN pg_get_viewdef(id, true)
    WHEN 'routine' THEN pg_get_functiondef(id)
END]
FROM unnest($1::text[], $2::oid[], $3::int[]) WITH ORDINALITY AS wanted (kind, id, part, position),
    -- Names in public are printed bare. It joins the search path only now that this query is planned.
    set_config('search_path', 'pg_catalog, public, pg_temp', true)
