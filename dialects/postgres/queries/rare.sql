-- The objects of one rare kind, in the schemas $1 and with the name $2. Its query, from kinds/,
-- takes the place of rare_kind. A column that the query leaves out is taken from "usual".
SELECT o.schema, o.name, o.signature, o.id,
    (SELECT description FROM pg_description WHERE objoid = o.id AND classoid = o.class AND objsubid = 0),
    (SELECT extname FROM pg_extension WHERE oid >= 16384::oid AND oid = (
        SELECT refobjid FROM pg_depend WHERE classid = o.class AND objid = o.id AND deptype = 'e' LIMIT 1)),
    o.securable, pg_get_userbyid(o.owner), o.acl,
    coalesce(o.initial, (SELECT initprivs FROM pg_init_privs WHERE objoid = o.id AND classoid = o.class AND objsubid = 0)),
    o.definition, o.options
FROM (
        SELECT NULL::oid AS namespace, NULL AS signature, NULL::oid AS class, NULL::oid AS id, NULL::oid AS owner,
            NULL AS securable, NULL::aclitem[] AS acl, NULL::aclitem[] AS initial, NULL AS definition, NULL::text[] AS options
    ) usual,
    LATERAL (
        SELECT (SELECT nspname FROM pg_namespace WHERE oid = namespace) AS schema, name::text, signature,
            class, id, owner, securable, acl, initial, definition, options
        FROM rare_kind
        OFFSET 0
    ) o
WHERE (o.schema IS NULL OR NOT starts_with(o.schema, 'pg_') AND o.schema <> 'information_schema')
  AND ($1::text[] IS NULL OR o.schema = ANY ($1::text[]))
  AND ($2::text IS NULL OR o.name = $2)
  -- What comes with another object, such as a range's cast, is left out.
  AND NOT EXISTS (SELECT FROM pg_depend WHERE classid = o.class AND objid = o.id AND deptype = 'i' OFFSET 0)
