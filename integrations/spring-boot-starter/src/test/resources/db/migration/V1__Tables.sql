CREATE TABLE ticket (id bigint PRIMARY KEY, public_id uuid NOT NULL UNIQUE, seats integer NOT NULL);
CREATE TABLE basket (id bigint PRIMARY KEY, public_id uuid NOT NULL UNIQUE, owner text);
CREATE TABLE item (id bigint PRIMARY KEY, basket bigint REFERENCES basket, basket_key integer, name text);
CREATE TABLE seen_by_flyway AS SELECT '${firnid.layout}' AS layout, '${firnid.namespace}' AS namespace;
