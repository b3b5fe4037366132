-- The server and the hashes of the objects $2, unless the change token still shows the
-- server $3 and the snapshot $4. Then there are no rows, and no catalog is read.
-- The hashes take $2 from "asked", so that a script spells it out only once.
WITH token AS MATERIALIZED (:token), asked AS MATERIALIZED (SELECT $2::oid[])
SELECT (SELECT server FROM token), * FROM (:hashes) AS hashes
WHERE (SELECT (server, snapshot) <> ($3, $4) FROM token)
