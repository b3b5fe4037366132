-- Each table, view or routine names one other object in one way, so that no
-- other path to that object can hide a marker's blind spot. The procedure finds
-- objects by their oids, however they have been renamed or moved.
CREATE SCHEMA s0;
CREATE SCHEMA s1;
CREATE SCHEMA kit;
CREATE TYPE mood AS ENUM ('l0', 'l1');
CREATE TYPE pair AS (c0 mood, c1 int);
CREATE TYPE moods AS RANGE (subtype = mood);
CREATE DOMAIN small AS int CHECK (VALUE < 9);
CREATE DOMAIN feeling AS mood DEFAULT 'l0';
CREATE COLLATION plain FROM "C";
CREATE SEQUENCE counter;
CREATE FUNCTION twice(int) RETURNS int IMMUTABLE LANGUAGE sql AS 'SELECT $1 * 2';
CREATE FUNCTION near(int, int) RETURNS bool IMMUTABLE LANGUAGE plpgsql AS 'BEGIN RETURN true; END';
CREATE FUNCTION keep() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RETURN NEW; END';
CREATE FUNCTION pairs() RETURNS SETOF pair LANGUAGE plpgsql AS 'BEGIN END';
CREATE FUNCTION greet(m mood DEFAULT 'l1', n int DEFAULT twice(1)) RETURNS int LANGUAGE sql AS 'SELECT 1';
CREATE AGGREGATE all_near(int) (sfunc = int4pl, stype = int, finalfunc = twice);
CREATE OPERATOR ~~~ (leftarg = int, rightarg = int, function = near);
CREATE OPERATOR CLASS ints FOR TYPE int USING hash AS OPERATOR 1 =, FUNCTION 1 hashint4(int);
CREATE TEXT SEARCH CONFIGURATION words (COPY = simple);
CREATE FOREIGN DATA WRAPPER unplugged;
CREATE SERVER v0 FOREIGN DATA WRAPPER unplugged;

CREATE TABLE hub (c0 int PRIMARY KEY, c1 int);
CREATE INDEX hub_index ON hub (c1);
CREATE TABLE by_key (c0 int REFERENCES hub);
CREATE TABLE by_row (c0 hub);
CREATE TABLE by_rows (c0 hub[]);
CREATE TABLE by_array (c0 mood[] DEFAULT '{l0}');
CREATE TABLE by_pair (c0 pair DEFAULT '(l0,1)');
CREATE TABLE by_range (c0 moods DEFAULT '[l0,l1]');
CREATE TABLE by_domain (c0 small, c1 feeling DEFAULT 'l1');
CREATE TABLE by_collation (c0 text COLLATE plain);
CREATE TABLE by_default (c0 int DEFAULT twice(1));
CREATE TABLE by_generation (c0 int, c1 int GENERATED ALWAYS AS (twice(c0)) STORED);
CREATE TABLE by_check (c0 int CHECK (twice(c0) > 0));
CREATE TABLE by_operator (c0 int CHECK (c0 ~~~ 1));
CREATE TABLE by_sequence (c0 int DEFAULT nextval('counter'));
CREATE TABLE by_serial (c0 serial, c1 int GENERATED ALWAYS AS IDENTITY);
CREATE TABLE by_expression (c0 int);
CREATE INDEX ON by_expression (twice(c0));
CREATE TABLE by_predicate (c0 text);
CREATE INDEX ON by_predicate (c0) WHERE to_tsvector('words', c0) IS NULL;
CREATE TABLE by_class (c0 int);
CREATE INDEX ON by_class USING hash (c0 ints);
CREATE TABLE by_trigger (c0 int);
CREATE TRIGGER g0 BEFORE UPDATE ON by_trigger FOR EACH ROW WHEN (twice(NEW.c0) > 0) EXECUTE FUNCTION keep();
CREATE TABLE by_constraint_trigger (c0 int);
CREATE CONSTRAINT TRIGGER g0 AFTER UPDATE ON by_constraint_trigger FROM hub FOR EACH ROW EXECUTE FUNCTION keep();
CREATE TABLE by_policy (c0 int);
CREATE POLICY y0 ON by_policy USING (twice(c0) IN (SELECT c1 FROM hub));
CREATE TABLE by_rule (c0 int);
CREATE RULE r0 AS ON INSERT TO by_rule DO ALSO DELETE FROM hub WHERE c0 = NEW.c0;
CREATE TABLE by_inheritance () INHERITS (hub);
CREATE TABLE split (c0 mood, c1 int) PARTITION BY LIST (c0);
CREATE TABLE by_bound PARTITION OF split FOR VALUES IN ('l0');
CREATE TABLE by_partition_key (c0 int) PARTITION BY RANGE (twice(c0));
CREATE FOREIGN TABLE by_server (c0 int) SERVER v0;
CREATE VIEW by_select AS SELECT * FROM hub;
CREATE MATERIALIZED VIEW by_view AS SELECT c0 FROM by_select;
CREATE VIEW by_call AS SELECT * FROM pairs();
CREATE VIEW by_field AS SELECT (c0).c1 FROM by_pair;
CREATE VIEW by_label AS SELECT 'l1'::mood::text AS c0;
CREATE VIEW by_regclass AS SELECT pg_relation_size('hub_index') AS c0, 's1'::regnamespace::text AS c1;
CREATE VIEW by_builtin AS SELECT concat(1, 2) AS c0, ARRAY[1] || 2 AS c1;
CREATE TABLE by_classes (c0 regclass[] DEFAULT '{hub}');
CREATE TABLE by_types (c0 regtype CHECK (c0 <> ALL ('{mood[]}'::regtype[])));
CREATE VIEW by_indexes AS SELECT '{hub_index}'::regclass[]::text AS c0;
CREATE DOMAIN by_routines AS regprocedure[] DEFAULT '{twice(int)}';
CREATE TYPE pointer AS (c0 bool, c1 regnamespace[]);
CREATE TABLE by_pointer (c0 pointer DEFAULT '(t,{s0})');
CREATE TABLE sorted (c0 regclass) PARTITION BY LIST (c0);
CREATE TABLE by_class_bound PARTITION OF sorted FOR VALUES IN ('counter');

CREATE STATISTICS x0 ON c0, c1 FROM hub;
CREATE PUBLICATION news FOR TABLE ONLY hub;
CREATE EXTENSION lo;
CREATE FUNCTION watch() RETURNS event_trigger LANGUAGE plpgsql AS 'BEGIN END';
CREATE EVENT TRIGGER watch ON table_rewrite EXECUTE FUNCTION watch();

CREATE TABLE t0 (c0 int PRIMARY KEY, c1 int);

CREATE TABLE kit.named AS
    SELECT relname AS name, tableoid AS class, oid AS id FROM pg_class WHERE oid >= 16384 AND relkind NOT IN ('c', 't')
    UNION ALL SELECT typname, tableoid, oid FROM pg_type WHERE typname IN ('mood', 'pair', 'moods', 'small', 'feeling')
    UNION ALL SELECT proname, tableoid, oid FROM pg_proc WHERE oid >= 16384 AND proname <> 'moods'
    UNION ALL SELECT collname, tableoid, oid FROM pg_collation WHERE oid >= 16384
    UNION ALL SELECT 'operator', tableoid, oid FROM pg_operator WHERE oid >= 16384
    UNION ALL SELECT opcname, tableoid, oid FROM pg_opclass WHERE oid >= 16384
    UNION ALL SELECT cfgname, tableoid, oid FROM pg_ts_config WHERE oid >= 16384;

-- In the statement, %1$s is the object's kind and %2$s its present name.
CREATE PROCEDURE kit.run(original text, statement text) LANGUAGE plpgsql AS $$
DECLARE
    o record;
BEGIN
    SELECT i.* INTO STRICT o FROM kit.named, pg_identify_object(class, id, 0) i WHERE named.name = original;
    EXECUTE format(statement, o.type, o.identity);
END $$;
