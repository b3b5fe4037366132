BEGIN;

INSERT INTO countries VALUES
    ('BR', 'Brazil', 0), ('DE', 'Germany', 0.19), ('ET', 'Ethiopia', 0), ('FR', 'France', 0.2),
    ('IE', 'Ireland', 0.23), ('JP', 'Japan', 0.1), ('NL', 'Netherlands', 0.21), ('PT', 'Portugal', 0.23);

INSERT INTO customers VALUES
    (1, 'Harbour Light Café', 'orders@harbourlight.example', 'partner', 500000, NULL, '2024-02-12 09:14:00'),
    (2, 'Nordhafen Kontor', 'einkauf@nordhafen.example', 'trade', 250000, NULL, '2024-03-04 11:40:00'),
    (3, 'Le Quai Bleu', 'bonjour@quaibleu.example', 'standard', 0, 1, '2024-04-19 15:02:00'),
    (4, 'Second Crack', 'bar@secondcrack.example', 'trade', 150000, 1, '2024-05-27 08:31:00'),
    (5, 'Hotel Maré Alta', 'compras@marealta.example', 'partner', 900000, NULL, '2024-07-08 10:55:00'),
    (6, '喫茶 こもれび', 'shop@komorebi.example', 'standard', 0, 4, '2024-08-21 02:17:00'),
    (7, 'Spoke & Spout', 'hello@spokeandspout.example', 'standard', 0, 4, '2024-10-02 13:26:00'),
    (8, 'Paper Lantern Books', 'counter@paperlantern.example', 'trade', 80000, NULL, '2024-11-15 16:48:00');

INSERT INTO addresses VALUES
    (1, 1, '4 Pier Road', 'Galway', 'H91', 'IE', TRUE), (2, 2, 'Speicherweg 18', 'Hamburg', '20457', 'DE', TRUE),
    (3, 3, '27 quai des Docks', 'Nantes', '44000', 'FR', TRUE), (4, 4, 'Molenkade 112', 'Utrecht', '3511', 'NL', TRUE),
    (5, 5, 'Rua do Farol 9', 'Porto', '4150', 'PT', TRUE), (6, 6, '桜町 3-8', '京都', '604', 'JP', TRUE),
    (7, 7, 'Fietspad 2', 'Leiden', '2311', 'NL', TRUE), (8, 8, '61 Mill Lane', 'Cork', NULL, 'IE', TRUE);

INSERT INTO staff VALUES
    (1, 'ops-lead', 'operations', NULL, '2023-01-09'), (2, 'dock-north', 'warehouse', 1, '2023-06-01'),
    (3, 'dock-south', 'warehouse', 1, '2024-01-15'), (4, 'helpdesk', 'support', 1, '2024-03-11');

INSERT INTO suppliers VALUES
    (1, 'Highland Cherry Union', 'ET', 45), (2, 'Serra Verde Growers', 'BR', 35),
    (3, 'Feinmahl Werke', 'DE', 10), (4, 'Shiro Kiln', 'JP', 21);

INSERT INTO categories VALUES
    (1, NULL, 'Coffee'), (2, 1, 'Single origin'), (3, 1, 'Blends'),
    (4, NULL, 'Gear'), (5, 4, 'Grinders'), (6, 4, 'Brewers'), (7, 6, 'Filters');

INSERT INTO products VALUES
    (1, 2, 1, 'Guji Natural', 'Blueberry, jasmine and black tea.', '{"roast":"light"}', NULL),
    (2, 2, 2, 'Cerrado Yellow', 'Hazelnut and milk chocolate.', '{"roast":"medium"}', NULL),
    (3, 3, 2, 'Night Shift', 'A heavy espresso that stands up to milk.', '{"roast":"dark"}', NULL),
    (4, 3, 1, 'Slow Sunday Decaf', 'Water processed, with toffee and plum.', '{"roast":"medium","decaf":true}', NULL),
    (5, 5, 3, 'Flat Burr 64', 'A quiet grinder for the counter.', '{"burr_mm":64}', NULL),
    (6, 6, 4, 'Porcelain Dripper', 'A ribbed cone for two cups.', '{}', NULL),
    (7, 7, 4, 'Paper Filters', NULL, '{"sheets":100}', NULL),
    (8, 3, 2, 'Winter Blend', 'Clove and dried fig.', '{"roast":"dark"}', '2025-03-01 00:00:00');

INSERT INTO variants VALUES
    (1, 1, 'GUJI-250', '250 g', 250, 1150), (2, 1, 'GUJI-1K', '1 kg', 1000, 3900),
    (3, 2, 'CERR-250', '250 g', 250, 850), (4, 2, 'CERR-1K', '1 kg', 1000, 2800),
    (5, 3, 'NIGHT-1K', '1 kg', 1000, 2400), (6, 3, 'NIGHT-5K', '5 kg', 5000, 10500),
    (7, 4, 'DECAF-250', '250 g', 250, 980), (8, 5, 'FB64-BLK', 'Black', 6200, 48900),
    (9, 6, 'DRIP-WHT', 'White', 340, 2200), (10, 6, 'DRIP-IND', 'Indigo', 340, 2500),
    (11, 7, 'FILT-100', '100 sheets', 140, 590), (12, 8, 'WINT-250', '250 g', 250, 990);

INSERT INTO price_history SELECT id, '2025-01-01 00:00:00', price_cents * 9 / 10 FROM variants WHERE id <= 7;
INSERT INTO warehouses VALUES (1, 'Rotterdam', 'NL', 2), (2, 'Porto', 'PT', 3);
INSERT INTO stock SELECT w.id, v.id, 10 + (v.id * 37 + w.id * 53) % 190, v.id % 7 FROM warehouses AS w, variants AS v;

INSERT INTO stock_movements
SELECT warehouse_id, variant_id, 12 * warehouse_id, 'delivery', datetime('2025-02-03 07:30', variant_id || ' days')
FROM stock WHERE variant_id % 3 = 0;

INSERT INTO coupons VALUES ('WELCOME', 10, NULL), ('HARVEST', 15, '2025-10-31');

WITH RECURSIVE numbers (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM numbers WHERE n < 120)
INSERT INTO orders
SELECT n, 1 + n * n % 11 * n % 8, 1 + n * n % 11 * n % 8,
       CASE n % 9 WHEN 1 THEN 'WELCOME' WHEN 5 THEN 'HARVEST' END,
       CASE WHEN n % 17 = 0 THEN 'cancelled' WHEN n > 114 THEN 'new' ELSE 'paid' END,
       CASE n % 13 WHEN 2 THEN 'Deliver before opening' WHEN 7 THEN 'Use the side door' END,
       datetime('2025-01-06 08:00', (n * 2927) || ' minutes')
FROM numbers;

INSERT INTO order_items
SELECT o.id, l.column1, v.id, iif(v.price_cents > 10000, 1, 2 + o.id * l.column1 % 9), v.price_cents
FROM orders AS o
JOIN (VALUES (1), (2), (3)) AS l ON l.column1 <= 1 + o.id % 3
JOIN variants AS v ON v.id = 1 + (o.id * 7 + l.column1 * 5) % 11;

INSERT INTO payments
SELECT order_id, order_id, iif(customer_id % 3 = 0, 'transfer', 'card'), total_cents,
       printf('PAY-%05d', order_id * 613), datetime(placed_at, '20 minutes')
FROM order_totals WHERE status = 'paid';

INSERT INTO shipments
SELECT NULL, id, 1 + id % 2, printf('TRK%08d', id * 104729), datetime(placed_at, '1 day'), iif(id < 104, datetime(placed_at, '3 days'), NULL)
FROM orders WHERE status = 'paid' AND id <= 108;

INSERT INTO refunds
SELECT NULL, order_id, order_id, line, unit_cents, 'Damaged in transit', 4 FROM order_items WHERE order_id IN (12, 47, 83) AND line = 1;

INSERT INTO subscriptions VALUES
    (1, 1, 6, 2, 1, NULL), (2, 2, 4, 6, 4, NULL), (3, 5, 6, 4, 2, NULL), (4, 8, 7, 8, 4, '2025-06-30 12:00:00');

INSERT INTO reviews VALUES
    (1, 3, 5, 'Our house espresso since the first bag.'), (4, 1, 5, 'Sells out every weekend.'),
    (6, 6, 4, '形がきれいで、使いやすいです。'), (7, 5, 3, 'Grinds well, but holds a few grams back.'), (8, 4, 4, NULL);

INSERT INTO tickets
SELECT NULL, customer_id, id, 4, 'A parcel arrived damaged', datetime(placed_at, '3 days'), iif(id < 80, datetime(placed_at, '4 days'), NULL)
FROM orders WHERE id IN (12, 47, 83);

ANALYZE;
COMMIT;
