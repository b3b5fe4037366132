SELECT @@collation_database
