SELECT name, c.tableoid AS class, oid AS id,
    concat('CREATE CAST (', name, ') ',
        CASE castmethod WHEN 'b' THEN 'WITHOUT FUNCTION' WHEN 'i' THEN 'WITH INOUT' ELSE 'WITH FUNCTION ' || castfunc::regprocedure::text END,
        CASE castcontext WHEN 'a' THEN ' AS ASSIGNMENT' WHEN 'i' THEN ' AS IMPLICIT' END) AS definition
FROM pg_cast c, format('%s AS %s', castsource::regtype, casttarget::regtype) AS name
WHERE oid >= 16384::oid
