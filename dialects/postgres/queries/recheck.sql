-- The server and the versions of the objects $2, unless the pulse still shows the
-- server $3 and the snapshot $4. Then there are no rows, and no catalog is read.
WITH pulse AS MATERIALIZED (:pulse)
SELECT (SELECT server FROM pulse), * FROM (:versions) AS versions
WHERE (SELECT (server, snapshot) <> ($3, $4) FROM pulse)
