-- Which object's text may name which other, whether it is made of that other,
-- and the other's name unless a listing gives it. Most rows of pg_depend say
-- nothing new, so the rest find their owners by index.
WITH RECURSIVE named AS MATERIALIZED (
    SELECT DISTINCT classid, objid, refclassid, refobjid
    FROM pg_depend
    -- A constraint trigger's other table is 'a', as is what a generated column names before version 15.
    WHERE (deptype = 'n' OR deptype = 'a' AND (objsubid > 0 OR classid = 'pg_trigger'::regclass)) AND refobjid >= 16384::oid
      AND (classid IN ('pg_attrdef'::regclass, 'pg_rewrite'::regclass, 'pg_trigger'::regclass, 'pg_policy'::regclass)
        OR classid IN ('pg_class'::regclass, 'pg_type'::regclass, 'pg_proc'::regclass) AND refclassid <> 'pg_namespace'::regclass)
), expression (classid, objid, owner) AS (
    SELECT tableoid, oid, greatest(conrelid, contypid) FROM pg_constraint WHERE contype = 'c'
    UNION ALL SELECT 'pg_class'::regclass, indexrelid, indrelid FROM pg_index WHERE indexprs IS NOT NULL OR indpred IS NOT NULL
), mention (owner, refclassid, refobjid, made_of) AS MATERIALIZED (
    SELECT CASE classid
            WHEN 'pg_attrdef'::regclass THEN (SELECT adrelid FROM pg_attrdef WHERE oid = objid)
            WHEN 'pg_rewrite'::regclass THEN (SELECT ev_class FROM pg_rewrite WHERE oid = objid)
            WHEN 'pg_trigger'::regclass THEN (SELECT tgrelid FROM pg_trigger WHERE oid = objid)
            WHEN 'pg_policy'::regclass THEN (SELECT polrelid FROM pg_policy WHERE oid = objid)
            WHEN 'pg_class'::regclass THEN coalesce((SELECT indrelid FROM pg_index WHERE indexrelid = objid), objid)
            ELSE objid
        END,
        refclassid, refobjid, classid IN ('pg_class'::regclass, 'pg_type'::regclass, 'pg_proc'::regclass)
    FROM named
    UNION ALL
    SELECT e.owner, d.refclassid, d.refobjid, false
    FROM expression e,
        LATERAL (SELECT refclassid, refobjid, deptype FROM pg_depend WHERE classid = e.classid AND objid = e.objid OFFSET 0) d
    WHERE d.deptype = 'n' AND d.refobjid <> e.owner
    UNION ALL
    -- The operators of an exclusion constraint are not in pg_depend.
    SELECT conrelid, 'pg_operator'::regclass, unnest(conexclop), false FROM pg_constraint WHERE contype = 'x'
), wrapper (oid, wrapped) AS (
    -- An array, a multirange or a row type stands for what it was made with.
    SELECT NULL::oid, refobjid FROM mention WHERE refclassid = 'pg_type'::regclass
    UNION
    SELECT wrapped, (SELECT refobjid FROM pg_depend WHERE classid = 'pg_type'::regclass AND objid = wrapped AND deptype = 'i' LIMIT 1)
    FROM wrapper WHERE wrapped IS NOT NULL
)
SELECT owner, refobjid, made_of,
    CASE WHEN refclassid NOT IN ('pg_class'::regclass, 'pg_proc'::regclass)
            OR (SELECT true FROM pg_index WHERE indexrelid = refobjid)
        THEN pg_describe_object(refclassid, refobjid, 0)
    END
FROM mention
UNION ALL SELECT oid, wrapped, true, NULL FROM wrapper WHERE oid IS NOT NULL AND wrapped IS NOT NULL
UNION ALL SELECT conrelid, confrelid, false, NULL FROM pg_constraint WHERE contype = 'f' AND conparentid::int8 = 0
UNION ALL SELECT inhrelid, inhparent, false, NULL FROM pg_inherits
-- A sequence and the table that owns it name each other.
UNION ALL
SELECT unnest(ARRAY[seqrelid, d.refobjid]), unnest(ARRAY[d.refobjid, seqrelid]), false, NULL
FROM pg_sequence,
    LATERAL (SELECT refobjid, refobjsubid FROM pg_depend WHERE classid = 'pg_class'::regclass AND objid = seqrelid OFFSET 0) d
WHERE d.refobjsubid > 0
