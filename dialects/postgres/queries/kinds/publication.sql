-- Its tables are printed later, as their filters need locks. Its schemas are found
-- through pg_depend, because their own catalog exists only from version 15 on.
SELECT pubname AS name, p.tableoid AS class, oid AS id, pubowner AS owner,
    concat('CREATE PUBLICATION ', quote_ident(pubname), CASE WHEN puballtables THEN ' FOR ALL TABLES' END,
        (SELECT ' FOR TABLES IN SCHEMA ' || string_agg(refobjid::regnamespace::text, ', ' ORDER BY refobjid::regnamespace::text COLLATE "C")
            FROM pg_depend
            WHERE classid = to_regclass('pg_catalog.pg_publication_namespace') AND refclassid = 'pg_namespace'::regclass AND objid = ANY (ARRAY(
                SELECT objid FROM pg_depend
                WHERE refclassid = p.tableoid AND refobjid = p.oid AND classid = to_regclass('pg_catalog.pg_publication_namespace')))),
        ' WITH (publish = ', quote_literal(concat_ws(', ', CASE WHEN pubinsert THEN 'insert' END, CASE WHEN pubupdate THEN 'update' END,
            CASE WHEN pubdelete THEN 'delete' END, CASE WHEN pubtruncate THEN 'truncate' END)),
        CASE WHEN pubviaroot THEN ', publish_via_partition_root = true' END,
        CASE to_jsonb(p) ->> 'pubgencols' WHEN 's' THEN ', publish_generated_columns = stored' END, ')') AS definition
FROM pg_publication p
