-- Each clause of CREATE TABLE, INDEX, VIEW, TRIGGER and VIRTUAL TABLE. TEMP is left out, as it reaches no file.

CREATE TABLE IF NOT EXISTS main.column_clauses (
    id INTEGER CONSTRAINT the_key PRIMARY KEY ASC ON CONFLICT ROLLBACK AUTOINCREMENT,
    untyped,
    sized VARYING CHARACTER(20) NULL,
    scaled DECIMAL(+10, -2) NOT NULL ON CONFLICT ABORT DEFAULT -1.5e+3,
    code TEXT CONSTRAINT one_code UNIQUE ON CONFLICT FAIL COLLATE NOCASE CHECK (code <> ';') DEFAULT 'it''s',
    bytes BLOB DEFAULT x'00fF',
    stamp DEFAULT CURRENT_TIMESTAMP,
    word DEFAULT Bare,
    quoted_word DEFAULT "Quoted" CHECK (quoted_word <> "No Column"),
    flag DEFAULT TRUE,
    nothing_yet DEFAULT NULL,
    sum DEFAULT (1 + 0x10), -- a comment; with a semicolon
    twice INT GENERATED ALWAYS AS (id * 2) STORED,
    thrice AS (id * 3) VIRTUAL,
    parent INT CONSTRAINT up REFERENCES column_clauses (id) ON DELETE SET NULL ON UPDATE SET DEFAULT MATCH SIMPLE DEFERRABLE INITIALLY DEFERRED
);

CREATE TABLE table_clauses (
    a TEXT, b INT, c ANY,
    CONSTRAINT pair PRIMARY KEY (a COLLATE RTRIM DESC, b ASC) ON CONFLICT IGNORE,
    UNIQUE (c, b) ON CONFLICT REPLACE,
    CONSTRAINT positive CHECK (b > 0),
    FOREIGN KEY (b) REFERENCES column_clauses ON DELETE CASCADE ON UPDATE RESTRICT NOT DEFERRABLE INITIALLY IMMEDIATE,
    CONSTRAINT lost FOREIGN KEY (a, b) REFERENCES no_table (x, y) ON DELETE NO ACTION
) STRICT, WITHOUT ROWID;

CREATE TABLE copied AS SELECT id, code || '!', 1.5 AS "a half more" FROM column_clauses;

CREATE TABLE hen (id INTEGER PRIMARY KEY DESC, egg REFERENCES egg);
CREATE TABLE egg (id INTEGER PRIMARY KEY, hen REFERENCES HEN);

CREATE TABLE "two
lines; -- ""quoted""" ([bracket ed] INT, `back``tick` INT, 'string' INT, "select" INT);

CREATE TABLE before_rename (a INT CHECK (before_rename.a > 0), dropped);
ALTER TABLE before_rename RENAME TO after_rename;
ALTER TABLE after_rename ADD COLUMN added TEXT /* at the end */;
ALTER TABLE after_rename DROP COLUMN dropped;

CREATE UNIQUE INDEX IF NOT EXISTS main.partial ON column_clauses (code COLLATE BINARY DESC, (id + 1) ASC) WHERE parent IS NOT NULL;
CREATE INDEX ends_in_a_comment ON egg (hen) -- this is stored
;

CREATE VIEW IF NOT EXISTS main.z_base (n, label) AS SELECT id, code FROM column_clauses;
CREATE VIEW a_on_base AS
    WITH RECURSIVE up (n) AS NOT MATERIALIZED (VALUES (1) UNION ALL SELECT n + 1 FROM up LIMIT 3)
    SELECT DISTINCT n, count(*) FILTER (WHERE n > 1) OVER w FROM z_base NATURAL LEFT JOIN up
    WINDOW w AS (PARTITION BY label ORDER BY n NULLS LAST ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW) -- this is stored too
;

CREATE TRIGGER IF NOT EXISTS main.before_delete BEFORE DELETE ON egg FOR EACH ROW WHEN old.hen IS NOT NULL
BEGIN
    SELECT CASE WHEN old.id = 1 THEN RAISE(ABORT, 'the first; END;') END;
    DELETE FROM hen WHERE id = old.hen;
END;
CREATE TRIGGER after_insert AFTER INSERT ON HEN BEGIN INSERT OR IGNORE INTO egg (hen) VALUES (new.id) ON CONFLICT DO NOTHING; END;
CREATE TRIGGER untimed UPDATE OF id, egg ON hen BEGIN UPDATE egg SET hen = new.id WHERE hen = old.id; SELECT RAISE(IGNORE); END;
CREATE TRIGGER on_a_view INSTEAD OF UPDATE ON a_on_base BEGIN SELECT 1; END;

CREATE VIRTUAL TABLE IF NOT EXISTS main.notes USING fts4(title, body, tokenize=porter, prefix="2,3");
CREATE VIRTUAL TABLE no_arguments USING fts3;
CREATE VIRTUAL TABLE a_search USING fts4(content="Table_Clauses");
CREATE VIRTUAL TABLE contentless USING fts4(content="", body);
CREATE TABLE contentless_content (body);
CREATE VIRTUAL TABLE a_terms USING fts4aux(notes);
CREATE VIRTUAL TABLE old_boxes USING rtree(id, low, high, +label);
ALTER TABLE old_boxes RENAME TO boxes;
CREATE INDEX on_a_shadow ON notes_content (c0title);

CREATE VIEW broken AS SELECT * FROM no_table;
CREATE TRIGGER on_a_broken_view INSTEAD OF INSERT ON broken BEGIN SELECT 1; END;
CREATE VIEW ring AS SELECT * FROM link;
CREATE VIEW link AS SELECT * FROM ring;
