CREATE TABLE p (id INTEGER PRIMARY KEY, code TEXT UNIQUE, a INT, b INT, UNIQUE (a, b));

CREATE TABLE bare (id INTEGER PRIMARY KEY, p INT REFERENCES P); -- finds unindexed-foreign-key bare
CREATE TABLE by_rowid (ID INTEGER PRIMARY KEY, FOREIGN KEY (id) REFERENCES p);
CREATE TABLE swapped (id INTEGER PRIMARY KEY, a INT, b INT, FOREIGN KEY (a, b) REFERENCES p (a, b));
CREATE INDEX swapped_ba ON swapped (B, A);
CREATE TABLE sparse (id INTEGER PRIMARY KEY, p INT REFERENCES p, q INT REFERENCES p);
CREATE INDEX sparse_p ON sparse (p) WHERE "P" NOTNULL;
CREATE INDEX sparse_q ON sparse (q) WHERE id = 1 OR sparse.q IS NOT NULL;
CREATE TABLE partial (id INTEGER PRIMARY KEY, p INT REFERENCES p); -- finds unindexed-foreign-key partial
CREATE INDEX partial_p ON partial (p) WHERE p IS NOT NULL AND id > 0;
CREATE TABLE clustered (a INT, b INT, c INT, PRIMARY KEY (b, c), FOREIGN KEY (a, b) REFERENCES p (a, b)) WITHOUT ROWID;
CREATE INDEX clustered_a ON clustered (a);
CREATE TABLE heap (a INT, b INT, c INT, PRIMARY KEY (b, c), FOREIGN KEY (a, b) REFERENCES p (a, b)); -- finds unindexed-foreign-key heap
CREATE INDEX heap_a ON heap (a);

CREATE TABLE r (id INTEGER PRIMARY KEY, a INT, b INT, s TEXT, t TEXT);
CREATE INDEX r_id ON r (id); -- finds redundant-index r r_id
CREATE INDEX r_a ON r ([A] ASC); -- finds redundant-index r r_a
CREATE INDEX r_ab ON r (a, b);
CREATE INDEX r_ab_mixed ON r (a, b DESC);
CREATE INDEX r_s ON r (s);
CREATE INDEX r_s_nocase ON r (s COLLATE NOCASE, a);
CREATE INDEX r_s_nocase_alone ON r (s collate nocase); -- finds redundant-index r r_s_nocase_alone
CREATE INDEX r_t_x ON r (t || 'x');
CREATE INDEX r_t_y ON r (t || 'X');
CREATE TABLE collated (id INTEGER PRIMARY KEY, s TEXT, UNIQUE (s COLLATE NOCASE));
CREATE INDEX collated_s ON collated (s);

CREATE TABLE affine (id INTEGER PRIMARY KEY, n BIGINT UNIQUE REFERENCES p, d DECIMAL UNIQUE REFERENCES p, u UNIQUE REFERENCES p, s VARCHAR(3) UNIQUE REFERENCES p (code));
CREATE TABLE worded (id INTEGER PRIMARY KEY, p TEXT UNIQUE REFERENCES p); -- finds key-type-mismatch worded
CREATE TABLE dangling (id INTEGER PRIMARY KEY REFERENCES gone);
CREATE TABLE twice (id INTEGER PRIMARY KEY REFERENCES p, CONSTRAINT again FOREIGN KEY (id) REFERENCES p (id)); -- finds duplicate-foreign-key twice again

CREATE TABLE keyless (n INT); -- finds no-primary-key keyless
CREATE VIEW v AS SELECT 1;
CREATE VIRTUAL TABLE notes USING fts5(body);
