CREATE TABLE customers (
    region CHAR(2) CHARACTER SET latin1 NOT NULL,
    id INT UNSIGNED NOT NULL AUTO_INCREMENT COMMENT 'it''s a \\ comment',
    name VARCHAR(40) COLLATE utf8mb4_bin DEFAULT 'it''s \\ é\n',
    size ENUM ('a''b', 'c\\', 'x,y') DEFAULT 'a''b',
    flags BIT(3) DEFAULT b'101',
    price DECIMAL(5, 2) NOT NULL DEFAULT -1.5,
    seen TIMESTAMP(3) NULL DEFAULT CURRENT_TIMESTAMP(3) ON UPDATE CURRENT_TIMESTAMP(3),
    since DATE DEFAULT '2020-01-01',
    PRIMARY KEY (region, id),
    KEY by_id (id DESC, since) COMMENT 'newest; first',
    UNIQUE KEY `one name` (name)
) COMMENT 'Who buys';
INSERT INTO customers (region) VALUES ('eu');

CREATE TABLE orders (
    id INT PRIMARY KEY,
    region CHAR(2) CHARACTER SET latin1,
    customer INT UNSIGNED,
    CONSTRAINT buyer FOREIGN KEY (region, customer) REFERENCES customers (region, id) ON DELETE SET NULL ON UPDATE CASCADE
);

CREATE TABLE odd (
    id INT AUTO_INCREMENT PRIMARY KEY,
    word VARCHAR(20) DEFAULT 'AUTO_INCREMENT=5 ?',
    greeting VARCHAR(30) DEFAULT (concat('é''\\', word)),
    bytes VARBINARY(4) DEFAULT 0xff0027,
    blank VARBINARY(4) DEFAULT '',
    shout VARCHAR(30) AS (concat(word, 'é''')) STORED,
    body TEXT,
    extra JSON,
    unseen INT DEFAULT 3 INVISIBLE,
    place POINT NOT NULL,
    CONSTRAINT polite CHECK (word <> 'é'''),
    KEY start (body(5), word DESC),
    FULLTEXT KEY words (body),
    SPATIAL KEY near (place)
) ROW_FORMAT = COMPACT;
INSERT INTO odd (place) VALUES (POINT(1, 2));

CREATE TABLE Odd (n INT) ENGINE = MyISAM;

CREATE TABLE events (n INT, day DATE)
PARTITION BY RANGE (year(day)) SUBPARTITION BY HASH (n) SUBPARTITIONS 2 (
    PARTITION early VALUES LESS THAN (2000) COMMENT 'old',
    PARTITION late VALUES LESS THAN MAXVALUE
);

CREATE TRIGGER second BEFORE INSERT ON orders FOR EACH ROW SET @note = 'é''\\';
CREATE TRIGGER `the first` BEFORE INSERT ON orders FOR EACH ROW PRECEDES second BEGIN SET @a = 1; SET @b = 2; END;

CREATE FUNCTION twice(n INT, `the unit` VARCHAR(5)) RETURNS TEXT DETERMINISTIC COMMENT 'Doubles' RETURN concat(n * 2, '''\\');
CREATE PROCEDURE twice(INOUT n DECIMAL(5, 2)) BEGIN SET n = n * 2; SELECT ';;'; END;

CREATE ALGORITHM = MERGE SQL SECURITY INVOKER VIEW big_orders AS SELECT id FROM orders WHERE id > 100 WITH CHECK OPTION;
CREATE VIEW everyone (who, what) AS
WITH buyers AS (SELECT id FROM customers)
SELECT id, 'é''\\' FROM buyers UNION SELECT n, length(twice(n, 'x')) FROM Odd WHERE n IN (SELECT id FROM big_orders);

CREATE EVENT tidy ON SCHEDULE EVERY 1 DAY STARTS '2037-01-01' COMMENT 'Nightly' DO DELETE FROM Odd;
