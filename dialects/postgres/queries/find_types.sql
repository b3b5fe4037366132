-- As find_relations.sql, followed by an enum's labels and a composite type's relation.
SELECT wanted.schema, 'T', t.typname, NULL, t.oid, pg_get_userbyid(t.typowner), t.typacl,
    CASE t.typtype
        WHEN 'e' THEN ARRAY['category', 'enum']
        WHEN 'c' THEN ARRAY['category', 'composite']
        WHEN 'p' THEN ARRAY['category', 'shell']
        WHEN 'd' THEN ARRAY[
            'category', 'domain',
            'base type', format_type(t.typbasetype, t.typtypmod),
            'collation', CASE WHEN t.typcollation <> (SELECT typcollation FROM pg_type WHERE oid = t.typbasetype)
                THEN t.typcollation::regcollation::text ELSE '' END,
            'default', coalesce(pg_get_expr(t.typdefaultbin, 0), ''),
            'not null', CASE WHEN t.typnotnull THEN 'yes' ELSE '' END]
        WHEN 'r' THEN ARRAY['category', 'range', 'settings', (
            SELECT concat_ws(', ',
                'subtype = ' || format_type(rngsubtype, NULL),
                (SELECT format('subtype_opclass = %s.%I', opcnamespace::regnamespace, opcname)
                    FROM pg_opclass WHERE oid = rngsubopc AND NOT opcdefault),
                CASE WHEN rngcollation <> (SELECT typcollation FROM pg_type WHERE oid = rngsubtype)
                    THEN 'collation = ' || rngcollation::regcollation::text END,
                'canonical = ' || nullif(rngcanonical::text, '-'),
                'subtype_diff = ' || nullif(rngsubdiff::text, '-'),
                (SELECT format('multirange_type_name = %s.%I', typnamespace::regnamespace, typname) FROM pg_type
                    WHERE oid = (to_jsonb(r) ->> 'rngmultitypid')::oid AND (typnamespace <> t.typnamespace OR typname::text <> CASE
                        WHEN strpos(t.typname::text, 'range') > 0 THEN regexp_replace(t.typname::text, 'range', 'multirange')
                        ELSE t.typname::text || '_multirange' END)))
            FROM pg_range r WHERE rngtypid = t.oid)]
        ELSE ARRAY['category', 'base', 'settings', concat_ws(', ',
            'input = ' || t.typinput::text,
            'output = ' || t.typoutput::text,
            'receive = ' || nullif(t.typreceive::text, '-'),
            'send = ' || nullif(t.typsend::text, '-'),
            'typmod_in = ' || nullif(t.typmodin::text, '-'),
            'typmod_out = ' || nullif(t.typmodout::text, '-'),
            'analyze = ' || nullif(t.typanalyze::text, '-'),
            'subscript = ' || nullif(to_jsonb(t) ->> 'typsubscript', '-'),
            'default = ' || quote_literal(t.typdefault),
            'element = ' || format_type(nullif(t.typelem, 0::oid), NULL),
            'delimiter = ' || quote_literal(nullif(t.typdelim, ',')::text),
            'category = ' || quote_literal(nullif(t.typcategory, 'U')::text),
            CASE WHEN t.typispreferred THEN 'preferred = true' END,
            'internallength = ' || CASE WHEN t.typlen < 0 THEN 'variable' ELSE t.typlen::text END,
            CASE WHEN t.typbyval THEN 'passedbyvalue' END,
            'alignment = ' || CASE t.typalign WHEN 'c' THEN 'char' WHEN 's' THEN 'int2' WHEN 'i' THEN 'int4' ELSE 'double' END,
            'storage = ' || CASE t.typstorage WHEN 'p' THEN 'plain' WHEN 'e' THEN 'external' WHEN 'm' THEN 'main' ELSE 'extended' END,
            CASE WHEN t.typcollation <> 0::oid THEN 'collatable = true' END)]
    END,
    ARRAY(SELECT enumlabel FROM pg_enum WHERE enumtypid = t.oid ORDER BY enumsortorder),
    t.typrelid, (SELECT relnatts FROM pg_class WHERE oid = t.typrelid)
FROM unnest($1::name[], $2::name[]) AS wanted (schema, name),
    LATERAL (
        SELECT * FROM pg_type
        WHERE typname = wanted.name AND typnamespace = (SELECT oid FROM pg_namespace WHERE nspname = wanted.schema)
        OFFSET 0
    ) t
WHERE t.typtype IN ('e', 'd', 'r') OR NOT t.typisdefined
    OR t.typtype = 'b' AND (t.typelem = 0::oid OR t.typlen <> -1)
    OR (SELECT relkind FROM pg_class WHERE oid = t.typrelid) = 'c'
