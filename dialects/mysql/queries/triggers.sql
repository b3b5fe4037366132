SELECT event_object_table, trigger_name, LOWER(CONCAT(action_timing, ' ', event_manipulation)), action_order,
    action_statement IS NOT NULL
FROM information_schema.triggers
WHERE event_object_schema = DATABASE()
