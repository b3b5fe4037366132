-- A statement that is sending its answer, when nothing arrives, is behind a dead link.
SELECT EXISTS (
        SELECT 1 FROM information_schema.processlist
        WHERE id = %d AND id <> CONNECTION_ID() AND command = 'Query'
            AND COALESCE(state, '') NOT IN ('Writing to net', 'Sending to client')
    ),
    COALESCE(/*!50700 @@server_uuid, */ CONCAT(@@hostname, ':', @@datadir))
