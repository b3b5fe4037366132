SELECT table_name, index_name, seq_in_index, COALESCE(column_name, ''),
    -- A spatial index claims a prefix that nobody gave it.
    IF(index_type = 'SPATIAL', 0, COALESCE(sub_part, 0)),
    collation <=> 'D', non_unique = 0, index_type, index_comment,
    -- Whether the index has a prefix, or is hidden from the optimizer.
    sub_part IS NOT NULL /*M!100600 OR ignored = 'YES' */ /*!80000 OR is_visible = 'NO' */
FROM information_schema.statistics
WHERE table_schema = DATABASE()
