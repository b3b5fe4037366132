-- Moves when a row of any catalog that is read comes, goes or changes: a new
-- version of a row has a new xmin, and a deleted one lowers a count. VACUUM and
-- ANALYZE change neither. The rare kinds have sums of their own.
-- pg_attribute outweighs the rest, and row_hashes.sql sums it as well. So it has
-- a sum of its own, which is left out once the first is known to differ from $1.
SELECT sum(hashtextextended(xmin::text, total)),
    CASE WHEN sum(hashtextextended(xmin::text, total)) = $1::numeric THEN (
        SELECT sum(hashtextextended(xmin::text, total))
        FROM (SELECT xmin, count(*) AS total FROM pg_attribute WHERE attnum > 0 OR attacl IS NOT NULL GROUP BY xmin) AS written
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
    UNION ALL SELECT xmin, count(*) FROM pg_init_privs GROUP BY xmin
    UNION ALL SELECT xmin, count(*) FROM pg_amop GROUP BY xmin
    UNION ALL SELECT xmin, count(*) FROM pg_amproc GROUP BY xmin
    UNION ALL SELECT xmin, count(*) FROM pg_ts_config_map GROUP BY xmin
    UNION ALL SELECT xmin, count(*) FROM pg_publication_rel GROUP BY xmin
    UNION ALL SELECT xmin, count(*) FROM pg_tablespace GROUP BY xmin
    UNION ALL SELECT xmin, count(*) FROM pg_language GROUP BY xmin
    -- No other rows of pg_depend change on their own.
    UNION ALL SELECT xmin, count(*) FROM pg_depend WHERE refclassid IN ('pg_extension'::regclass, 'pg_publication'::regclass) GROUP BY xmin
    -- Few may read the versions of roles.
    UNION ALL SELECT '0', hashnameextended(rolname, oid::int8) FROM pg_roles
) AS written
