CREATE TABLE customers (id integer PRIMARY KEY, name varchar(80), email varchar(80), referrer_id integer, FOREIGN KEY (referrer_id) REFERENCES customers (id));
CREATE TABLE orders (id integer PRIMARY KEY, customer_id integer, total decimal(10, 2), placed_at timestamp NULL, status varchar(20), FOREIGN KEY (customer_id) REFERENCES customers (id));
CREATE TABLE products (id integer PRIMARY KEY, sku varchar(20), price decimal(10, 2));
CREATE TABLE order_items (order_id integer, line integer, product_id integer, quantity integer, PRIMARY KEY (order_id, line), FOREIGN KEY (order_id) REFERENCES orders (id), FOREIGN KEY (product_id) REFERENCES products (id));
CREATE VIEW big_orders AS SELECT o.id, o.total AS amount FROM orders o WHERE o.total > 100;
