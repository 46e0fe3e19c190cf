-- An online migration after contract, as Firnid 0.1.0 left it (pg_dump). Never change this file.
CREATE FUNCTION public.touch() RETURNS trigger
    LANGUAGE plpgsql
    AS $$BEGIN NEW.touched := OLD.touched + 1; RETURN NEW; END$$;
CREATE TABLE public.audit (
    customer_snowflake bigint
);
CREATE TABLE public.customers (
    id integer,
    name text NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    touched integer DEFAULT 0 NOT NULL,
    snowflake_id bigint DEFAULT firnid.next_id('default'::text, 0) NOT NULL,
    public_id uuid DEFAULT gen_random_uuid() NOT NULL,
    CONSTRAINT snowflake_id_filled_dbf75616 CHECK ((snowflake_id IS NOT NULL))
);
COMMENT ON CONSTRAINT snowflake_id_filled_dbf75616 ON public.customers IS '{"at": "2026-12-25T16:54:41.490161+00:00", "mode": "online", "rows": 2, "zone": "Europe/Berlin", "spill": 0, "firnid": 1, "layout": "41/0/10/12@2000-01-01T00:00:00Z", "legacy": "id", "replaced": 0, "namespace": "default", "public_id": "public_id", "time_kind": "COLUMN", "datacenter": "0", "references": [{"type": "integer", "table": "audit", "column": "customer_snowflake", "schema": "public", "declared": "true"}, {"type": "integer", "table": "orders", "column": "customer_id_snowflake", "schema": "public", "declared": "false"}], "fingerprint": -4066198617647676195, "time_column": "created_at", "legacy_index": "customers_legacy_db1c7dc9"}';
CREATE SEQUENCE public.customers_id_seq
    AS integer
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE public.customers_id_seq OWNED BY public.customers.id;
CREATE TABLE public.orders (
    id integer,
    placed timestamp without time zone DEFAULT now() NOT NULL,
    snowflake_id bigint DEFAULT firnid.next_id('default'::text, 0) NOT NULL,
    customer_id_snowflake bigint NOT NULL,
    public_id uuid DEFAULT gen_random_uuid() NOT NULL,
    CONSTRAINT snowflake_id_filled_2880eb3d CHECK ((snowflake_id IS NOT NULL))
);
COMMENT ON CONSTRAINT snowflake_id_filled_2880eb3d ON public.orders IS '{"at": "2026-12-25T16:54:41.496233+00:00", "mode": "online", "rows": 2, "zone": "Europe/Berlin", "spill": 0, "firnid": 1, "layout": "41/0/10/12@2000-01-01T00:00:00Z", "legacy": "id", "replaced": 0, "namespace": "default", "public_id": "public_id", "time_kind": "COLUMN", "datacenter": "0", "references": [], "fingerprint": 10103665327499748209, "time_column": "placed", "legacy_index": "orders_legacy_f4fc061d"}';
INSERT INTO public.audit VALUES
	(2647243358212190208);
INSERT INTO public.customers VALUES
	(2, 'cafe', '2020-01-01 00:00:00+00', 0, 2647243358212190208, '129b55bb-b47c-44cd-a84b-bf4529883cbe'),
	(1, 'bakery', '2021-01-01 00:00:00+00', 0, 2779877317021790208, 'd338e274-0d5d-4425-b127-93f536f8c528');
INSERT INTO public.orders VALUES
	(2, '2023-01-01 00:00:00', 3044405359415390208, 2779877317021790208, '56cbbc61-d24f-4323-9b7a-cff66ee92e63'),
	(1, '2022-01-01 00:00:00', 2912133788471390208, 2647243358212190208, '7fe1f9ef-8f69-4b8e-930c-8d286996f558');
SELECT pg_catalog.setval('public.customers_id_seq', 2, true);
ALTER TABLE ONLY public.customers
    ADD CONSTRAINT customers_pkey PRIMARY KEY (snowflake_id);
ALTER TABLE ONLY public.orders
    ADD CONSTRAINT orders_pkey PRIMARY KEY (snowflake_id);
CREATE UNIQUE INDEX customers_legacy_db1c7dc9 ON public.customers USING btree (id);
CREATE UNIQUE INDEX customers_public_id_db5220bd ON public.customers USING btree (public_id);
CREATE INDEX orders_customer_id_idx ON public.orders USING btree (customer_id_snowflake);
CREATE UNIQUE INDEX orders_legacy_f4fc061d ON public.orders USING btree (id);
CREATE UNIQUE INDEX orders_public_id_3d13ff3b ON public.orders USING btree (public_id);
CREATE TRIGGER touch BEFORE UPDATE ON public.customers FOR EACH ROW EXECUTE FUNCTION public.touch();
ALTER TABLE ONLY public.orders
    ADD CONSTRAINT orders_customer_id_fkey FOREIGN KEY (customer_id_snowflake) REFERENCES public.customers(snowflake_id);
