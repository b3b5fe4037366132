-- For the columns $3 of the relation with the schema $1 and name $2: the type beneath any
-- domains, whether there are any, and the schema of the operators by which it is ordered.
WITH RECURSIVE typed (name, type, is_domain) AS (
    SELECT attname, atttypid, false FROM pg_attribute
    WHERE attname = ANY ($3::name[]) AND attrelid = (
        SELECT oid FROM pg_class WHERE relname = $2::name AND relnamespace = (SELECT oid FROM pg_namespace WHERE nspname = $1::name))
    UNION ALL
    SELECT name, typbasetype, true FROM typed, LATERAL (SELECT typbasetype FROM pg_type WHERE oid = type AND typtype = 'd' OFFSET 0) d
)
SELECT name, format('%s.%I', typnamespace::regnamespace, typname), is_domain,
    coalesce((
        SELECT oprnamespace::regnamespace::text FROM pg_opclass, pg_amop, pg_operator o
        WHERE opcintype = type AND opcdefault AND opcmethod = 403
          AND (amopfamily, amoplefttype, amoprighttype, amopstrategy) = (opcfamily, type, type, 3) AND o.oid = amopopr
    ), 'pg_catalog')
FROM typed, LATERAL (SELECT typnamespace, typname FROM pg_type WHERE oid = type AND typtype <> 'd' OFFSET 0) base
