CREATE TABLE p (id INT PRIMARY KEY, code TEXT UNIQUE, a INT, b INT);
CREATE INDEX p_id ON p (id); -- finds redundant-index p p_id
CREATE INDEX p_code ON p (code); -- finds redundant-index p p_code
CREATE INDEX p_a ON p (a);
CREATE INDEX p_a_again ON p (a); -- finds redundant-index p p_a_again
CREATE INDEX p_b ON p (b);
CREATE INDEX p_ba ON p (b, a);

CREATE TABLE automatic (id INT PRIMARY KEY, p INT REFERENCES p);
CREATE TABLE keyless (n INT); -- finds no-primary-key keyless
CREATE VIEW v AS SELECT 1;
