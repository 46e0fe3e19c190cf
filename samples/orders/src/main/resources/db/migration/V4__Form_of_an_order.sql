-- The form that placed an order, so that the same form sent twice places one.
ALTER TABLE orders ADD COLUMN form_id uuid;
CREATE INDEX ON orders (form_id) WHERE form_id IS NOT NULL;
