-- Each clause of each CREATE that a schema dump shows, and each way in which objects can need each other.
-- Names are chosen so that their order is the wrong one. The roles and the tablespace come with the server.
CREATE SCHEMA "Odd ""one""" AUTHORIZATION "Odd role";
CREATE SCHEMA z;
COMMENT ON SCHEMA z IS 'The last; it''s \ odd';
GRANT USAGE ON SCHEMA z TO PUBLIC;
GRANT ALL ON SCHEMA z TO writer WITH GRANT OPTION;

-- Extensions
CREATE EXTENSION cube SCHEMA z;
CREATE EXTENSION earthdistance SCHEMA z;
CREATE EXTENSION citext;
CREATE EXTENSION btree_gist;
CREATE EXTENSION pg_stat_statements;
REVOKE SELECT ON pg_stat_statements FROM PUBLIC;
GRANT SELECT (calls) ON pg_stat_statements TO reader;
GRANT EXECUTE ON FUNCTION z.cube_dim TO reader;

-- Types
CREATE TYPE z.mood AS ENUM ('sad', 'it''s', 'a\b');
CREATE TYPE z.unfinished;
CREATE COLLATION z.plain (locale = 'C');
CREATE COLLATION z.mixed (lc_collate = 'C', lc_ctype = 'POSIX');
COMMENT ON COLLATION z.plain IS 'Bytes';
ALTER COLLATION z.plain OWNER TO writer;
CREATE TYPE a_pair AS (mood z.mood, name text COLLATE z.plain, moods z.mood[]);
COMMENT ON COLUMN a_pair.name IS 'A name';
REVOKE USAGE ON TYPE a_pair FROM PUBLIC;
GRANT USAGE ON TYPE a_pair TO reader;

CREATE TYPE z.tiny;
CREATE FUNCTION z.tiny_in(cstring) RETURNS z.tiny IMMUTABLE STRICT LANGUAGE internal AS 'int4in';
CREATE FUNCTION z.tiny_out(z.tiny) RETURNS cstring IMMUTABLE STRICT LANGUAGE internal AS 'int4out';
CREATE FUNCTION z.tiny_recv(internal) RETURNS z.tiny IMMUTABLE STRICT LANGUAGE internal AS 'int4recv';
CREATE FUNCTION z.tiny_send(z.tiny) RETURNS bytea IMMUTABLE STRICT LANGUAGE internal AS 'int4send';
CREATE TYPE z.tiny (input = z.tiny_in, output = z.tiny_out, receive = z.tiny_recv, send = z.tiny_send,
    typmod_in = varchartypmodin, typmod_out = varchartypmodout, analyze = ts_typanalyze, internallength = 4, passedbyvalue,
    alignment = int4, storage = plain, category = 'N', preferred = true, default = '7', delimiter = ';');
COMMENT ON TYPE z.tiny IS 'Four bytes';
ALTER TYPE z.tiny OWNER TO writer;
CREATE TYPE z.blob;
CREATE FUNCTION z.blob_in(cstring) RETURNS z.blob IMMUTABLE STRICT LANGUAGE internal AS 'textin';
CREATE FUNCTION z.blob_out(z.blob) RETURNS cstring IMMUTABLE STRICT LANGUAGE internal AS 'textout';
CREATE TYPE z.blob (input = z.blob_in, output = z.blob_out, like = text, storage = main, collatable = true);

CREATE TYPE a_span;
CREATE FUNCTION z.tidy(a_span) RETURNS a_span IMMUTABLE STRICT LANGUAGE internal AS 'int4range_canonical';
CREATE TYPE a_span AS RANGE (subtype = int, canonical = z.tidy, subtype_diff = int4range_subdiff);
CREATE TYPE a_words AS RANGE (subtype = text, subtype_opclass = text_pattern_ops, collation = z.plain);

CREATE DOMAIN a_code AS varchar(5) COLLATE z.plain DEFAULT 'x' NOT NULL CONSTRAINT listed CHECK (VALUE IN ('x', 'y'));
ALTER DOMAIN a_code ADD CONSTRAINT later CHECK (VALUE <> '') NOT VALID;
COMMENT ON CONSTRAINT listed ON DOMAIN a_code IS 'One of two';
GRANT USAGE ON DOMAIN a_code TO writer WITH GRANT OPTION;
CREATE DOMAIN a_loop AS int;
CREATE FUNCTION z.is_loop(a_loop) RETURNS bool LANGUAGE plpgsql AS 'BEGIN RETURN true; END';
ALTER DOMAIN a_loop ADD CHECK (z.is_loop(VALUE));

-- Operators, their classes and casts
CREATE FUNCTION z.tiny_eq(z.tiny, z.tiny) RETURNS bool IMMUTABLE STRICT LANGUAGE internal AS 'int4eq';
CREATE FUNCTION z.tiny_ne(z.tiny, z.tiny) RETURNS bool IMMUTABLE STRICT LANGUAGE internal AS 'int4ne';
CREATE FUNCTION z.tiny_lt(z.tiny, z.tiny) RETURNS bool IMMUTABLE STRICT LANGUAGE internal AS 'int4lt';
CREATE FUNCTION z.tiny_cmp(z.tiny, z.tiny) RETURNS int IMMUTABLE STRICT LANGUAGE internal AS 'btint4cmp';
CREATE OPERATOR = (function = z.tiny_eq, leftarg = z.tiny, rightarg = z.tiny, commutator = =, negator = <>, restrict = eqsel, join = eqjoinsel, hashes, merges);
CREATE OPERATOR <> (function = z.tiny_ne, leftarg = z.tiny, rightarg = z.tiny, negator = =);
CREATE OPERATOR z.< (function = z.tiny_lt, leftarg = z.tiny, rightarg = z.tiny);
CREATE OPERATOR z.@@- (function = int4um, rightarg = int);
COMMENT ON OPERATOR z.@@- (NONE, int) IS 'Negates';
ALTER OPERATOR z.< (z.tiny, z.tiny) OWNER TO writer;
CREATE OPERATOR FAMILY z.small USING btree;
CREATE OPERATOR CLASS a_tiny_ops DEFAULT FOR TYPE z.tiny USING btree FAMILY z.small AS OPERATOR 1 z.<, OPERATOR 3 =, FUNCTION 1 z.tiny_cmp;
ALTER OPERATOR FAMILY z.small USING btree ADD OPERATOR 1 < (int, bigint), FUNCTION 1 (int, bigint) btint48cmp(int, bigint);
COMMENT ON OPERATOR FAMILY z.small USING btree IS 'A family';
COMMENT ON OPERATOR CLASS a_tiny_ops USING btree IS 'A class';
CREATE ACCESS METHOD z_gist TYPE INDEX HANDLER gisthandler;
CREATE ACCESS METHOD z_heap TYPE TABLE HANDLER heap_tableam_handler;
COMMENT ON ACCESS METHOD z_heap IS 'Another heap';
CREATE OPERATOR CLASS z.points FOR TYPE point USING z_gist AS STORAGE box,
    OPERATOR 15 <-> (point, point) FOR ORDER BY float_ops, FUNCTION 1 gist_point_consistent(internal, point, smallint, oid, internal);
CREATE CAST (z.tiny AS int) WITHOUT FUNCTION AS IMPLICIT;
CREATE CAST (z.mood AS z.blob) WITH INOUT AS ASSIGNMENT;
CREATE FUNCTION z.rank(z.mood) RETURNS int IMMUTABLE LANGUAGE sql AS 'SELECT 1';
CREATE CAST (z.mood AS int) WITH FUNCTION z.rank(z.mood);
COMMENT ON CAST (z.mood AS int) IS 'Its rank';

-- Languages, conversions and text search
CREATE FUNCTION z.handle() RETURNS language_handler LANGUAGE c AS '$libdir/plpgsql', 'plpgsql_call_handler';
CREATE FUNCTION z.inline(internal) RETURNS void LANGUAGE c AS '$libdir/plpgsql', 'plpgsql_inline_handler';
CREATE FUNCTION z.validate(oid) RETURNS void LANGUAGE c AS '$libdir/plpgsql', 'plpgsql_validator';
CREATE TRUSTED LANGUAGE z_script HANDLER z.handle INLINE z.inline VALIDATOR z.validate;
REVOKE USAGE ON LANGUAGE z_script FROM PUBLIC;
COMMENT ON LANGUAGE z_script IS 'A language';
CREATE TRANSFORM FOR int LANGUAGE z_script (FROM SQL WITH FUNCTION prsd_lextype(internal), TO SQL WITH FUNCTION int4recv(internal));
COMMENT ON TRANSFORM FOR int LANGUAGE z_script IS 'A transform';
CREATE DEFAULT CONVERSION z.latin FOR 'LATIN1' TO 'UTF8' FROM iso8859_1_to_utf8;
CREATE TEXT SEARCH PARSER z.parser (start = prsd_start, gettoken = prsd_nexttoken, end = prsd_end, lextypes = prsd_lextype, headline = prsd_headline);
CREATE TEXT SEARCH TEMPLATE z.template (init = dsimple_init, lexize = dsimple_lexize);
CREATE TEXT SEARCH DICTIONARY z.words (template = z.template, stopwords = english, accept = false);
CREATE TEXT SEARCH CONFIGURATION z.search (parser = z.parser);
ALTER TEXT SEARCH CONFIGURATION z.search ADD MAPPING FOR word, asciiword WITH z.words, english_stem;
ALTER TEXT SEARCH CONFIGURATION z.search ADD MAPPING FOR "int" WITH simple;
COMMENT ON TEXT SEARCH CONFIGURATION z.search IS 'A configuration';
ALTER TEXT SEARCH DICTIONARY z.words OWNER TO writer;

-- Routines
CREATE FUNCTION z.twice(int) RETURNS int IMMUTABLE LANGUAGE sql AS 'SELECT $1 * 2';
CREATE FUNCTION z.keep() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RETURN NEW; END';
CREATE FUNCTION a_all(IN a int, INOUT b text DEFAULT 'x', c int DEFAULT z.twice(1), OUT d z.mood, VARIADIC e int[] DEFAULT '{}')
    LANGUAGE plpgsql STABLE LEAKPROOF STRICT SECURITY DEFINER PARALLEL RESTRICTED COST 7 SET search_path = z, "Odd ""one""" SET work_mem = '1MB' AS $$
BEGIN
    RETURN; -- \q
END $$;
REVOKE EXECUTE ON FUNCTION a_all FROM PUBLIC;
GRANT EXECUTE ON FUNCTION a_all TO "Odd role";
ALTER FUNCTION a_all DEPENDS ON EXTENSION citext;
CREATE FUNCTION a_rows() RETURNS TABLE (a_pair int, z z.mood) ROWS 5 SUPPORT generate_series_int4_support LANGUAGE sql AS 'SELECT 1, NULL::z.mood';
CREATE FUNCTION a_window() RETURNS bigint WINDOW LANGUAGE internal AS 'window_row_number';
CREATE FUNCTION a_scripted(int) RETURNS int TRANSFORM FOR TYPE int LANGUAGE z_script AS 'BEGIN RETURN 1; END';
CREATE PROCEDURE a_procedure(INOUT n int) SECURITY DEFINER LANGUAGE plpgsql AS 'BEGIN END';
GRANT EXECUTE ON PROCEDURE a_procedure TO reader;
ALTER PROCEDURE a_procedure OWNER TO writer;
CREATE AGGREGATE a_total(n int) (sfunc = int4pl, stype = int, sspace = 8, initcond = '0', finalfunc = z.twice, finalfunc_modify = shareable,
    combinefunc = int4pl, msfunc = int4pl, minvfunc = int4mi, mstype = int, msspace = 16, minitcond = '0', mfinalfunc = z.twice,
    mfinalfunc_modify = read_write, sortop = >, parallel = safe);
GRANT EXECUTE ON FUNCTION a_total TO reader;
CREATE AGGREGATE a_count(*) (sfunc = int8inc, stype = bigint, initcond = '0');
GRANT EXECUTE ON FUNCTION a_count TO reader;
CREATE AGGREGATE a_mean(numeric) (sfunc = numeric_avg_accum, stype = internal, finalfunc = numeric_avg,
    combinefunc = numeric_avg_combine, serialfunc = numeric_avg_serialize, deserialfunc = numeric_avg_deserialize);
CREATE AGGREGATE a_percentile(float8 ORDER BY anyelement) (sfunc = ordered_set_transition, stype = internal, finalfunc = percentile_disc_final, finalfunc_extra);
COMMENT ON AGGREGATE a_percentile(float8 ORDER BY anyelement) IS 'Ordered';
CREATE AGGREGATE a_rank(VARIADIC "any" ORDER BY VARIADIC "any") (sfunc = ordered_set_transition_multi, stype = internal,
    finalfunc = rank_final, finalfunc_extra, hypothetical);
GRANT EXECUTE ON FUNCTION a_rank TO reader;

-- Sequences and tables
CREATE SEQUENCE z.countdown AS smallint INCREMENT BY -2 MINVALUE -100 MAXVALUE -2 START WITH -5 CACHE 3 CYCLE;
GRANT USAGE, SELECT ON SEQUENCE z.countdown TO reader;
CREATE TABLE a_table (
    id bigint GENERATED BY DEFAULT AS IDENTITY (SEQUENCE NAME a_numbers START WITH 10 INCREMENT BY 5),
    always int GENERATED ALWAYS AS IDENTITY, big bigserial, down int DEFAULT nextval('z.countdown'),
    name text COLLATE z.plain NOT NULL, state varchar(9) CHECK (state IN ('a', 'b')), email citext UNIQUE, tiny z.tiny UNIQUE,
    code a_code, place z.earth, during int4range, price numeric(9, 2) DEFAULT -1, doubled int GENERATED ALWAYS AS (z.twice(down)) STORED,
    words tsvector DEFAULT to_tsvector('z.search', ''),
    CONSTRAINT between_last CHECK (id > 0 AND down BETWEEN -9 AND 9 AND (name <> '' OR (price > 0 OR price NOT BETWEEN 1 AND 2))),
    CONSTRAINT between_first CHECK (down BETWEEN -9 AND 9 AND id > 0) NO INHERIT,
    CONSTRAINT once UNIQUE (name) INCLUDE (code) WITH (fillfactor = 60) USING INDEX TABLESPACE elsewhere DEFERRABLE INITIALLY DEFERRED,
    CONSTRAINT apart EXCLUDE USING gist (id WITH =, during WITH &&) WITH (fillfactor = 50) WHERE (id > 0) DEFERRABLE,
    PRIMARY KEY (id)
) WITH (fillfactor = 70, toast.autovacuum_enabled = false) TABLESPACE elsewhere;
ALTER TABLE a_table OWNER TO writer;
ALTER TABLE a_table ALTER name SET STORAGE EXTERNAL, ALTER name SET STATISTICS 0, ALTER price SET STORAGE EXTENDED,
    ALTER state SET (n_distinct = 2), CLUSTER ON a_table_pkey, ADD CONSTRAINT unproven CHECK (id > 1) NOT VALID;
COMMENT ON TABLE a_table IS E'One\nTwo';
COMMENT ON SEQUENCE a_numbers IS 'Numbers';
COMMENT ON INDEX a_table_pkey IS 'Its index';
GRANT SELECT ON a_numbers TO reader;
GRANT ALL ON a_table TO PUBLIC;
GRANT SELECT, UPDATE (name, code) ON a_table TO reader WITH GRANT OPTION;
GRANT INSERT ON a_table TO reader;
REVOKE TRUNCATE ON a_table FROM writer;
SET LOCAL ROLE reader;
GRANT SELECT, UPDATE (name) ON a_table TO "Odd role";
RESET ROLE;
CREATE INDEX by_state ON a_table (id) WHERE state IN ('a', 'b') AND down BETWEEN 1 AND 2;
CREATE INDEX by_bounds ON a_table (id) WHERE down BETWEEN 1 AND 2 AND id > 0;
CREATE UNIQUE INDEX by_all ON a_table (name COLLATE "POSIX" text_pattern_ops DESC NULLS LAST, z.twice(down)) INCLUDE (code) WITH (deduplicate_items = off) TABLESPACE elsewhere;
ALTER INDEX by_all ALTER COLUMN 2 SET STATISTICS 50;
ALTER INDEX by_all DEPENDS ON EXTENSION citext;
CREATE INDEX by_words ON a_table USING gist (words tsvector_ops (siglen = 100));
CREATE STATISTICS z.related (ndistinct, mcv) ON name, state FROM a_table;
ALTER STATISTICS z.related SET STATISTICS 20;
COMMENT ON STATISTICS z.related IS 'Related';

CREATE UNLOGGED TABLE "Odd ""one"""."new
line" ("a b" int GENERATED ALWAYS AS IDENTITY, "select" serial) USING z_heap;
GRANT SELECT ("a b") ON "Odd ""one"""."new
line" TO reader;
CREATE TABLE a_typed OF a_pair (mood WITH OPTIONS DEFAULT 'sad' NOT NULL, PRIMARY KEY (name));
CREATE TABLE z.copied (LIKE a_typed INCLUDING ALL);
CREATE TABLE hollow ();

CREATE TABLE z.animal (name text NOT NULL DEFAULT '?', legs int CHECK (legs >= 0), pairs int GENERATED ALWAYS AS (legs / 2) STORED);
CREATE TABLE z.flyer (wings int DEFAULT 2);
CREATE TABLE a_bird (song text, wings int) INHERITS (z.animal, z.flyer);
ALTER TABLE a_bird ALTER legs SET DEFAULT 2, ALTER legs SET NOT NULL, ALTER name DROP DEFAULT, ALTER name SET STORAGE MAIN;
ALTER TABLE z.animal ADD COLUMN added_later int;

CREATE TABLE z.event (id int, day date, note text CHECK (note <> ''), PRIMARY KEY (id, day)) PARTITION BY RANGE (day);
CREATE INDEX ON z.event (note);
CREATE INDEX ON z.event (lower(note));
CREATE TABLE m_2020 PARTITION OF z.event (note DEFAULT 'x') FOR VALUES FROM ('2020-01-01') TO ('2021-01-01') PARTITION BY HASH (id);
CREATE TABLE a_2020 PARTITION OF m_2020 FOR VALUES WITH (MODULUS 1, REMAINDER 0);
CREATE TABLE a_other PARTITION OF z.event DEFAULT;
CREATE TABLE a_old (note text CONSTRAINT event_note_check CHECK (note <> ''), day date NOT NULL, id int NOT NULL, CONSTRAINT own_key PRIMARY KEY (id, day));
ALTER TABLE z.event ATTACH PARTITION a_old FOR VALUES FROM (MINVALUE) TO ('2020-01-01');
CREATE INDEX unfinished ON ONLY z.event (id);
CREATE TRIGGER audit AFTER DELETE ON z.event FOR EACH ROW EXECUTE FUNCTION z.keep();
ALTER TABLE a_old DISABLE TRIGGER audit;
ALTER TABLE z.event ADD FOREIGN KEY (note) REFERENCES a_typed;
CREATE TABLE a_listed (n int, mood z.mood) PARTITION BY LIST (z.twice(n));
CREATE TABLE a_list PARTITION OF a_listed FOR VALUES IN (2, NULL);

CREATE TABLE hen (id int PRIMARY KEY, egg int, event int, day date);
CREATE TABLE egg (id int PRIMARY KEY, hen int REFERENCES hen ON DELETE CASCADE ON UPDATE SET DEFAULT);
ALTER TABLE hen ADD FOREIGN KEY (egg) REFERENCES egg DEFERRABLE;
ALTER TABLE hen ADD CONSTRAINT about FOREIGN KEY (event, day) REFERENCES z.event MATCH FULL ON UPDATE RESTRICT ON DELETE SET NULL DEFERRABLE INITIALLY DEFERRED NOT VALID;
COMMENT ON CONSTRAINT about ON hen IS 'About';
CREATE FUNCTION z.hens() RETURNS SETOF hen LANGUAGE sql AS 'TABLE hen';
CREATE FUNCTION z.weigh(hen) RETURNS int IMMUTABLE LANGUAGE sql AS 'SELECT 1';
ALTER TABLE hen ALTER egg SET DEFAULT z.weigh(NULL), ADD CHECK (z.weigh(hen) > 0), REPLICA IDENTITY USING INDEX hen_pkey;
ALTER TABLE egg REPLICA IDENTITY NOTHING, ENABLE ROW LEVEL SECURITY, FORCE ROW LEVEL SECURITY;

-- Views, triggers, policies and rules
CREATE VIEW z.safe (label) WITH (security_barrier) AS SELECT name FROM z.animal WHERE legs > 0 AND legs BETWEEN 1 AND 4 WITH LOCAL CHECK OPTION;
ALTER VIEW z.safe ALTER label SET DEFAULT 'anon';
COMMENT ON COLUMN z.safe.label IS 'A label';
CREATE MATERIALIZED VIEW a_census USING z_heap WITH (fillfactor = 50) TABLESPACE elsewhere AS SELECT label, a_count(*) FROM z.safe GROUP BY label;
CREATE UNIQUE INDEX ON a_census (label);
ALTER MATERIALIZED VIEW a_census ALTER label SET STORAGE MAIN, CLUSTER ON a_census_label_idx;
ALTER MATERIALIZED VIEW a_census DEPENDS ON EXTENSION citext;
GRANT SELECT ON a_census TO reader;
CREATE RECURSIVE VIEW a_numbered (n) AS SELECT 1 UNION ALL SELECT n + 1 FROM a_numbered WHERE n < 3;
CREATE VIEW a_grouped AS SELECT id, name, tiny + 1 AS next, OPERATOR(z.@@-) down AS up FROM a_table WHERE state IN ('a', 'b') GROUP BY id;
CREATE VIEW a_union AS SELECT 'a' AS word, 1 AS n UNION SELECT 'b', NULL;
CREATE VIEW a_circle AS SELECT 1 AS n;
CREATE FUNCTION z.circles() RETURNS SETOF a_circle LANGUAGE plpgsql AS 'BEGIN END';
CREATE OR REPLACE VIEW a_circle WITH (security_barrier) AS SELECT n FROM z.circles();

CREATE TRIGGER instead INSTEAD OF DELETE ON z.safe FOR EACH ROW EXECUTE FUNCTION z.keep();
CREATE TRIGGER checked BEFORE INSERT OR UPDATE OF name, state ON a_table FOR EACH ROW
    WHEN (NEW.down BETWEEN 1 AND 2 AND NEW.state IN ('a', 'b')) EXECUTE FUNCTION z.keep('one', 2);
CREATE TRIGGER summed AFTER UPDATE ON egg REFERENCING OLD TABLE AS before NEW TABLE AS after EXECUTE FUNCTION z.keep();
CREATE TRIGGER emptied AFTER TRUNCATE ON egg EXECUTE FUNCTION z.keep();
CREATE CONSTRAINT TRIGGER late AFTER INSERT ON egg FROM hen DEFERRABLE INITIALLY DEFERRED FOR EACH ROW EXECUTE FUNCTION z.keep();
ALTER TABLE egg DISABLE TRIGGER summed, ENABLE ALWAYS TRIGGER emptied, ENABLE REPLICA TRIGGER late;
ALTER TRIGGER summed ON egg DEPENDS ON EXTENSION citext;
COMMENT ON TRIGGER late ON egg IS 'Late';
CREATE POLICY "Own rows" ON egg FOR UPDATE TO writer, "Odd role" USING (id > 0 AND hen BETWEEN 1 AND 2) WITH CHECK (id IN (SELECT n FROM a_circle));
CREATE POLICY narrow ON egg AS RESTRICTIVE FOR SELECT USING (true);
CREATE POLICY bare ON egg;
COMMENT ON POLICY narrow ON egg IS 'Narrow';
CREATE RULE tally AS ON INSERT TO z.copied WHERE NEW.name <> '' DO ALSO (DELETE FROM hollow; DELETE FROM a_typed);
CREATE RULE undying AS ON DELETE TO z.copied DO INSTEAD NOTHING;
ALTER TABLE z.copied DISABLE RULE undying, ENABLE ALWAYS RULE tally;
COMMENT ON RULE tally ON z.copied IS 'Counts';

-- Other servers
CREATE FOREIGN DATA WRAPPER z_wrapper VALIDATOR postgresql_fdw_validator;
CREATE FOREIGN DATA WRAPPER z_bare OPTIONS (debug 'true');
GRANT USAGE ON FOREIGN DATA WRAPPER z_bare TO writer;
CREATE SERVER a_server TYPE 'old' VERSION '1.0' FOREIGN DATA WRAPPER z_wrapper OPTIONS (port '1', host 'it''s');
CREATE SERVER z_server FOREIGN DATA WRAPPER z_bare;
GRANT USAGE ON FOREIGN SERVER z_server TO reader;
ALTER SERVER z_server OWNER TO writer;
COMMENT ON SERVER z_server IS 'A server';
CREATE USER MAPPING FOR reader SERVER a_server OPTIONS (user 'guest');
CREATE USER MAPPING FOR PUBLIC SERVER z_server OPTIONS (user 'guest');
CREATE FOREIGN TABLE a_remote (id int OPTIONS (column_name 'ID') NOT NULL DEFAULT 1 CHECK (id > 0), name text COLLATE z.plain)
    INHERITS (z.flyer) SERVER z_server OPTIONS (table_name 'T', schema_name 'S');
CREATE FOREIGN TABLE a_far PARTITION OF a_listed DEFAULT SERVER z_server;
CREATE PUBLICATION everything FOR ALL TABLES WITH (publish = 'insert');
CREATE PUBLICATION a_few FOR TABLE ONLY z.animal, z.event WITH (publish_via_partition_root);
COMMENT ON PUBLICATION a_few IS 'A few';
CREATE PUBLICATION nothing;

-- What would change how the rest is created
CREATE FUNCTION z.notice() RETURNS event_trigger LANGUAGE plpgsql AS 'BEGIN END';
CREATE EVENT TRIGGER a_start ON ddl_command_start WHEN TAG IN ('DROP TABLE', 'DROP VIEW') EXECUTE FUNCTION z.notice();
CREATE EVENT TRIGGER a_drop ON sql_drop EXECUTE FUNCTION z.notice();
ALTER EVENT TRIGGER a_drop ENABLE REPLICA;
COMMENT ON EVENT TRIGGER a_drop IS 'Drops';
GRANT SELECT (rolname) ON pg_authid TO reader;
REVOKE EXECUTE ON FUNCTION pg_sleep FROM PUBLIC;
REVOKE SELECT ON pg_stats FROM PUBLIC;

DO $versions$ BEGIN
    IF EXISTS (SELECT FROM pg_collation WHERE collprovider = 'i') THEN
        CREATE COLLATION z.caseless (provider = icu, locale = 'und-u-ks-level2', deterministic = false);
    END IF;
    IF current_setting('server_version_num')::int >= 140000 THEN EXECUTE $$
        CREATE TYPE a_times AS RANGE (subtype = time, multirange_type_name = z.timetable);
        CREATE TABLE a_timed (times z.timetable, spans a_span_multirange, body text COMPRESSION pglz);
        CREATE STATISTICS a_computed ON (id + 1), lower(name) FROM a_table;
        CREATE FUNCTION a_chain(int, int, int) RETURNS bigint LANGUAGE sql BEGIN ATOMIC SELECT count(*) FROM z.safe; END;
        CREATE FUNCTION a_chain(int, int) RETURNS bigint LANGUAGE sql RETURN a_chain($1, $2, 0);
        CREATE FUNCTION a_chain(int) RETURNS bigint LANGUAGE sql RETURN a_chain($1, 0);
        CREATE FUNCTION z.next_egg() RETURNS int LANGUAGE sql BEGIN ATOMIC SELECT max(id) FROM egg; END;
        ALTER TABLE egg ALTER id SET DEFAULT z.next_egg();
    $$; END IF;
    IF current_setting('server_version_num')::int >= 150000 THEN EXECUTE $$
        COMMENT ON SCHEMA public IS 'Ours';
        REVOKE ALL ON SCHEMA public FROM PUBLIC;
        GRANT ALL ON SCHEMA public TO writer, PUBLIC;
        CREATE TABLE v15 (a int, b int, UNIQUE NULLS NOT DISTINCT (a, b));
        ALTER TABLE v15 ADD FOREIGN KEY (b, a) REFERENCES v15 (a, b) ON DELETE SET NULL (b);
        CREATE UNIQUE INDEX ON v15 (a) NULLS NOT DISTINCT;
        CREATE UNLOGGED SEQUENCE fleeting;
        ALTER SEQUENCE a_numbers SET UNLOGGED;
        CREATE VIEW invoked WITH (security_invoker) AS TABLE v15;
        CREATE PUBLICATION filtered FOR TABLE v15 (a) WHERE (a > 0), hen;
        CREATE PUBLICATION by_schema FOR TABLES IN SCHEMA z, TABLE hen;
    $$; END IF;
    IF current_setting('server_version_num')::int >= 180000 THEN EXECUTE $$
        CREATE TABLE v18 (id int4range, during daterange, n int CONSTRAINT named NOT NULL, m int NOT NULL NO INHERIT, k int,
            twice int GENERATED ALWAYS AS (n * 2) VIRTUAL, CHECK (n > 0) NOT ENFORCED, PRIMARY KEY (id, during WITHOUT OVERLAPS),
            FOREIGN KEY (id, PERIOD during) REFERENCES v18 (id, PERIOD during) NOT ENFORCED);
        ALTER TABLE v18 ADD NOT NULL k NOT VALID;
        COMMENT ON CONSTRAINT v18_id_not_null ON v18 IS 'Needed';
        CREATE DOMAIN needed AS int CONSTRAINT named NOT NULL;
        CREATE COLLATION z.built_in (provider = builtin, locale = 'C.UTF-8');
        CREATE PUBLICATION computed WITH (publish_generated_columns = stored);
        ALTER DEFAULT PRIVILEGES GRANT SELECT ON LARGE OBJECTS TO reader;
    $$; END IF;
END $versions$;

ALTER DEFAULT PRIVILEGES GRANT SELECT, INSERT ON TABLES TO reader WITH GRANT OPTION;
ALTER DEFAULT PRIVILEGES REVOKE EXECUTE ON FUNCTIONS FROM PUBLIC;
ALTER DEFAULT PRIVILEGES FOR ROLE writer IN SCHEMA z GRANT ALL ON SEQUENCES TO "Odd role";
ALTER DEFAULT PRIVILEGES FOR ROLE writer GRANT USAGE ON SCHEMAS TO PUBLIC;
ALTER DEFAULT PRIVILEGES FOR ROLE "Odd role" REVOKE USAGE ON TYPES FROM "Odd role";

-- Names that no statement of their own creates in time: an identity's sequence, and an index.
CREATE TABLE z_ticket (id int GENERATED ALWAYS AS IDENTITY, n int);
CREATE INDEX z_ticket_n ON z_ticket (n);
CREATE TABLE a_stub (id int DEFAULT nextval('z_ticket_id_seq'));
CREATE VIEW a_bloat AS SELECT pg_relation_size('z_ticket_n') AS bytes;
CREATE VIEW a_bloated AS SELECT bytes FROM a_bloat;
GRANT SELECT (xmin, ctid, n) ON z_ticket TO reader;
