-- Makes values print so that they read back exactly, and a table that is read in no order come in the same one each time.
SELECT pg_catalog.set_config(name, value, true)
FROM (VALUES ('DateStyle', 'ISO'), ('extra_float_digits', '3'), ('bytea_output', 'hex'), ('synchronize_seqscans', 'off')) AS setting (name, value)
WHERE pg_catalog.current_setting(name, true) IS NOT NULL
