-- The shop as it was: serial keys, and six years of made-up orders.
CREATE TABLE customers (
    id         serial PRIMARY KEY,
    username   text        NOT NULL UNIQUE,
    created_at timestamptz NOT NULL DEFAULT now()
);

CREATE TABLE orders (
    id          serial PRIMARY KEY,
    customer_id integer     NOT NULL REFERENCES customers,
    created_at  timestamptz NOT NULL DEFAULT now()
);
CREATE INDEX ON orders (customer_id, id);

CREATE TABLE items (
    id       serial PRIMARY KEY,
    order_id integer NOT NULL REFERENCES orders ON DELETE CASCADE,
    product  text    NOT NULL,
    quantity integer NOT NULL CHECK (quantity > 0)
);
CREATE INDEX ON items (order_id);

INSERT INTO customers (username, created_at)
VALUES ('bakery', now() - interval '7 years'), ('cafe', now() - interval '6 years 6 months');

INSERT INTO orders (customer_id, created_at)
SELECT 1 + n % 2, now() - (3001 - n) * interval '17 hours 31 minutes' + n * 7919 % 30000 * interval '1 second'
FROM generate_series(1, 3000) n
ORDER BY n;

INSERT INTO items (order_id, product, quantity)
SELECT o.id,
       (ARRAY['Rye flour', 'Butter', 'Coffee beans', 'Oat milk', 'Sea salt', 'Honey', 'Almonds',
              'Cocoa', 'Yeast', 'Cane sugar', 'Vanilla'])[1 + (o.id * 7 + line * 3) % 11],
       1 + (o.id * o.id + line * 5) % 12
FROM orders o, generate_series(1, 1 + o.id % 3) line
ORDER BY o.id, line;
