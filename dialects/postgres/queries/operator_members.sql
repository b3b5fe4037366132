-- The operators and functions that belong directly to "holder", an operator class or family.
SELECT string_agg(member, E',\n    ' ORDER BY is_function, number, member COLLATE "C")
FROM (
    SELECT false, amopstrategy, concat('OPERATOR ', amopstrategy, ' ', amopopr::regoperator,
        (SELECT format(' FOR ORDER BY %s.%I', opfnamespace::regnamespace, opfname) FROM pg_opfamily WHERE oid = amopsortfamily))
    FROM pg_amop WHERE oid = ANY (ARRAY(
        SELECT objid FROM pg_depend WHERE refclassid = holder.tableoid AND refobjid = holder.oid AND classid = 'pg_amop'::regclass AND deptype <> 'n'))
    UNION ALL
    SELECT true, amprocnum, format('FUNCTION %s (%s, %s) %s', amprocnum, amproclefttype::regtype, amprocrighttype::regtype, amproc::regprocedure)
    FROM pg_amproc WHERE oid = ANY (ARRAY(
        SELECT objid FROM pg_depend WHERE refclassid = holder.tableoid AND refobjid = holder.oid AND classid = 'pg_amproc'::regclass))
) AS members (is_function, number, member)
