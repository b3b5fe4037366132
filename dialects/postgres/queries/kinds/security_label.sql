SELECT concat(o.type, ' ', o.identity) AS name, provider AS signature,
    format('SECURITY LABEL FOR %I ON %s %s IS %L', provider,
        CASE WHEN objsubid > 0 THEN 'COLUMN' ELSE upper(o.type COLLATE "C") END, o.identity, label) AS definition
FROM pg_seclabel, pg_identify_object(classoid, objoid, objsubid) AS o
WHERE objoid >= 16384::oid AND classoid <> 'pg_largeobject'::regclass
