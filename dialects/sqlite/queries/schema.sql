-- The text of every object. Indexes that come with a constraint have none.
SELECT type, name, tbl_name, sql
FROM main.sqlite_schema
WHERE sql IS NOT NULL
