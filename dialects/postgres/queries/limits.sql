-- Follows every BEGIN. The limits end with the transaction, and are skipped on
-- a wire-compatible server that lacks them. $1 and $2 are in milliseconds.
SELECT pg_catalog.set_config(name, value, true)
FROM (VALUES
    ('statement_timeout', $1),
    ('lock_timeout', $2),
    ('idle_in_transaction_session_timeout', '5s'),
    ('jit', 'off')
) AS setting (name, value)
WHERE pg_catalog.current_setting(name, true) IS NOT NULL
