CREATE TABLE orders (
    id         serial      PRIMARY KEY,
    customer   text        NOT NULL,
    created_at timestamptz NOT NULL
);

CREATE TABLE order_lines (
    id       serial  PRIMARY KEY,
    order_id integer NOT NULL REFERENCES orders,
    product  text    NOT NULL
);

INSERT INTO orders (customer, created_at)
SELECT 'customer ' || n, timestamptz '2020-01-01 00:00Z' + n * interval '1 day' FROM generate_series(1, 200) n;

INSERT INTO order_lines (order_id, product)
SELECT id, 'product ' || id || '.' || n FROM orders, generate_series(1, 3) n;
