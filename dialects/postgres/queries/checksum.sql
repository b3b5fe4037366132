-- Moves when a row of any catalog that is read comes, goes or changes: a new
-- version of a row has a new xmin, and a deleted one lowers a count. VACUUM and
-- ANALYZE change neither. pg_depend never changes on its own.
-- pg_attribute outweighs the rest, and row_hashes.sql sums it as well. So it has
-- a sum of its own, which is left out once the first is known to differ from $1.
SELECT sum(hashtextextended(xmin::text, total)),
    CASE WHEN sum(hashtextextended(xmin::text, total)) = $1::numeric THEN (
        SELECT sum(hashtextextended(xmin::text, total))
        FROM (SELECT xmin, count(*) AS total FROM pg_attribute WHERE attnum > 0 GROUP BY xmin) AS written
    ) END
FROM (
    SELECT xmin, count(*) AS total FROM pg_class GROUP BY xmin
    UNION ALL SELECT xmin, count(*) FROM pg_attrdef GROUP BY xmin
    UNION ALL SELECT xmin, count(*) FROM pg_namespace GROUP BY xmin
    UNION ALL SELECT xmin, count(*) FROM pg_type GROUP BY xmin
    UNION ALL SELECT xmin, count(*) FROM pg_enum GROUP BY xmin
    UNION ALL SELECT xmin, count(*) FROM pg_range GROUP BY xmin
    UNION ALL SELECT xmin, count(*) FROM pg_proc GROUP BY xmin
    UNION ALL SELECT xmin, count(*) FROM pg_aggregate GROUP BY xmin
    UNION ALL SELECT xmin, count(*) FROM pg_constraint GROUP BY xmin
    -- Early releases of version 13 set indisvalid in place.
    UNION ALL SELECT xmin, count(*) + coalesce(sum(indexrelid::int8) FILTER (WHERE NOT indisvalid), 0)::int8 FROM pg_index GROUP BY xmin
    UNION ALL SELECT xmin, count(*) FROM pg_trigger GROUP BY xmin
    UNION ALL SELECT xmin, count(*) FROM pg_rewrite GROUP BY xmin
    UNION ALL SELECT xmin, count(*) FROM pg_policy GROUP BY xmin
    UNION ALL SELECT xmin, count(*) FROM pg_description GROUP BY xmin
    UNION ALL SELECT xmin, count(*) FROM pg_inherits GROUP BY xmin
    UNION ALL SELECT xmin, count(*) FROM pg_partitioned_table GROUP BY xmin
    UNION ALL SELECT xmin, count(*) FROM pg_sequence GROUP BY xmin
    UNION ALL SELECT xmin, count(*) FROM pg_foreign_table GROUP BY xmin
    -- These are only named in the text of other objects.
    UNION ALL SELECT xmin, count(*) FROM pg_collation GROUP BY xmin
    UNION ALL SELECT xmin, count(*) FROM pg_operator GROUP BY xmin
    UNION ALL SELECT xmin, count(*) FROM pg_opclass GROUP BY xmin
    UNION ALL SELECT xmin, count(*) FROM pg_opfamily GROUP BY xmin
    UNION ALL SELECT xmin, count(*) FROM pg_ts_config GROUP BY xmin
    UNION ALL SELECT xmin, count(*) FROM pg_ts_dict GROUP BY xmin
    UNION ALL SELECT xmin, count(*) FROM pg_language GROUP BY xmin
    UNION ALL SELECT xmin, count(*) FROM pg_foreign_server GROUP BY xmin
    UNION ALL SELECT xmin, count(*) FROM pg_cast GROUP BY xmin
    -- Few may read the versions of roles.
    UNION ALL SELECT '0', hashnameextended(rolname, oid::int8) FROM pg_roles
) AS written
