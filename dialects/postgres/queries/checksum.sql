-- Moves when a row of any catalog that is read comes, goes or changes: a new
-- version of a row has a new xmin, and a deleted one lowers a count. VACUUM and
-- ANALYZE change neither. pg_attrdef and pg_depend never change on their own.
SELECT sum(hashtextextended(xmin::text, total))
FROM (
    SELECT xmin, count(*) AS total FROM pg_attribute GROUP BY xmin
    UNION ALL SELECT xmin, count(*) FROM pg_class GROUP BY xmin
    UNION ALL SELECT xmin, count(*) FROM pg_namespace GROUP BY xmin
    UNION ALL SELECT xmin, count(*) FROM pg_type GROUP BY xmin
    UNION ALL SELECT xmin, count(*) FROM pg_enum GROUP BY xmin
    UNION ALL SELECT xmin, count(*) FROM pg_range GROUP BY xmin
    UNION ALL SELECT xmin, count(*) FROM pg_proc GROUP BY xmin
    UNION ALL SELECT xmin, count(*) FROM pg_aggregate GROUP BY xmin
    UNION ALL SELECT xmin, count(*) FROM pg_constraint GROUP BY xmin
    UNION ALL SELECT xmin, count(*) FROM pg_index GROUP BY xmin
    UNION ALL SELECT xmin, count(*) FROM pg_trigger GROUP BY xmin
    UNION ALL SELECT xmin, count(*) FROM pg_rewrite GROUP BY xmin
    -- A policy names roles, whose own catalog few may read.
    UNION ALL SELECT xmin, hashtextextended(polroles::regrole[]::text, oid::int8) FROM pg_policy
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
) AS written
