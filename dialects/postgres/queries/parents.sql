-- What the tables $1 inherit from. A partition's parent is in its listing.
SELECT i.inhrelid, (SELECT nspname FROM pg_namespace WHERE oid = parent.relnamespace), parent.relname
FROM pg_inherits i,
    LATERAL (SELECT relname, relnamespace FROM pg_class WHERE oid = i.inhparent AND relkind <> 'p' OFFSET 0) parent
WHERE i.inhrelid = ANY ($1::oid[])
ORDER BY i.inhrelid, i.inhseqno
