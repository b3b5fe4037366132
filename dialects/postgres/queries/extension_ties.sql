-- What is marked DEPENDS ON EXTENSION: a routine or a relation, and the kind and name of its part if it is that.
SELECT CASE WHEN t.tgrelid IS NULL THEN classid ELSE 'pg_class'::regclass::oid END, coalesce(i.indrelid, t.tgrelid, objid),
    CASE WHEN i.indrelid IS NOT NULL THEN 'index' WHEN t.tgrelid IS NOT NULL THEN 'trigger' END,
    coalesce(i.name, t.tgname), (SELECT quote_ident(extname) FROM pg_extension WHERE oid = refobjid) COLLATE "C"
FROM pg_depend
LEFT JOIN LATERAL (
    SELECT indrelid, (SELECT relname FROM pg_class WHERE oid = objid) AS name
    FROM pg_index WHERE indexrelid = objid AND classid = 'pg_class'::regclass OFFSET 0
) i ON true
LEFT JOIN LATERAL (SELECT tgrelid, tgname FROM pg_trigger WHERE oid = objid AND classid = 'pg_trigger'::regclass OFFSET 0) t ON true
WHERE refclassid = 'pg_extension'::regclass AND deptype = 'x'
ORDER BY 3, 4, 5
