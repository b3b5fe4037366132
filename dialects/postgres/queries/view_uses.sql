-- What the views with the schemas $1 and names $2 select from, without the server's own relations.
SELECT wanted.schema, v.relkind, wanted.name, NULL, (SELECT nspname FROM pg_namespace WHERE oid = used.relnamespace), used.relname
FROM unnest($1::name[], $2::name[]) AS wanted (schema, name),
    LATERAL (
        SELECT oid, relkind FROM pg_class
        WHERE relname = wanted.name AND relnamespace = (SELECT oid FROM pg_namespace WHERE nspname = wanted.schema)
        OFFSET 0
    ) v,
    LATERAL (
        SELECT DISTINCT refobjid FROM (
            SELECT refclassid, refobjid FROM pg_depend
            WHERE classid = 'pg_rewrite'::regclass AND objid = (SELECT oid FROM pg_rewrite WHERE ev_class = v.oid AND rulename = '_RETURN')
            OFFSET 0
        ) named
        WHERE refclassid = 'pg_class'::regclass AND refobjid <> v.oid AND refobjid >= 16384::oid
    ) d,
    LATERAL (SELECT relname, relnamespace FROM pg_class WHERE oid = d.refobjid AND relkind IN ('r', 'p', 'v', 'm', 'f') OFFSET 0) used
