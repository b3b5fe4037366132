-- The columns of one view or virtual table. Asking for many at once would
-- fail as a whole on one broken view or missing module.
SELECT name, type
FROM pragma_table_xinfo(?, ?)
WHERE hidden <> 1
ORDER BY cid
