-- Prints each distinct type, a collation that is not the type's own, and the type's storage as in columns.sql.
SELECT id, modifier, coll,
    nullif(format_type(id, modifier), '???'),
    CASE WHEN coll <> (SELECT typcollation FROM pg_type WHERE oid = id) THEN coll::regcollation::text END,
    (SELECT nullif(typstorage, 'x') FROM pg_type WHERE oid = id AND typlen < 0)
FROM unnest($1::oid[], $2::int[], $3::oid[]) AS used (id, modifier, coll)
