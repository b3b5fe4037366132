-- Prints each distinct type, and a collation that is not the type's own.
SELECT id, modifier, coll,
    nullif(format_type(id, modifier), '???'),
    CASE WHEN coll <> (SELECT typcollation FROM pg_type WHERE oid = id) THEN coll::regcollation::text END
FROM unnest($1::oid[], $2::int[], $3::oid[]) AS used (id, modifier, coll)
