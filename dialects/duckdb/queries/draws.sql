-- How many values a sequence has given. Only the plan of a call of nextval shows that; the call is not run.
SELECT system.main.json_extract_string(system.main.json_serialize_plan($1::VARCHAR),
       '$.plans[0].expressions[0].function_data.sequence_create_info.usage_count')::BIGINT
