-- The server and the versions of the objects $2, unless the pulse still shows the
-- server $3 and the snapshot $4. Then there are no rows, and no catalog is read.
-- The versions take $2 from "asked", so that a script spells it out only once.
WITH pulse AS MATERIALIZED (:pulse), asked AS MATERIALIZED (SELECT $2::oid[])
SELECT (SELECT server FROM pulse), * FROM (:versions) AS versions
WHERE (SELECT (server, snapshot) <> ($3, $4) FROM pulse)
