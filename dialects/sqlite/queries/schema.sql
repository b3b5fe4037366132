-- The text of every object. Indexes that come with a constraint have none.
SELECT coalesce(type, ''), coalesce(name, ''), coalesce(tbl_name, ''), sql
FROM %s.sqlite_schema
WHERE sql IS NOT NULL
