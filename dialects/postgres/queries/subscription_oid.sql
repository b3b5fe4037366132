-- The oid of the subscription "subname", if it has a comment, which is all that the oid is needed for.
SELECT objoid FROM (SELECT classoid, objoid FROM pg_description WHERE classoid = 'pg_subscription'::regclass OFFSET 0) commented
WHERE (pg_identify_object(classoid, objoid, 0)).name = quote_ident(subname)
