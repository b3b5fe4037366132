SELECT event_name, event_comment FROM information_schema.events WHERE event_schema = DATABASE()
