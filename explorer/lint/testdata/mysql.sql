CREATE TABLE p (id int PRIMARY KEY, code varchar(20) UNIQUE);

CREATE TABLE automatic (id int PRIMARY KEY, p int, FOREIGN KEY (p) REFERENCES p (id));
CREATE TABLE twice (id int PRIMARY KEY,
    CONSTRAINT k1 FOREIGN KEY (id) REFERENCES p (id),
    CONSTRAINT k2 FOREIGN KEY (id) REFERENCES p (id)); -- finds duplicate-foreign-key twice k2
CREATE TABLE lengths (id int PRIMARY KEY, longer char(30), shorter varchar(9),
    FOREIGN KEY (longer) REFERENCES p (code),
    CONSTRAINT cut FOREIGN KEY (shorter) REFERENCES p (code)); -- finds key-type-mismatch lengths cut

CREATE TABLE r (id int PRIMARY KEY, a int, b int, c int, s varchar(50), t varchar(50), u varchar(50),
    KEY r_id (id), -- finds redundant-index r r_id
    KEY r_id_a (id, a),
    KEY r_a (a) USING BTREE, -- finds redundant-index r r_a
    KEY r_ab (a, b),
    UNIQUE KEY r_b (b), KEY r_ba (b, a),
    KEY r_c (c), KEY r_ca (c, a) /*M! IGNORED */ /*!80000 INVISIBLE */,
    KEY r_s (s), KEY r_s_start (s(10), a),
    KEY r_t_start (t(10)), -- finds redundant-index r r_t_start
    KEY r_t (t),
    FULLTEXT KEY r_u_words (u), FULLTEXT KEY r_ut_words (u, t), KEY r_u (u));
CREATE TABLE hashed (id int PRIMARY KEY, a int, b int, KEY (a), KEY (a, b)) ENGINE = MEMORY;

CREATE TABLE keyless (n int) PARTITION BY HASH (n) PARTITIONS 3; -- finds no-primary-key keyless
CREATE TABLE sheet (n int NOT NULL) ENGINE = CSV;
CREATE VIEW v AS SELECT 1;
