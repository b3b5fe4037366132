-- The columns of the relations $1 that share each expression, and whether it calls nextval.
SELECT array_agg(adrelid), array_agg(adnum), strpos(adbin::text, ':funcid 1574 ') > 0
FROM pg_attrdef
WHERE adrelid = ANY ($1::oid[])
GROUP BY adbin
