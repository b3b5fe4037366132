-- ANALYZE leaves a row count at the start of each stat. That of a partial index is lower.
SELECT tbl, max(CAST(stat AS INTEGER))
FROM sqlite_stat1
WHERE tbl IS NOT NULL AND stat IS NOT NULL
GROUP BY tbl
