-- Each "finds" comment is a finding: its rule, its object, and its part if it has one.
CREATE TABLE p (id bigint PRIMARY KEY, code text UNIQUE, short varchar(20) UNIQUE, a int, b int, UNIQUE (a, b));

-- What covers a key, and what does not.
CREATE TABLE bare (id int PRIMARY KEY, p bigint REFERENCES p); -- finds unindexed-foreign-key bare bare_p_fkey
CREATE TABLE swapped (id int PRIMARY KEY, a int, b int, c int, FOREIGN KEY (a, b) REFERENCES p (a, b));
CREATE INDEX ON swapped (b DESC, a, c);
CREATE TABLE second (LIKE swapped, PRIMARY KEY (id), CONSTRAINT k FOREIGN KEY (a, b) REFERENCES p (a, b)); -- finds unindexed-foreign-key second k
CREATE INDEX ON second (c, a, b);
CREATE INDEX ON second ((c + 1), a, b);
CREATE TABLE included (LIKE second, PRIMARY KEY (id), CONSTRAINT k FOREIGN KEY (a, b) REFERENCES p (a, b)); -- finds unindexed-foreign-key included k
CREATE INDEX ON included (a) INCLUDE (b);
CREATE TABLE apart (LIKE second, PRIMARY KEY (id), CONSTRAINT k FOREIGN KEY (a, b) REFERENCES p (a, b)); -- finds unindexed-foreign-key apart k
CREATE INDEX ON apart (a);
CREATE INDEX ON apart (b);
CREATE TABLE one_row (a int PRIMARY KEY, b int, FOREIGN KEY (a, b) REFERENCES p (a, b));
CREATE TABLE sparse (id int PRIMARY KEY, a int, b int, "P x" bigint REFERENCES p, FOREIGN KEY (a, b) REFERENCES p (a, b));
CREATE INDEX ON sparse (a, b) WHERE a IS NOT NULL AND b IS NOT NULL;
CREATE INDEX ON sparse ("P x") WHERE "P x" IS NOT NULL;
CREATE TABLE partial (id int PRIMARY KEY, p bigint REFERENCES p, other int); -- finds unindexed-foreign-key partial partial_p_fkey
CREATE INDEX ON partial (p) WHERE other IS NOT NULL;
CREATE INDEX ON partial (p) WHERE p IS NULL;
CREATE UNIQUE INDEX ON partial (p) WHERE p IS NOT NULL AND other > 0;
CREATE TABLE methods (id int PRIMARY KEY, p bigint REFERENCES p, q bigint REFERENCES p, code text REFERENCES p (code));
CREATE INDEX ON methods USING hash (p);
CREATE INDEX ON methods USING brin (id, q);
CREATE INDEX ON methods (code text_pattern_ops);
CREATE TABLE broken (id int PRIMARY KEY, p bigint REFERENCES p); -- finds unindexed-foreign-key broken broken_p_fkey
CREATE INDEX unfinished ON broken (p, id); -- finds invalid broken unfinished
CREATE INDEX finished ON broken (id, p);
CREATE INDEX unfinished_too ON broken (id, p, (p + 1)); -- finds invalid broken unfinished_too
UPDATE pg_index SET indisvalid = false WHERE indexrelid IN ('unfinished'::regclass, 'unfinished_too'::regclass);

-- What makes an index redundant, and what does not.
CREATE TABLE r (id int PRIMARY KEY, a int, b int, c int, d int, e int, f int, s text, t text, u text, j jsonb, during int4range, EXCLUDE USING gist (during WITH &&));
CREATE INDEX r_id ON r (id); -- finds redundant-index r r_id
CREATE UNIQUE INDEX r_id_unique ON r (id);
CREATE INDEX r_a ON r (a DESC); -- finds redundant-index r r_a
CREATE INDEX r_ab ON r (a, b) WITH (fillfactor = 70); -- finds redundant-index r r_ab
CREATE INDEX r_abc ON r (a, b, c);
CREATE INDEX r_ab_mixed ON r (a, b DESC);
CREATE INDEX r_a_nulls ON r (a NULLS FIRST);
CREATE INDEX r_a_hash ON r USING hash (a);
CREATE INDEX r_a_some ON r (a) WHERE b > 0; -- finds redundant-index r r_a_some
CREATE INDEX r_ac_some ON r (a, c) WHERE b > 0;
CREATE INDEX r_a_others ON r (a) WHERE b < 0;
CREATE INDEX r_a_with_c ON r (a) INCLUDE (c); -- finds redundant-index r r_a_with_c
CREATE INDEX r_a_with_d ON r (a) INCLUDE (d);
CREATE UNIQUE INDEX r_b ON r (b);
CREATE INDEX r_bc ON r (b, c);
CREATE INDEX r_d1 ON r (d);
CREATE INDEX r_d2 ON r (d); -- finds redundant-index r r_d2
CREATE INDEX r_e ON r (e);
CREATE INDEX r_ef ON r (e, f);
ALTER TABLE r CLUSTER ON r_e;
CREATE INDEX r_f ON r USING brin (f);
CREATE INDEX r_f_fine ON r USING brin (f) WITH (pages_per_range = 4);
CREATE INDEX r_fe ON r USING brin (f, e);
CREATE INDEX r_s ON r (s);
CREATE INDEX r_s_pattern ON r (s text_pattern_ops, a);
CREATE INDEX r_s_bytes ON r (s COLLATE "C", a);
CREATE INDEX r_t_lower ON r (lower(t)); -- finds redundant-index r r_t_lower
CREATE INDEX r_t_lower_a ON r (lower(t), a);
CREATE INDEX r_t_upper ON r (upper(t));
CREATE INDEX r_j ON r USING gin (j);
CREATE INDEX r_j_again ON r USING gin (j); -- finds redundant-index r r_j_again
CREATE INDEX r_j_paths ON r USING gin (j jsonb_path_ops);
CREATE INDEX r_during ON r USING gist (during); -- finds redundant-index r r_during
CREATE MATERIALIZED VIEW totals AS SELECT 1 AS a, 2 AS b;
CREATE INDEX totals_a ON totals (a); -- finds redundant-index totals totals_a
CREATE INDEX totals_ab ON totals (a, b);

-- Types.
CREATE SCHEMA "Other";
CREATE DOMAIN big AS bigint;
CREATE DOMAIN "Other"."Bigger" AS big;
CREATE DOMAIN small AS int;
CREATE TABLE types (
    narrow int PRIMARY KEY REFERENCES p, -- finds key-type-mismatch types types_narrow_fkey
    of_domain "Other"."Bigger" UNIQUE REFERENCES p,
    of_small small UNIQUE REFERENCES p, -- finds key-type-mismatch types types_of_small_fkey
    bounded varchar(9) UNIQUE REFERENCES p (code),
    unbounded text UNIQUE REFERENCES p (short),
    longer varchar(30) UNIQUE REFERENCES p (short),
    shorter varchar(9) UNIQUE REFERENCES p (short), -- finds key-type-mismatch types types_shorter_fkey
    padded char(20) UNIQUE REFERENCES p (short) -- finds key-type-mismatch types types_padded_fkey
);

CREATE TABLE twice (a int, b int, PRIMARY KEY (a, b),
    CONSTRAINT k1 FOREIGN KEY (a, b) REFERENCES p (a, b),
    CONSTRAINT k2 FOREIGN KEY (b, a) REFERENCES p (b, a) ON DELETE CASCADE, -- finds duplicate-foreign-key twice k2
    CONSTRAINT crossed FOREIGN KEY (b, a) REFERENCES p (a, b),
    CONSTRAINT elsewhere FOREIGN KEY (a, b) REFERENCES twice (a, b));
ALTER TABLE twice ADD CONSTRAINT unchecked CHECK (a > 0) NOT VALID; -- finds invalid twice unchecked
ALTER TABLE twice ADD CONSTRAINT worded CHECK (a::text <> ' NOT VALID');
ALTER TABLE twice ADD CONSTRAINT late FOREIGN KEY (a) REFERENCES one_row NOT VALID; -- finds invalid twice late
ALTER DOMAIN small ADD CONSTRAINT positive CHECK (VALUE > 0) NOT VALID; -- finds invalid small positive

CREATE POLICY mine ON bare USING (id > 0); -- finds row-security-off bare
CREATE POLICY ours ON bare USING (id > 1);
CREATE POLICY mine ON swapped USING (id > 0);
ALTER TABLE swapped ENABLE ROW LEVEL SECURITY;
ALTER TABLE second ENABLE ROW LEVEL SECURITY;

-- Partitions.
CREATE TABLE log (day int, n int, p int REFERENCES p) PARTITION BY LIST (day); -- finds no-primary-key log
-- finds unindexed-foreign-key log log_p_fkey
-- finds key-type-mismatch log log_p_fkey
CREATE TABLE log_1 PARTITION OF log FOR VALUES IN (1);
CREATE TABLE "Other".log_2 PARTITION OF log FOR VALUES IN (2) PARTITION BY LIST (n);
CREATE TABLE log_2_1 PARTITION OF "Other".log_2 DEFAULT;
CREATE INDEX ON log_1 (p);
CREATE INDEX log_n ON log (n); -- finds redundant-index log log_n
CREATE INDEX log_n_day ON log (n, day);
CREATE INDEX log_day ON ONLY log (day); -- finds invalid log log_day
ALTER TABLE log ADD CONSTRAINT dated CHECK (day > 0) NOT VALID; -- finds invalid log dated
CREATE TABLE each (id int, day int, p bigint REFERENCES p, q bigint) PARTITION BY LIST (day);
CREATE TABLE each_1 PARTITION OF each (PRIMARY KEY (id), FOREIGN KEY (q) REFERENCES p) FOR VALUES IN (1); -- finds unindexed-foreign-key each_1 each_1_q_fkey
CREATE TABLE each_2 PARTITION OF each (PRIMARY KEY (id), FOREIGN KEY (q) REFERENCES p) FOR VALUES IN (2);
CREATE INDEX ON each_1 (p);
CREATE INDEX ON each_2 (p);
CREATE TABLE split (id int PRIMARY KEY) PARTITION BY RANGE (id);
CREATE TABLE split_1 PARTITION OF split DEFAULT;
CREATE TABLE to_split (id int PRIMARY KEY REFERENCES split);

-- What has no primary key, and what needs none.
CREATE TABLE heir () INHERITS (twice); -- finds no-primary-key heir
CREATE TABLE almost (id int NOT NULL UNIQUE); -- finds no-primary-key almost
CREATE VIEW v AS SELECT 1;
CREATE TYPE pair AS (a int, b int);
CREATE FOREIGN DATA WRAPPER w;
CREATE SERVER s FOREIGN DATA WRAPPER w;
CREATE FOREIGN TABLE far (id int) SERVER s;
CREATE TABLE theirs (p int REFERENCES p);
CREATE EXTENSION tsm_system_rows;
ALTER EXTENSION tsm_system_rows ADD TABLE theirs;
