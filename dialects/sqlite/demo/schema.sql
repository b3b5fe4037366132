-- A wholesaler of coffee and brewing gear, whose customers are cafés, hotels and offices.
-- For lint to find: addresses.customer_id has only a partial index, reviews_by_customer
-- repeats the start of a primary key, and stock_movements has none.

CREATE TABLE countries (
    code     TEXT PRIMARY KEY NOT NULL CHECK (length(code) = 2),
    name     TEXT NOT NULL UNIQUE,
    vat_rate REAL NOT NULL DEFAULT 0
);

CREATE TABLE customers (
    id                 INTEGER PRIMARY KEY AUTOINCREMENT,
    company            TEXT NOT NULL,
    email              TEXT NOT NULL COLLATE NOCASE UNIQUE,
    tier               TEXT NOT NULL DEFAULT 'standard',
    credit_limit_cents INTEGER NOT NULL DEFAULT 0,
    referred_by        INTEGER REFERENCES customers (id) ON DELETE SET NULL,
    created_at         DATETIME NOT NULL DEFAULT CURRENT_TIMESTAMP,
    CONSTRAINT known_tier CHECK (tier IN ('standard', 'trade', 'partner'))
);
CREATE INDEX customers_by_company ON customers (lower(company));
CREATE INDEX customers_by_referrer ON customers (referred_by);

CREATE TABLE addresses (
    id           INTEGER PRIMARY KEY,
    customer_id  INTEGER NOT NULL REFERENCES customers (id) ON DELETE CASCADE,
    street       TEXT NOT NULL,
    city         TEXT NOT NULL,
    postcode     TEXT,
    country_code TEXT NOT NULL REFERENCES countries (code),
    is_default   BOOLEAN NOT NULL DEFAULT FALSE
);
CREATE UNIQUE INDEX one_default_address ON addresses (customer_id) WHERE is_default;
CREATE INDEX addresses_by_country ON addresses (country_code);

CREATE TABLE staff (
    id         INTEGER PRIMARY KEY,
    handle     TEXT NOT NULL UNIQUE,
    role       TEXT NOT NULL,
    manager_id INTEGER REFERENCES staff (id),
    hired_on   DATE NOT NULL
);
CREATE INDEX staff_by_manager ON staff (manager_id);

CREATE TABLE suppliers (
    id             INTEGER PRIMARY KEY,
    company        TEXT NOT NULL UNIQUE,
    country_code   TEXT NOT NULL REFERENCES countries (code),
    lead_time_days INTEGER NOT NULL DEFAULT 14 CHECK (lead_time_days > 0)
);
CREATE INDEX suppliers_by_country ON suppliers (country_code);

CREATE TABLE categories (
    id        INTEGER PRIMARY KEY,
    parent_id INTEGER REFERENCES categories (id),
    name      TEXT NOT NULL,
    UNIQUE (parent_id, name)
);

CREATE TABLE products (
    id          INTEGER PRIMARY KEY,
    category_id INTEGER NOT NULL REFERENCES categories (id),
    supplier_id INTEGER REFERENCES suppliers (id) ON DELETE SET NULL,
    name        TEXT NOT NULL,
    description TEXT,
    attributes  JSON NOT NULL DEFAULT '{}' CHECK (json_valid(attributes)),
    retired_at  DATETIME
);
CREATE INDEX products_by_category ON products (category_id, name);
CREATE INDEX products_by_supplier ON products (supplier_id);

CREATE TABLE variants (
    id           INTEGER PRIMARY KEY,
    product_id   INTEGER NOT NULL REFERENCES products (id) ON DELETE CASCADE,
    sku          TEXT NOT NULL UNIQUE,
    label        TEXT NOT NULL,
    weight_grams INTEGER,
    price_cents  INTEGER NOT NULL CHECK (price_cents >= 0)
);
CREATE INDEX variants_by_product ON variants (product_id);

CREATE TABLE price_history (
    variant_id  INTEGER NOT NULL REFERENCES variants (id) ON DELETE CASCADE,
    valid_until DATETIME NOT NULL,
    price_cents INTEGER NOT NULL,
    PRIMARY KEY (variant_id, valid_until)
) WITHOUT ROWID;

CREATE TABLE warehouses (
    id           INTEGER PRIMARY KEY,
    name         TEXT NOT NULL UNIQUE,
    country_code TEXT NOT NULL REFERENCES countries (code),
    manager_id   INTEGER REFERENCES staff (id)
);
CREATE INDEX warehouses_by_country ON warehouses (country_code);
CREATE INDEX warehouses_by_manager ON warehouses (manager_id);

CREATE TABLE stock (
    warehouse_id INTEGER NOT NULL REFERENCES warehouses (id),
    variant_id   INTEGER NOT NULL REFERENCES variants (id),
    on_hand      INTEGER NOT NULL DEFAULT 0,
    reserved     INTEGER NOT NULL DEFAULT 0,
    available    INTEGER GENERATED ALWAYS AS (on_hand - reserved) VIRTUAL,
    PRIMARY KEY (warehouse_id, variant_id),
    CONSTRAINT reserved_is_on_hand CHECK (reserved BETWEEN 0 AND on_hand)
) STRICT;
CREATE INDEX stock_by_variant ON stock (variant_id);

CREATE TABLE stock_movements (
    warehouse_id INTEGER NOT NULL,
    variant_id   INTEGER NOT NULL,
    quantity     INTEGER NOT NULL CHECK (quantity <> 0),
    reason       TEXT NOT NULL,
    moved_at     DATETIME NOT NULL DEFAULT CURRENT_TIMESTAMP,
    CONSTRAINT moved_stock FOREIGN KEY (warehouse_id, variant_id)
        REFERENCES stock (warehouse_id, variant_id)
);
CREATE INDEX stock_movements_by_stock ON stock_movements (variant_id, warehouse_id, moved_at);

CREATE TABLE coupons (
    code        TEXT PRIMARY KEY NOT NULL,
    percent_off INTEGER NOT NULL CHECK (percent_off BETWEEN 1 AND 100),
    expires_on  DATE
);

CREATE TABLE orders (
    id          INTEGER PRIMARY KEY AUTOINCREMENT,
    customer_id INTEGER NOT NULL REFERENCES customers (id),
    address_id  INTEGER NOT NULL REFERENCES addresses (id),
    coupon_code TEXT REFERENCES coupons (code) ON UPDATE CASCADE,
    status      TEXT NOT NULL DEFAULT 'new',
    note        TEXT,
    placed_at   DATETIME NOT NULL DEFAULT CURRENT_TIMESTAMP,
    CONSTRAINT known_status
        CHECK (status IN ('new', 'paid', 'shipped', 'cancelled'))
);
CREATE INDEX orders_by_customer ON orders (customer_id, placed_at DESC);
CREATE INDEX orders_to_ship ON orders (placed_at) WHERE status = 'paid';
CREATE INDEX orders_by_address ON orders (address_id);
CREATE INDEX orders_by_coupon ON orders (coupon_code) WHERE coupon_code IS NOT NULL;

CREATE TABLE order_items (
    order_id    INTEGER NOT NULL REFERENCES orders (id) ON DELETE CASCADE,
    line        INTEGER NOT NULL,
    variant_id  INTEGER NOT NULL REFERENCES variants (id) ON DELETE RESTRICT,
    quantity    INTEGER NOT NULL CHECK (quantity > 0),
    unit_cents  INTEGER NOT NULL,
    total_cents INTEGER GENERATED ALWAYS AS (quantity * unit_cents) STORED,
    PRIMARY KEY (order_id, line)
);
CREATE INDEX order_items_by_variant ON order_items (variant_id);

CREATE TABLE payments (
    id           INTEGER PRIMARY KEY,
    order_id     INTEGER NOT NULL REFERENCES orders (id),
    method       TEXT NOT NULL CHECK (method IN ('card', 'transfer', 'credit')),
    amount_cents INTEGER NOT NULL,
    reference    TEXT UNIQUE,
    paid_at      DATETIME NOT NULL
);
CREATE INDEX payments_by_order ON payments (order_id);

CREATE TABLE refunds (
    id           INTEGER PRIMARY KEY,
    payment_id   INTEGER NOT NULL REFERENCES payments (id),
    order_id     INTEGER NOT NULL,
    line         INTEGER NOT NULL,
    amount_cents INTEGER NOT NULL CHECK (amount_cents > 0),
    reason       TEXT,
    approved_by  INTEGER REFERENCES staff (id),
    CONSTRAINT refunded_item FOREIGN KEY (order_id, line)
        REFERENCES order_items (order_id, line) DEFERRABLE INITIALLY DEFERRED
);
CREATE INDEX refunds_by_payment ON refunds (payment_id);
CREATE INDEX refunds_by_item ON refunds (order_id, line);
CREATE INDEX refunds_by_approver ON refunds (approved_by);

CREATE TABLE shipments (
    id           INTEGER PRIMARY KEY,
    order_id     INTEGER NOT NULL REFERENCES orders (id),
    warehouse_id INTEGER NOT NULL REFERENCES warehouses (id),
    tracking     TEXT,
    shipped_at   DATETIME NOT NULL,
    delivered_at DATETIME CHECK (delivered_at >= shipped_at)
);
CREATE INDEX shipments_by_order ON shipments (order_id);
CREATE INDEX shipments_by_warehouse ON shipments (warehouse_id);

CREATE TABLE subscriptions (
    id          INTEGER PRIMARY KEY,
    customer_id INTEGER NOT NULL REFERENCES customers (id) ON DELETE CASCADE,
    variant_id  INTEGER NOT NULL REFERENCES variants (id),
    quantity    INTEGER NOT NULL DEFAULT 1,
    every_weeks INTEGER NOT NULL DEFAULT 4,
    paused_at   DATETIME,
    UNIQUE (customer_id, variant_id)
);
CREATE INDEX subscriptions_by_variant ON subscriptions (variant_id);

CREATE TABLE reviews (
    customer_id INTEGER NOT NULL REFERENCES customers (id) ON DELETE CASCADE,
    product_id  INTEGER NOT NULL REFERENCES products (id) ON DELETE CASCADE,
    stars       INTEGER NOT NULL CHECK (stars BETWEEN 1 AND 5),
    body        TEXT,
    PRIMARY KEY (customer_id, product_id)
);
CREATE INDEX reviews_by_product ON reviews (product_id);
CREATE INDEX reviews_by_customer ON reviews (customer_id);

CREATE TABLE tickets (
    id          INTEGER PRIMARY KEY,
    customer_id INTEGER NOT NULL REFERENCES customers (id),
    order_id    INTEGER REFERENCES orders (id),
    assignee_id INTEGER REFERENCES staff (id) ON DELETE SET NULL,
    subject     TEXT NOT NULL,
    opened_at   DATETIME NOT NULL DEFAULT CURRENT_TIMESTAMP,
    closed_at   DATETIME
);
CREATE INDEX tickets_by_customer ON tickets (customer_id);
CREATE INDEX tickets_by_order ON tickets (order_id);
CREATE INDEX tickets_by_assignee ON tickets (assignee_id);

CREATE VIRTUAL TABLE product_search USING fts4(name, description);

CREATE VIEW order_totals AS
SELECT o.id AS order_id, o.customer_id, o.status, o.placed_at,
       CAST(sum(i.total_cents) * (100 - coalesce(c.percent_off, 0)) / 100 AS INTEGER) AS total_cents
FROM orders AS o
JOIN order_items AS i ON i.order_id = o.id
LEFT JOIN coupons AS c ON c.code = o.coupon_code
GROUP BY o.id;

CREATE VIEW customer_value AS
SELECT c.id AS customer_id, c.company, c.tier,
       CAST(count(t.order_id) AS INTEGER) AS orders,
       CAST(total(t.total_cents) AS INTEGER) AS spent_cents
FROM customers AS c
LEFT JOIN order_totals AS t ON t.customer_id = c.id AND t.status <> 'cancelled'
GROUP BY c.id;

CREATE VIEW top_customers AS
SELECT company, tier, spent_cents
FROM customer_value
ORDER BY spent_cents DESC
LIMIT 5;

CREATE VIEW monthly_revenue AS
SELECT CAST(strftime('%Y-%m', placed_at) AS TEXT) AS month,
       CAST(sum(total_cents) AS INTEGER) AS revenue_cents
FROM order_totals
WHERE status IN ('paid', 'shipped')
GROUP BY month;

CREATE VIEW low_stock AS
SELECT w.name AS warehouse, v.sku, p.name AS product, s.available
FROM stock AS s
JOIN warehouses AS w ON w.id = s.warehouse_id
JOIN variants AS v ON v.id = s.variant_id
JOIN products AS p ON p.id = v.product_id
WHERE s.available < 25;

CREATE VIEW category_paths AS
WITH RECURSIVE paths (id, path) AS (
    SELECT id, name FROM categories WHERE parent_id IS NULL
    UNION ALL
    SELECT c.id, p.path || ' / ' || c.name
    FROM categories AS c
    JOIN paths AS p ON p.id = c.parent_id
)
SELECT id, path FROM paths;

CREATE TRIGGER keep_old_price AFTER UPDATE OF price_cents ON variants
BEGIN
    INSERT OR REPLACE INTO price_history VALUES (old.id, CURRENT_TIMESTAMP, old.price_cents);
END;

CREATE TRIGGER apply_movement AFTER INSERT ON stock_movements
BEGIN
    UPDATE stock SET on_hand = on_hand + new.quantity
    WHERE warehouse_id = new.warehouse_id AND variant_id = new.variant_id;
END;

CREATE TRIGGER mark_shipped AFTER INSERT ON shipments
BEGIN
    UPDATE orders SET status = 'shipped' WHERE id = new.order_id;
END;

CREATE TRIGGER keep_shipped_orders BEFORE DELETE ON orders
WHEN old.status = 'shipped'
BEGIN
    SELECT RAISE(ABORT, 'a shipped order cannot be deleted');
END;

CREATE TRIGGER index_product AFTER INSERT ON products
BEGIN
    INSERT INTO product_search (docid, name, description)
    VALUES (new.id, new.name, new.description);
END;
