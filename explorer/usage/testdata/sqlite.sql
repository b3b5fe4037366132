CREATE TABLE customers (id INTEGER PRIMARY KEY, email TEXT UNIQUE, name TEXT, unused TEXT, "Odd Name" TEXT);
CREATE TABLE orders (
    id INTEGER PRIMARY KEY,
    inline_key INTEGER REFERENCES customers,
    table_key INTEGER,
    own_check INTEGER CHECK (own_check > low),
    table_check INTEGER,
    low INTEGER,
    base INTEGER,
    doubled INTEGER AS (base * 2),
    first_of_two INTEGER,
    second_of_two INTEGER,
    indexed_one INTEGER,
    quoted_indexed INTEGER,
    in_expression TEXT,
    in_predicate INTEGER,
    in_view INTEGER,
    quoted INTEGER,
    shared INTEGER,
    in_event INTEGER,
    in_condition INTEGER,
    in_new INTEGER,
    in_body INTEGER,
    assigned INTEGER,
    inserted INTEGER,
    unused INTEGER,
    FOREIGN KEY (table_key) REFERENCES customers (id),
    CHECK (table_check > 0),
    UNIQUE (first_of_two, second_of_two)
);
CREATE TABLE notes (shared INTEGER, body TEXT, title TEXT);
CREATE TABLE log (a INTEGER, b INTEGER);
CREATE TABLE starred (passed INTEGER, lost INTEGER, kept INTEGER);
CREATE TABLE pair (x INTEGER, y INTEGER);
CREATE TABLE sole (only_one INTEGER);
CREATE INDEX orders_indexed ON orders (indexed_one);
CREATE INDEX orders_quoted ON orders ("quoted_indexed");
CREATE INDEX orders_expression ON orders (lower(in_expression)) WHERE in_predicate;
CREATE VIEW named AS SELECT c.name, IN_VIEW, c.[Odd Name], 1 AS unused FROM customers c JOIN Orders o ON 1;
CREATE VIEW on_named AS SELECT in_view FROM named;
CREATE VIEW joined AS SELECT 1 FROM orders JOIN notes USING (shared);
CREATE VIEW with_quotes AS SELECT "quoted" + 0 AS n FROM orders;
CREATE VIEW everything AS SELECT * FROM starred;
CREATE VIEW on_everything AS SELECT passed FROM everything;
CREATE VIEW renamed (p, q) AS SELECT * FROM pair;
CREATE TRIGGER order_event AFTER UPDATE OF in_event ON orders BEGIN SELECT 1; END;
CREATE TRIGGER order_added AFTER INSERT ON orders WHEN new.in_condition IS NULL BEGIN
    SELECT CASE WHEN new.in_new THEN 1 END;
END;
CREATE TRIGGER note_added AFTER INSERT ON notes BEGIN
    SELECT in_body FROM orders;
    UPDATE orders SET assigned = 1;
    INSERT INTO orders (inserted) VALUES (1);
    INSERT INTO log VALUES (1, 2);
END;
-- runs notes.note_added: INSERT INTO notes DEFAULT VALUES
CREATE TABLE pages (title TEXT, content TEXT, author TEXT);
CREATE VIRTUAL TABLE page_search USING fts5(title, content=pages);
-- runs page_search: SELECT * FROM page_search
