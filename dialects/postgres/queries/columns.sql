-- The columns of the relations $1, with their types as numbers. What is usual is sent as NULL, which
-- costs nothing to print. A column that this version of the server lacks is taken from "older".
-- A system column is among them only if it has privileges.
SELECT a.*
FROM (SELECT ''::"char" AS attcompression) older,
    LATERAL (
        SELECT attrelid, attnum, attname, atttypid, atttypmod, nullif(attcollation, 0::oid),
            CASE WHEN attlen < 0 THEN nullif(attstorage, 'x') END,
            attnotnull OR NULL, NOT attislocal OR NULL, nullif(attidentity, ''), nullif(attgenerated, ''),
            CASE WHEN attacl IS NOT NULL OR attfdwoptions IS NOT NULL OR attstattarget >= 0 OR attoptions IS NOT NULL OR attcompression <> '' THEN ARRAY[
                attacl::text,
                (SELECT ({{foreign_options}}) FROM (SELECT attfdwoptions) AS list (given)),
                CASE attcompression WHEN 'p' THEN 'pglz' WHEN 'l' THEN 'lz4' END,
                nullif(attstattarget, -1)::text,
                array_to_string(attoptions, ', ')
            ] END
        FROM pg_attribute
        WHERE attrelid = ANY ($1::oid[]) AND (attnum > 0 OR attacl IS NOT NULL) AND NOT attisdropped
    ) a
