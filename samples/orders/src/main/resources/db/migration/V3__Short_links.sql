CREATE TABLE short_links (
    code     text COLLATE "C" PRIMARY KEY,
    order_id bigint NOT NULL REFERENCES orders ON DELETE CASCADE
);
CREATE INDEX ON short_links (order_id);
