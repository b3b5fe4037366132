CREATE TABLE customers (id INT PRIMARY KEY, email VARCHAR(50), name TEXT, unused INT, UNIQUE KEY customers_email (email));
CREATE TABLE orders (
    customer_id INT,
    quantity INT,
    low INT,
    high INT,
    base INT,
    doubled INT AS (base * 2),
    origin INT,
    preset INT DEFAULT (origin + 1),
    first_of_two INT,
    second_of_two INT,
    indexed INT,
    in_view INT,
    in_new INT,
    in_body INT,
    assigned INT,
    in_cursor INT,
    in_handler INT,
    in_loop INT,
    unused INT,
    CONSTRAINT orders_customer FOREIGN KEY (customer_id) REFERENCES customers (id),
    CONSTRAINT orders_quantity CHECK (quantity > 0),
    CONSTRAINT orders_range CHECK (low < high),
    UNIQUE KEY orders_two (first_of_two, second_of_two),
    KEY orders_indexed (indexed)
);
CREATE TABLE events (kind INT, payload INT) PARTITION BY HASH (kind) PARTITIONS 2;
CREATE TABLE sole (only_one INT);
CREATE FUNCTION twice(n INT) RETURNS INT DETERMINISTIC RETURN 2 * n;
CREATE VIEW named AS SELECT c.name, o.in_view, twice(1) AS unused FROM customers c, orders o;
CREATE VIEW on_named AS SELECT name FROM named;
CREATE TRIGGER order_added BEFORE INSERT ON orders FOR EACH ROW SET NEW.in_new = 1;
-- runs orders.order_added: INSERT INTO orders () VALUES ()
CREATE TRIGGER event_added AFTER INSERT ON events FOR EACH ROW
BEGIN
    IF (SELECT count(in_body) FROM orders) >= 0 THEN
        UPDATE orders SET assigned = 1;
    END IF;
END;
-- runs events.event_added: INSERT INTO events () VALUES ()
CREATE PROCEDURE walk(IN unused INT)
top: BEGIN
    DECLARE n, m INT DEFAULT 0;
    DECLARE c CURSOR FOR SELECT in_cursor FROM orders WHERE false;
    DECLARE CONTINUE HANDLER FOR NOT FOUND SELECT count(in_handler) INTO m FROM orders;
    OPEN c;
    FETCH c INTO n;
    again: WHILE n < 1 DO
        SET n = 1 + (SELECT count(o.in_loop) FROM orders o);
    END WHILE again;
END;
-- runs walk: CALL walk(1)
