-- A line "-- runs OBJECT: SQL" says how to run a routine or a trigger. Views are run by selecting from them.
-- An ALTER in such a line has the session compile the routine again.
CREATE SCHEMA other;
CREATE TYPE mood AS ENUM ('sad', 'glad');
CREATE TYPE lonely AS ENUM ('a');
CREATE TYPE cast_only AS ENUM ('a');
CREATE TYPE declared_only AS ENUM ('a');
CREATE TYPE address AS (city text, feeling mood);
CREATE TYPE other.text AS ENUM ('shadow');
CREATE FUNCTION positive(integer) RETURNS boolean IMMUTABLE LANGUAGE sql AS 'SELECT $1 > 0';
CREATE FUNCTION twice(n integer) RETURNS integer IMMUTABLE LANGUAGE sql AS 'SELECT 2 * n';
CREATE FUNCTION twice(n integer, m integer, k integer DEFAULT 0) RETURNS integer IMMUTABLE LANGUAGE sql AS 'SELECT 2 * n * m';
CREATE FUNCTION lower(mood) RETURNS text IMMUTABLE LANGUAGE sql AS $$SELECT 'x'$$;
CREATE FUNCTION one() RETURNS integer IMMUTABLE LANGUAGE sql AS 'SELECT 1';
CREATE DOMAIN amount AS integer DEFAULT one() CONSTRAINT amount_positive CHECK (positive(VALUE));
CREATE DOMAIN small_amount AS amount;
CREATE TYPE amounts AS RANGE (subtype = amount);
CREATE SEQUENCE tickets;

CREATE TABLE customers (
    id serial PRIMARY KEY,
    name text,
    email text CONSTRAINT customers_email UNIQUE,
    feeling mood,
    feelings mood[],
    home address,
    tenant integer,
    unused integer,
    "Odd ""Name" integer,
    type text
);
CREATE TABLE other.customers (id integer, name text, unused integer);
CREATE TABLE orders (
    id integer GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    customer_id integer REFERENCES customers,
    parent_id integer REFERENCES orders,
    name text,
    price small_amount,
    quantity integer CONSTRAINT orders_quantity CHECK (quantity > 0),
    low integer,
    high integer,
    base integer,
    doubled integer GENERATED ALWAYS AS (twice(base)) STORED,
    ticket bigint DEFAULT nextval('tickets'),
    indexed integer,
    included integer,
    in_expression text,
    in_predicate boolean,
    during int4range,
    room integer,
    in_event integer,
    in_condition integer,
    in_new integer,
    in_rule integer,
    in_policy integer,
    in_atomic integer,
    assigned integer,
    inserted integer,
    in_record integer,
    in_rowtype integer,
    in_type integer,
    in_cursor integer,
    in_loop integer,
    in_conflict integer,
    in_returning integer,
    in_parameter integer,
    in_result integer,
    in_dynamic integer,
    in_field integer,
    in_zoned timestamptz,
    shared integer,
    in_cte integer,
    in_statistics integer,
    also_in_statistics integer,
    granted integer,
    CONSTRAINT orders_range CHECK (low < high),
    CONSTRAINT orders_no_overlap EXCLUDE USING gist (during WITH &&) WHERE (room > 0)
);
CREATE TABLE notes (shared integer, body text, in_subquery integer, in_transition integer, in_copy integer);
CREATE INDEX orders_indexed ON orders (indexed) INCLUDE (included);
CREATE INDEX orders_expression ON orders (lower(in_expression)) WHERE in_predicate;
CREATE INDEX orders_doubled ON orders (doubled);
CREATE INDEX orders_twice ON orders (twice(low, high));
CREATE POLICY by_tenant ON orders USING (in_policy = 1) WITH CHECK (EXISTS (SELECT FROM customers c WHERE c.tenant = one()));
CREATE RULE note_deletes AS ON DELETE TO orders DO ALSO (INSERT INTO notes (body) VALUES (old.in_rule); NOTIFY deleted);

CREATE VIEW named AS SELECT c.name, o.id, c."Odd ""Name", 'unused' AS unused FROM customers c JOIN orders o ON o.customer_id = c.id;
CREATE VIEW on_named AS SELECT id FROM named;
CREATE MATERIALIZED VIEW on_on_named AS SELECT * FROM on_named;
CREATE INDEX on_on_named_id ON on_on_named (id);
CREATE VIEW joined AS SELECT 1 AS n FROM orders JOIN notes USING (shared);
CREATE VIEW nested AS WITH customers AS (SELECT in_cte AS email FROM orders) SELECT email, (SELECT max(in_subquery) FROM notes) FROM customers;
CREATE TABLE by_place (first int, second int, third int);
CREATE VIEW aliased AS SELECT b FROM by_place p(a, b);
CREATE VIEW aliased_star AS SELECT c FROM (SELECT * FROM by_place) p(a, b, c);
CREATE VIEW elsewhere AS SELECT name FROM other.customers;
CREATE VIEW with_cast AS SELECT 'a'::cast_only AS a, lower('X'::text) AS b, nextval('tickets') AS c;
CREATE VIEW cities AS SELECT (home).city FROM customers;

CREATE TABLE events (at date, kind integer, payload text, PRIMARY KEY (at, kind)) PARTITION BY RANGE (at);
CREATE TABLE events_old PARTITION OF events FOR VALUES FROM (MINVALUE) TO ('2020-01-01') PARTITION BY LIST (kind);
CREATE TABLE other.events_old_1 PARTITION OF events_old FOR VALUES IN (1);
CREATE INDEX events_old_payload ON other.events_old_1 (payload);
CREATE VIEW old_payloads AS SELECT payload FROM other.events_old_1;
CREATE TABLE animals (legs integer CONSTRAINT animals_legs CHECK (legs >= 0), wings integer, tail integer);
CREATE TABLE birds (wings integer, beak integer) INHERITS (animals);
CREATE VIEW bird_tails AS SELECT tail FROM birds;
CREATE TABLE numbered (n serial, m serial, at timestamptz) PARTITION BY RANGE (at);
CREATE TABLE numbered_rest PARTITION OF numbered (m DEFAULT one()) DEFAULT;
CREATE TABLE sole (only_one integer);
CREATE TABLE archive (copy notes);
CREATE TABLE addresses OF address;
CREATE TABLE line (shape line, label text);
CREATE TABLE drawings (edge line, ticket_number integer REFERENCES orders, PRIMARY KEY (ticket_number) INCLUDE (edge));
CREATE TABLE sketches (drawing integer REFERENCES drawings);

CREATE FUNCTION on_order() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    -- unused is only in this comment.
    IF TG_OP = 'INSERT' AND (CASE WHEN true THEN true END) THEN
        NEW.in_new := 1;
    END IF;
    RETURN NEW;
END $$;
-- runs on_order: INSERT INTO orders DEFAULT VALUES
CREATE TRIGGER order_written BEFORE INSERT OR UPDATE OF in_event ON orders FOR EACH ROW WHEN (NEW.in_condition IS NULL) EXECUTE FUNCTION on_order();
CREATE FUNCTION on_notes() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN PERFORM in_transition FROM added; RETURN NULL; END $$;
-- runs on_notes: INSERT INTO notes DEFAULT VALUES
CREATE TRIGGER notes_added AFTER INSERT ON notes REFERENCING NEW TABLE AS added FOR EACH STATEMENT EXECUTE FUNCTION on_notes();

CREATE FUNCTION atomic_sum() RETURNS bigint LANGUAGE sql BEGIN ATOMIC SELECT sum(in_atomic) FROM orders; END;
CREATE VIEW on_atomic AS SELECT atomic_sum();
CREATE PROCEDURE assign(unused integer) LANGUAGE plpgsql AS $$
BEGIN UPDATE orders SET assigned = unused WHERE false; END $$;
-- runs assign: CALL assign(1)
CREATE FUNCTION add_nothing() RETURNS void LANGUAGE plpgsql AS $$
DECLARE n integer;
BEGIN
    INSERT INTO orders (inserted) SELECT 1 WHERE false ON CONFLICT (id) DO UPDATE SET in_conflict = 1 RETURNING in_returning INTO n;
END $$;
-- runs add_nothing: SELECT add_nothing()
CREATE FUNCTION read_rows() RETURNS integer LANGUAGE plpgsql AS $body$
<<top>>
DECLARE
    r record;
    whole orders%ROWTYPE;
    n CONSTANT orders.in_type%TYPE := 1;
    d declared_only;
    c CURSOR FOR SELECT * FROM orders RIGHT JOIN (SELECT) one ON true;
BEGIN
    SELECT INTO r * FROM orders;
    RAISE DEBUG 'unused %', r.in_record USING DETAIL = coalesce(whole.in_rowtype, 0);
    FOR each_row IN c LOOP
        EXIT WHEN each_row.in_cursor > 0;
    END LOOP;
    FOR r IN SELECT o.* FROM (SELECT) one LEFT JOIN orders o ON true LOOP
        RETURN r.in_loop;
    END LOOP;
END $body$;
-- runs read_rows: ALTER FUNCTION read_rows() COST 1; SELECT read_rows()
CREATE FUNCTION of_order(o orders) RETURNS integer LANGUAGE sql AS 'SELECT o.in_parameter';
-- runs of_order: SELECT of_order(NULL)
CREATE FUNCTION no_orders() RETURNS SETOF orders LANGUAGE plpgsql AS 'BEGIN END';
CREATE FUNCTION through_result() RETURNS bigint LANGUAGE sql AS 'SELECT sum(in_result) FROM no_orders()';
-- runs through_result: ALTER FUNCTION through_result() COST 1; SELECT through_result()
CREATE VIEW through_field AS SELECT (no_orders()).in_field;
CREATE VIEW copies AS SELECT (copy).in_copy FROM archive;
CREATE FUNCTION zoned() RETURNS timestamptz LANGUAGE sql AS 'SELECT in_zoned FROM orders';
-- runs zoned: SELECT zoned()
CREATE FUNCTION dynamic() RETURNS void LANGUAGE plpgsql AS $$ BEGIN EXECUTE 'SELECT in_dynamic FROM orders'; END $$;
-- runs dynamic: SELECT dynamic()
CREATE FUNCTION other.own_path() RETURNS bigint LANGUAGE sql SET search_path = other AS 'SELECT count(unused) FROM customers';
-- runs own_path: SELECT other.own_path()
CREATE FUNCTION calls() RETURNS bigint LANGUAGE sql AS 'SELECT count(type) + twice(1) FROM customers, on_named';
-- runs calls: SELECT calls()
CREATE AGGREGATE product(integer, integer) (sfunc = twice, stype = integer);
CREATE FUNCTION same_mood(mood, mood) RETURNS boolean IMMUTABLE LANGUAGE sql AS 'SELECT true';
CREATE FUNCTION lonely_number(lonely) RETURNS integer LANGUAGE sql AS 'SELECT 1';
CREATE FUNCTION on_ddl() RETURNS event_trigger LANGUAGE plpgsql AS 'BEGIN END';
CREATE TABLE published (id integer PRIMARY KEY, listed integer, filtered integer, unlisted integer);
CREATE STATISTICS order_statistics ON in_statistics, also_in_statistics FROM orders;
GRANT SELECT (granted) ON orders TO PUBLIC;
CREATE OPERATOR === (function = same_mood, leftarg = mood, rightarg = mood);
CREATE VIEW with_operator AS SELECT 'sad'::mood === feeling AS is_sad FROM customers;
CREATE CAST (lonely AS integer) WITH FUNCTION lonely_number(lonely);
CREATE EVENT TRIGGER after_ddl ON ddl_command_end EXECUTE FUNCTION on_ddl();
CREATE PUBLICATION feed FOR TABLE published (id, listed) WHERE (filtered > 0);
