-- Describing a view must not read the files that it names, and a broken one
-- must not make the engine search every schema for a suggestion.
SET enable_external_access = false;
SET catalog_error_max_schemas = 0
