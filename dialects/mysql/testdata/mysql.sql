CREATE TABLE mail (
    address VARCHAR(40) DEFAULT '😀',
    n INT,
    place POINT SRID 4326,
    UNIQUE KEY folded ((lower(concat(address, 'é'))) DESC, n),
    KEY unused (n) INVISIBLE,
    CONSTRAINT hopeful CHECK (n > 0) NOT ENFORCED
);
