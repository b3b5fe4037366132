-- The CREATE statement is printed later, as its expressions need a lock. This follows it.
SELECT stxnamespace AS namespace, stxname AS name, tableoid AS class, oid AS id, stxowner AS owner,
    CASE WHEN stxstattarget >= 0
        THEN format('ALTER STATISTICS %s.%I SET STATISTICS %s', stxnamespace::regnamespace, stxname, stxstattarget) END AS definition
FROM pg_statistic_ext
