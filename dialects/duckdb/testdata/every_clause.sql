-- Each clause of each CREATE that a DuckDB file takes. Names are chosen so that what is needed sorts last.

CREATE SCHEMA IF NOT EXISTS west;
CREATE SCHEMA west.coast;
CREATE SCHEMA west.coast."far north";
CREATE SCHEMA "it's, ""odd""";
CREATE SCHEMA empty;

CREATE TYPE z_mood AS ENUM ('calm', 'it''s; loud');
CREATE TYPE IF NOT EXISTS from_query AS ENUM (SELECT unnest(['a', 'b']));
CREATE OR REPLACE TYPE west.amount AS DECIMAL(9, 2);
CREATE TYPE a_struct AS STRUCT(mood z_mood, "the amounts" west.amount[]);
CREATE TYPE west.coast.either AS UNION(n INTEGER, pairs MAP(VARCHAR, DOUBLE[3]));

CREATE SEQUENCE IF NOT EXISTS plain;
CREATE OR REPLACE SEQUENCE from_100 START 100;
CREATE SEQUENCE west.down INCREMENT BY -2 MINVALUE -9 MAXVALUE 9 START WITH 5 CYCLE;
CREATE SEQUENCE west.coast.unbounded INCREMENT 3 NO MINVALUE NO MAXVALUE NO CYCLE;

CREATE MACRO "Z_Twice"(n) AS n * 2;
CREATE FUNCTION IF NOT EXISTS west.y_scaled(n, factor := 3, label := 'a, (b)') AS z_twice(n) * factor;
CREATE OR REPLACE MACRO west.coast.x_overloaded(a INTEGER) AS west.y_scaled(a), (a z_mood, b DECIMAL(4, 1) := 1.5) AS b, () AS 0;
CREATE MACRO a_listed(items := [1, 2], fields := {'a': 1, 'b': 2}) AS list_transform(items, lambda n: n.z_twice());

CREATE TABLE IF NOT EXISTS z_parent (id INTEGER PRIMARY KEY, a INTEGER, b INTEGER, CONSTRAINT pair UNIQUE (a, b));
CREATE OR REPLACE TABLE column_clauses (
    id BIGINT DEFAULT nextval('from_100') PRIMARY KEY,
    code VARCHAR COLLATE NOCASE NOT NULL UNIQUE,
    packed VARCHAR USING COMPRESSION zstd,
    maybe BOOLEAN NULL DEFAULT true,
    mood z_mood DEFAULT 'calm'::z_mood,
    nested a_struct,
    day DATE DEFAULT DATE '2020-01-02',
    doubled INTEGER DEFAULT z_twice(2) CHECK (west.y_scaled(doubled) > 0),
    inferred AS (id + 1),
    typed DOUBLE GENERATED ALWAYS AS (id * 2) VIRTUAL,
    parent INTEGER REFERENCES z_parent ON DELETE RESTRICT ON UPDATE NO ACTION
);
CREATE TABLE tree (id INTEGER PRIMARY KEY, up INTEGER REFERENCES tree (id));
CREATE TABLE a_table_clauses (
    a INTEGER, b INTEGER, "two
lines" INTEGER,
    PRIMARY KEY (b, a), CONSTRAINT ordered CHECK (a < b), FOREIGN KEY (a, b) REFERENCES Z_PARENT (a, b)
);
CREATE TABLE copied AS SELECT 1 AS n, [1.5] AS list WITH NO DATA;
CREATE TABLE west.coast.z_port (id INTEGER PRIMARY KEY);
CREATE TABLE west.coast.pier (port INTEGER REFERENCES west.coast.z_port (id), n INTEGER DEFAULT nextval('west.down'));
CREATE TABLE west.coast."far north".z_floe (id INTEGER PRIMARY KEY);
CREATE TABLE west.coast."far north".bear (floe INTEGER REFERENCES west.coast."far north".z_floe (id));
CREATE TABLE "it's, ""odd""".log (n INTEGER, note VARCHAR);
CREATE TABLE altered (a INTEGER, b INTEGER);
ALTER TABLE altered ADD PRIMARY KEY (a);
ALTER TABLE altered ADD COLUMN c VARCHAR DEFAULT 'x';
ALTER TABLE altered ALTER b SET NOT NULL;

CREATE OR REPLACE VIEW z_base (n) AS SELECT id, 'calm'::z_mood AS mood FROM column_clauses;
CREATE MACRO m_rows(low := 0) AS TABLE SELECT n FROM Z_Base WHERE n > low, (low, high) AS TABLE FROM west.coast."far north".bear;
CREATE MACRO m_rows(a) AS (SELECT count(*) FROM m_rows(a));
CREATE MACRO twin(n) AS n, () AS 0;
CREATE MACRO twin(n) AS TABLE SELECT twin(n);
CREATE VIEW IF NOT EXISTS west.a_on_macro AS SELECT west.coast.x_overloaded(1) AS x, m_rows(1) AS total FROM m_rows();
CREATE SECURE VIEW west.coast.a_on_view AS FROM west.a_on_macro;
CREATE RECURSIVE VIEW counted (n) AS SELECT 1 UNION ALL SELECT n + 1 FROM counted WHERE n < 3;

COMMENT ON TYPE z_mood IS 'a type';
COMMENT ON SEQUENCE west.down IS 'a sequence';
COMMENT ON TABLE copied IS 'it''s; a
table';
COMMENT ON COLUMN a_table_clauses.a IS 'a column';
COMMENT ON VIEW west.coast.a_on_view IS 'a view';
COMMENT ON COLUMN counted.n IS 'a column of a view';
COMMENT ON MACRO west.coast.x_overloaded IS 'overloads';
COMMENT ON MACRO twin IS 'a scalar macro';
COMMENT ON MACRO TABLE twin IS 'a table macro';

CREATE UNIQUE INDEX IF NOT EXISTS by_port ON west.coast.pier USING art (port DESC NULLS LAST, n) WITH (note = 'kept');
CREATE INDEX by_expression ON z_parent ((a + b), abs(b));
COMMENT ON INDEX by_expression IS 'an index';

CREATE TRIGGER IF NOT EXISTS a_insert AFTER INSERT ON copied REFERENCING NEW TABLE AS added FOR EACH STATEMENT
    INSERT INTO "it's, ""odd""".log SELECT n, 'added;' FROM added;
CREATE OR REPLACE TRIGGER a_update BEFORE UPDATE OF a, b ON altered DELETE FROM "it's, ""odd""".log;
CREATE TRIGGER a_delete AFTER DELETE ON west.coast.pier FOR EACH ROW INSERT INTO "it's, ""odd""".log (n) VALUES (OLD.n);
