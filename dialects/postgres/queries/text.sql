-- One piece of SQL, with or without the parentheses that "pretty" drops. NULL means
-- that the piece has gone. Most cases wait behind an exclusive lock on the table.
CASE kind
    -- Without its relation an expression takes no lock, and a default names no column.
    WHEN 'default' THEN (SELECT pg_get_expr(adbin, 0) FROM pg_attrdef WHERE adrelid = id AND adnum = part)
    WHEN 'generated' THEN (SELECT pg_get_expr(adbin, adrelid, pretty) FROM pg_attrdef WHERE adrelid = id AND adnum = part)
    -- The server leaves out the parameters of a key's index.
    WHEN 'key' THEN regexp_replace(pg_get_constraintdef(id, true), '( DEFERRABLE)?( INITIALLY DEFERRED)?$', concat((
        SELECT ' WITH (' || array_to_string(reloptions, ', ') || ')'
        FROM pg_class WHERE oid = (SELECT conindid FROM pg_constraint WHERE oid = id)), E'\\&'))
    WHEN 'constraint' THEN pg_get_constraintdef(id, pretty)
    WHEN 'index' THEN pg_get_indexdef(id, part, part > 0)
    WHEN 'predicate' THEN (SELECT pg_get_expr(indpred, indrelid, true) FROM pg_index WHERE indexrelid = id)
    WHEN 'trigger' THEN pg_get_triggerdef(id)
    WHEN 'policy' THEN (SELECT pg_get_expr(CASE part WHEN 0 THEN polqual ELSE polwithcheck END, polrelid, pretty) FROM pg_policy WHERE oid = id)
    WHEN 'rule' THEN pg_get_ruledef(id)
    WHEN 'partition key' THEN pg_get_partkeydef(id)
    WHEN 'partition bound' THEN (SELECT pg_get_expr(relpartbound, 0) FROM pg_class WHERE oid = id)
    WHEN 'view' THEN pg_get_viewdef(id, pretty)
    WHEN 'routine' THEN pg_get_functiondef(id)
    WHEN 'statistics' THEN pg_get_statisticsobjdef(id)
    -- A column that this version of the server lacks is taken from "older".
    WHEN 'published tables' THEN (
        SELECT coalesce(string_agg(member, E',\n    ' ORDER BY member COLLATE "C"), '')
        FROM (SELECT NULL::int2vector AS prattrs, NULL::pg_node_tree AS prqual) older,
            LATERAL (
                SELECT concat('ONLY ', prrelid::regclass,
                    (SELECT ' (' || string_agg(quote_ident(attname), ', ' ORDER BY attnum) || ')'
                        FROM pg_attribute WHERE attrelid = prrelid AND attnum = ANY (prattrs)),
                    ' WHERE (' || pg_get_expr(prqual, prrelid) || ')') AS member
                FROM pg_publication_rel WHERE prpubid = id
            ) members)
END
