-- A finished in-place migration, as Firnid 0.1.0 left it (pg_dump). Never change this file.
CREATE FUNCTION public.touch() RETURNS trigger
    LANGUAGE plpgsql
    AS $$BEGIN NEW.touched := OLD.touched + 1; RETURN NEW; END$$;
CREATE TABLE public.audit (
    customer bigint
);
CREATE TABLE public.customers (
    id bigint DEFAULT firnid.next_id('default'::text, 0) NOT NULL,
    name text NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    touched integer DEFAULT 0 NOT NULL,
    legacy_id integer,
    public_id uuid DEFAULT gen_random_uuid() NOT NULL,
    CONSTRAINT customers_snowflake_key CHECK ((id >= '2147483648'::bigint))
);
COMMENT ON CONSTRAINT customers_snowflake_key ON public.customers IS '{"at": "2026-12-25T16:54:34.192834+00:00", "rows": 2, "type": "integer", "zone": "Europe/Berlin", "drawn": null, "floor": 2147483648, "spill": 0, "firnid": 1, "layout": "41/0/10/12@2000-01-01T00:00:00Z", "legacy": "legacy_id", "default": "nextval(''public.customers_id_seq''::regclass)", "highest": 2, "replaced": 0, "sequence": "public.customers_id_seq", "namespace": "default", "public_id": "public_id", "time_kind": "COLUMN", "datacenter": "0", "references": [{"type": "integer", "table": "orders", "column": "customer_id", "schema": "public", "orphans": 0, "declared": false}, {"type": "integer", "table": "audit", "column": "customer", "schema": "public", "orphans": 0, "declared": true}], "definitions": "54d636ca 33c66736 a1ec49b9", "fingerprint": -4066198617647676195, "time_column": "created_at", "legacy_index": "customers_legacy_id_key", "public_id_added": true}';
CREATE SEQUENCE public.customers_id_seq
    AS integer
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE public.customers_id_seq OWNED BY public.customers.id;
CREATE TABLE public.orders (
    id bigint DEFAULT firnid.next_id('default'::text, 0) NOT NULL,
    customer_id bigint NOT NULL,
    placed timestamp without time zone DEFAULT now() NOT NULL,
    legacy_id integer,
    public_id uuid DEFAULT gen_random_uuid() NOT NULL,
    CONSTRAINT orders_snowflake_key CHECK ((id >= '2147483648'::bigint))
);
COMMENT ON CONSTRAINT orders_snowflake_key ON public.orders IS '{"at": "2026-12-25T16:54:34.192834+00:00", "rows": 2, "type": "integer", "zone": "Europe/Berlin", "drawn": 2, "floor": 2147483648, "spill": 0, "firnid": 1, "layout": "41/0/10/12@2000-01-01T00:00:00Z", "legacy": "legacy_id", "highest": 2, "identity": "GENERATED ALWAYS AS IDENTITY (SEQUENCE NAME public.orders_id_seq START WITH 1 INCREMENT BY 1 MINVALUE 1 MAXVALUE 2147483647 CACHE 1)", "replaced": 0, "sequence": "public.orders_id_seq", "namespace": "default", "public_id": "public_id", "time_kind": "COLUMN", "datacenter": "0", "references": [], "definitions": "54d636ca 33c66736 a1ec49b9", "fingerprint": 10103665327499748209, "time_column": "placed", "legacy_index": "orders_legacy_id_key", "public_id_added": true, "identity_sequence": "{\"grants\": [], \"comment\": null}"}';
INSERT INTO public.audit VALUES
	(2647243358212190208);
INSERT INTO public.customers VALUES
	(2779877317021790208, 'bakery', '2021-01-01 00:00:00+00', 0, 1, 'b7cb5bf9-317a-45fa-8ae4-bd2ecb8a7db1'),
	(2647243358212190208, 'cafe', '2020-01-01 00:00:00+00', 0, 2, '07be878b-bf05-4ccd-a797-22655ec20a39');
INSERT INTO public.orders VALUES
	(2912133788471390208, 2647243358212190208, '2022-01-01 00:00:00', 1, 'a1b52223-856e-48ff-9dab-60d456ba902f'),
	(3044405359415390208, 2779877317021790208, '2023-01-01 00:00:00', 2, '208e3b5c-ccb7-40af-aebc-20fed5db31c6');
SELECT pg_catalog.setval('public.customers_id_seq', 2, true);
ALTER TABLE ONLY public.customers
    ADD CONSTRAINT customers_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.orders
    ADD CONSTRAINT orders_pkey PRIMARY KEY (id);
CREATE UNIQUE INDEX customers_legacy_id_key ON public.customers USING btree (legacy_id);
CREATE UNIQUE INDEX customers_public_id_key ON public.customers USING btree (public_id);
CREATE INDEX orders_customer_id_idx ON public.orders USING btree (customer_id);
CREATE UNIQUE INDEX orders_legacy_id_key ON public.orders USING btree (legacy_id);
CREATE UNIQUE INDEX orders_public_id_key ON public.orders USING btree (public_id);
CREATE TRIGGER touch BEFORE UPDATE ON public.customers FOR EACH ROW EXECUTE FUNCTION public.touch();
ALTER TABLE ONLY public.orders
    ADD CONSTRAINT orders_customer_id_fkey FOREIGN KEY (customer_id) REFERENCES public.customers(id);
