-- Whether the server is at work on a statement that starts with $1. Where it tracks no
-- statements, any of this role's and application's will do. The view
-- pg_stat_activity is often revoked, and the function beneath it seldom.
SELECT EXISTS (
    SELECT FROM pg_stat_get_activity(NULL)
    WHERE wait_event_type IS DISTINCT FROM 'Client' AND (
        state = 'active' AND starts_with(query, $1)
        OR state = 'disabled' AND pid <> pg_backend_pid()
            AND application_name = current_setting('application_name') AND pg_get_userbyid(usesysid) = session_user))
