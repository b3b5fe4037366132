CREATE SCHEMA other;
CREATE TYPE mood AS ENUM ('sad', 'glad');
CREATE TYPE cast_only AS ENUM ('a');
CREATE SEQUENCE tickets;
CREATE SEQUENCE viewed_tickets;
CREATE MACRO in_default(n) AS n + 1;
CREATE MACRO in_check(n) AS n + 1;
CREATE MACRO in_view(n) AS n + 1;
CREATE MACRO in_macro(n) AS n + 1;
CREATE MACRO outer_macro(n) AS in_macro(n), (n, m) AS coalesce(n, m);
-- runs outer_macro: SELECT outer_macro(1)
CREATE TABLE customers (id INTEGER PRIMARY KEY, name TEXT);
CREATE TABLE keyed (before_key INTEGER, customer_id INTEGER REFERENCES customers, code INTEGER UNIQUE, after_key INTEGER);
CREATE TABLE indexed (before_index INTEGER, in_index INTEGER, after_index INTEGER);
CREATE INDEX indexed_one ON indexed (in_index);
CREATE TABLE orders (
    feeling mood,
    ticket BIGINT DEFAULT nextval('tickets'),
    preset INTEGER DEFAULT in_default(1),
    quantity INTEGER CHECK (in_check(quantity) > 0),
    low INTEGER,
    high INTEGER,
    base INTEGER,
    doubled INTEGER AS (base * 2),
    selected INTEGER,
    in_table_macro INTEGER,
    place STRUCT(city TEXT),
    shared INTEGER,
    unused INTEGER,
    CHECK (low < high)
);
CREATE TABLE other.orders (selected INTEGER, unused INTEGER, only_here INTEGER);
CREATE TABLE notes (shared INTEGER, body TEXT);
CREATE TABLE starred (passed INTEGER, lost INTEGER, excluded INTEGER);
CREATE TABLE sole (only_one INTEGER);
CREATE VIEW named AS SELECT o.selected, place.city, 1 AS unused FROM orders o;
CREATE VIEW on_named AS FROM named SELECT city;
CREATE VIEW other.beside AS SELECT unused, only_here FROM orders;
CREATE VIEW joined AS SELECT 1 AS n FROM orders JOIN notes USING (shared);
CREATE VIEW everything AS SELECT * EXCLUDE (excluded) FROM starred;
CREATE VIEW on_everything AS SELECT passed FROM everything;
CREATE VIEW calling AS SELECT in_view(1) AS a, 'a'::cast_only AS b, nextval('viewed_tickets') AS c, outer_macro(1) AS d;
CREATE MACRO recent(n) AS TABLE SELECT in_table_macro, n FROM orders;
-- runs recent: FROM recent(1)
CREATE VIEW on_recent AS FROM recent(1);
CREATE TABLE watched (in_event INTEGER, other INTEGER);
CREATE TABLE log (written INTEGER, unwritten INTEGER);
CREATE TRIGGER watch AFTER UPDATE OF in_event ON watched FOR EACH STATEMENT INSERT INTO log (written) VALUES (1);
