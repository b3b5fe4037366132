-- The unprinted defaults and generation expressions of the relations $1.
SELECT adrelid, adnum, adbin FROM pg_attrdef WHERE adrelid = ANY ($1::oid[])
