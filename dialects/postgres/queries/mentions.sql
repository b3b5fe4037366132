-- Which object's text may name which other, whether it is made of that other,
-- and the other's name unless a listing gives it.
WITH RECURSIVE named AS MATERIALIZED (
    SELECT classid, objid, refclassid, refobjid, deptype
    FROM pg_depend
    WHERE refobjid >= 16384::oid
      AND (deptype = 'n' OR classid = 'pg_class'::regclass AND refobjsubid > 0)
), part (classid, objid, owner) AS (
    SELECT tableoid, oid, adrelid FROM pg_attrdef
    UNION ALL SELECT tableoid, oid, CASE WHEN conrelid = 0::oid THEN contypid ELSE conrelid END FROM pg_constraint WHERE contype IN ('c', 'x')
    UNION ALL SELECT 'pg_class'::regclass, indexrelid, indrelid FROM pg_index
    UNION ALL SELECT tableoid, oid, tgrelid FROM pg_trigger WHERE NOT tgisinternal OR tgparentid <> 0::oid
    UNION ALL SELECT tableoid, oid, ev_class FROM pg_rewrite WHERE rulename = '_RETURN'
), wrapper (oid, wrapped) AS (
    -- An array, a multirange or a row type stands for what it was made with.
    SELECT NULL::oid, refobjid FROM named WHERE refclassid = 'pg_type'::regclass
    UNION
    SELECT wrapped, (SELECT refobjid FROM pg_depend WHERE classid = 'pg_type'::regclass AND objid = wrapped AND deptype = 'i' LIMIT 1)
    FROM wrapper WHERE wrapped IS NOT NULL
), mention (owner, refclassid, refobjid, made_of) AS (
    SELECT objid, refclassid, refobjid, true FROM named
    WHERE deptype = 'n' AND refclassid <> 'pg_namespace'::regclass
      AND classid IN ('pg_class'::regclass, 'pg_type'::regclass, 'pg_proc'::regclass)
    UNION
    SELECT part.owner, refclassid, refobjid, false FROM named JOIN part USING (classid, objid) WHERE deptype = 'n'
)
SELECT owner, refobjid, made_of,
    CASE WHEN refclassid NOT IN ('pg_class'::regclass, 'pg_proc'::regclass) OR refobjid IN (SELECT indexrelid FROM pg_index)
        THEN pg_describe_object(refclassid, refobjid, 0)
    END
FROM mention
UNION ALL SELECT oid, wrapped, true, NULL FROM wrapper WHERE oid IS NOT NULL AND wrapped IS NOT NULL
UNION ALL SELECT conrelid, confrelid, false, NULL FROM pg_constraint WHERE contype = 'f' AND conparentid = 0::oid
UNION ALL SELECT inhrelid, inhparent, false, NULL FROM pg_inherits
-- A sequence and the table that owns it name each other.
UNION ALL
SELECT unnest(ARRAY[objid, refobjid]), unnest(ARRAY[refobjid, objid]), false, NULL
FROM named JOIN pg_sequence ON seqrelid = objid
WHERE classid = 'pg_class'::regclass AND deptype IN ('a', 'i')
