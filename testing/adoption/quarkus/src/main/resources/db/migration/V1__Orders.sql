CREATE TABLE orders (id serial PRIMARY KEY, customer text NOT NULL, created_at timestamptz NOT NULL);
CREATE TABLE order_lines (order_id integer NOT NULL REFERENCES orders, product text NOT NULL);

INSERT INTO orders (customer, created_at) VALUES ('first', '2020-01-01 00:00Z'), ('second', '2021-01-01 00:00Z');
INSERT INTO order_lines VALUES (1, 'kettle'), (2, 'mug');
