-- The clauses that only MySQL has.

CREATE TABLE newer_types (a VECTOR(3), b POINT NOT NULL SRID 4326, c JSON DEFAULT (json_array()), d BINARY(16) DEFAULT (uuid_to_bin(uuid())));
CREATE TABLE formatted (a INT COLUMN_FORMAT FIXED STORAGE DISK, b INT NOT SECONDARY, c INT SECONDARY_ENGINE_ATTRIBUTE '{"a": 1}');
CREATE TABLE attributed (n INT, KEY (n) SECONDARY_ENGINE_ATTRIBUTE '{}') SECONDARY_ENGINE_ATTRIBUTE '{}';
CREATE TABLE growing (n INT) AUTOEXTEND_SIZE = 4M;
CREATE TABLE shared_space (n INT) TABLESPACE innodb_system;
CREATE TABLE paged (n INT) COMPRESSION = 'none' ENCRYPTION = 'N';
CREATE TABLE expressions (
    word VARCHAR(20), tags JSON, n INT,
    KEY ((lower(word)) DESC, n), KEY many ((CAST(tags -> '$[*]' AS UNSIGNED ARRAY))), KEY unused (n) INVISIBLE,
    FULLTEXT KEY (word) WITH PARSER ngram, CONSTRAINT hopeful CHECK (n > 0) NOT ENFORCED
);
SET sql_generate_invisible_primary_key = ON;
CREATE TABLE keyless (n INT);
SET sql_generate_invisible_primary_key = OFF;

CREATE VIEW sideways AS SELECT id, l.n FROM hen, LATERAL (SELECT hen.id + 1 AS n) l, JSON_TABLE('[1]', '$[*]' COLUMNS (v INT PATH '$')) j;
CREATE EVENT not_here ON SCHEDULE AT '2037-01-01' DISABLE ON REPLICA DO SET @a = 1;
