CREATE TABLE baskets (id bigint PRIMARY KEY, public_id uuid NOT NULL UNIQUE, owner text NOT NULL);
