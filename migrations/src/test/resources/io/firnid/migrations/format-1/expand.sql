-- An online migration after expand, as Firnid 0.1.0 left it (pg_dump). Never change this file.
CREATE FUNCTION public.firnid_audit_sync_782c8456() RETURNS trigger
    LANGUAGE plpgsql SECURITY DEFINER
    SET search_path TO 'pg_catalog', 'pg_temp'
    SET row_security TO 'off'
    AS $$
BEGIN
IF TG_ARGV[0] = 'to_old' THEN
  IF NEW."customer_snowflake" IS DISTINCT FROM OLD."customer_snowflake" AND NEW."customer" IS NOT DISTINCT FROM OLD."customer" THEN
    NEW."customer" := (SELECT p."id" FROM "public"."customers" p WHERE p."snowflake_id" = NEW."customer_snowflake");
  END IF;
ELSIF TG_ARGV[0] = 'to_new' THEN
  IF NEW."customer" IS NULL THEN
    -- A new reference that reaches no row stays, for its foreign key to refuse.
    IF OLD."customer" IS NOT NULL AND NEW."customer_snowflake" = OLD."customer_snowflake" THEN
      NEW."customer_snowflake" := NULL;
    END IF;
  ELSIF (NEW."customer" = OLD."customer" AND NEW."customer_snowflake" = OLD."customer_snowflake") IS NOT TRUE THEN
    NEW."customer_snowflake" := coalesce((SELECT p."snowflake_id" FROM "public"."customers" p WHERE p."id" = NEW."customer"), (SELECT m.new_key FROM "public"."firnid_map_customers" m WHERE m.old_key = NEW."customer"));
  END IF;
ELSIF TG_ARGV[0] = 'mend' THEN
  -- Touching the row is enough: the BEFORE triggers look the parent up again.
  IF NEW."customer_snowflake" IS NULL AND coalesce((SELECT p."snowflake_id" FROM "public"."customers" p WHERE p."id" = NEW."customer"), (SELECT m.new_key FROM "public"."firnid_map_customers" m WHERE m.old_key = NEW."customer")) IS NOT NULL THEN
    UPDATE "public"."audit" t SET "customer_snowflake" = NULL WHERE t.ctid = NEW.ctid;
  ELSIF NEW."customer" IS NULL AND (SELECT p."id" FROM "public"."customers" p WHERE p."snowflake_id" = NEW."customer_snowflake") IS NOT NULL THEN
    UPDATE "public"."audit" t SET "customer" = (SELECT p."id" FROM "public"."customers" p WHERE p."snowflake_id" = NEW."customer_snowflake") WHERE t.ctid = NEW.ctid;
  END IF;
ELSE
  -- The old key of an unfilled row has changed, and the map knows the row only by the key that it had.
  
END IF;
RETURN NEW;
END
$$;
CREATE FUNCTION public.firnid_customers_sync_3fd0d099() RETURNS trigger
    LANGUAGE plpgsql SECURITY DEFINER
    SET search_path TO 'pg_catalog', 'pg_temp'
    SET row_security TO 'off'
    AS $$
BEGIN
IF TG_ARGV[0] = 'to_old' THEN
ELSIF TG_ARGV[0] = 'to_new' THEN
ELSIF TG_ARGV[0] = 'mend' THEN
ELSE
  -- The old key of an unfilled row has changed, and the map knows the row only by the key that it had.
  UPDATE "public"."customers" t SET "snowflake_id" = coalesce((SELECT m.new_key FROM "public"."firnid_map_customers" m WHERE m.old_key = OLD."id"), firnid.next_id('default', 0)) WHERE t.ctid = NEW.ctid;
END IF;
RETURN NEW;
END
$$;
CREATE FUNCTION public.firnid_orders_sync_a4b6035a() RETURNS trigger
    LANGUAGE plpgsql SECURITY DEFINER
    SET search_path TO 'pg_catalog', 'pg_temp'
    SET row_security TO 'off'
    AS $$
BEGIN
IF TG_ARGV[0] = 'to_old' THEN
  IF NEW."customer_id_snowflake" IS DISTINCT FROM OLD."customer_id_snowflake" AND NEW."customer_id" IS NOT DISTINCT FROM OLD."customer_id" THEN
    NEW."customer_id" := (SELECT p."id" FROM "public"."customers" p WHERE p."snowflake_id" = NEW."customer_id_snowflake");
  END IF;
ELSIF TG_ARGV[0] = 'to_new' THEN
  IF NEW."customer_id" IS NULL THEN
    -- A new reference that reaches no row stays, for its foreign key to refuse.
    IF OLD."customer_id" IS NOT NULL AND NEW."customer_id_snowflake" = OLD."customer_id_snowflake" THEN
      NEW."customer_id_snowflake" := NULL;
    END IF;
  ELSIF (NEW."customer_id" = OLD."customer_id" AND NEW."customer_id_snowflake" = OLD."customer_id_snowflake") IS NOT TRUE THEN
    NEW."customer_id_snowflake" := coalesce((SELECT p."snowflake_id" FROM "public"."customers" p WHERE p."id" = NEW."customer_id"), (SELECT m.new_key FROM "public"."firnid_map_customers" m WHERE m.old_key = NEW."customer_id"));
  END IF;
ELSIF TG_ARGV[0] = 'mend' THEN
  -- Touching the row is enough: the BEFORE triggers look the parent up again.
  IF NEW."customer_id_snowflake" IS NULL AND coalesce((SELECT p."snowflake_id" FROM "public"."customers" p WHERE p."id" = NEW."customer_id"), (SELECT m.new_key FROM "public"."firnid_map_customers" m WHERE m.old_key = NEW."customer_id")) IS NOT NULL THEN
    UPDATE "public"."orders" t SET "customer_id_snowflake" = NULL WHERE t.ctid = NEW.ctid;
  ELSIF NEW."customer_id" IS NULL AND (SELECT p."id" FROM "public"."customers" p WHERE p."snowflake_id" = NEW."customer_id_snowflake") IS NOT NULL THEN
    UPDATE "public"."orders" t SET "customer_id" = (SELECT p."id" FROM "public"."customers" p WHERE p."snowflake_id" = NEW."customer_id_snowflake") WHERE t.ctid = NEW.ctid;
  END IF;
ELSE
  -- The old key of an unfilled row has changed, and the map knows the row only by the key that it had.
  UPDATE "public"."orders" t SET "snowflake_id" = coalesce((SELECT m.new_key FROM "public"."firnid_map_orders" m WHERE m.old_key = OLD."id"), firnid.next_id('default', 0)) WHERE t.ctid = NEW.ctid;
END IF;
RETURN NEW;
END
$$;
CREATE FUNCTION public.touch() RETURNS trigger
    LANGUAGE plpgsql
    AS $$BEGIN NEW.touched := OLD.touched + 1; RETURN NEW; END$$;
CREATE TABLE public.audit (
    customer integer,
    customer_snowflake bigint
);
CREATE TABLE public.customers (
    id integer NOT NULL,
    name text NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    touched integer DEFAULT 0 NOT NULL,
    snowflake_id bigint DEFAULT firnid.next_id('default'::text, 0),
    public_id uuid DEFAULT gen_random_uuid()
);
CREATE SEQUENCE public.customers_id_seq
    AS integer
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE public.customers_id_seq OWNED BY public.customers.id;
CREATE TABLE public.firnid_map_customers (
    old_key bigint NOT NULL,
    new_key bigint,
    millis bigint,
    replaced boolean
);
CREATE TABLE public.firnid_map_orders (
    old_key bigint NOT NULL,
    new_key bigint,
    millis bigint,
    replaced boolean
);
CREATE TABLE public.firnid_online_customers (
    kind text NOT NULL,
    name text NOT NULL,
    details jsonb NOT NULL
);
COMMENT ON TABLE public.firnid_online_customers IS 'An online migration by Firnid. Its contract phase or a rollback drops this table.';
CREATE TABLE public.orders (
    id integer NOT NULL,
    customer_id integer NOT NULL,
    placed timestamp without time zone DEFAULT now() NOT NULL,
    snowflake_id bigint DEFAULT firnid.next_id('default'::text, 0),
    customer_id_snowflake bigint,
    public_id uuid DEFAULT gen_random_uuid()
);
ALTER TABLE public.orders ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME public.orders_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
ALTER TABLE ONLY public.customers ALTER COLUMN id SET DEFAULT nextval('public.customers_id_seq'::regclass);
INSERT INTO public.audit VALUES
	(2, NULL);
INSERT INTO public.customers VALUES
	(1, 'bakery', '2021-01-01 00:00:00+00', 0, NULL, NULL),
	(2, 'cafe', '2020-01-01 00:00:00+00', 0, NULL, NULL);
INSERT INTO public.firnid_map_customers VALUES
	(2, 2647243358212190208, 631152000000, false),
	(1, 2779877317021790208, 662774400000, false);
INSERT INTO public.firnid_map_orders VALUES
	(1, 2912133788471390208, 694306800000, false),
	(2, 3044405359415390208, 725842800000, false);
INSERT INTO public.firnid_online_customers VALUES
	('table', '"public"."customers"', '{"table": "customers", "schema": "public"}'),
	('table', '"public"."orders"', '{"table": "orders", "schema": "public"}'),
	('key', '"public"."customers"', '{"map": "firnid_map_customers", "new": "snowflake_id", "old": "id", "table": "customers", "schema": "public", "record.zone": "Europe/Berlin", "record.legacy": "id", "record.public_id": "public_id", "record.time_kind": "COLUMN", "record.time_column": "created_at"}'),
	('key', '"public"."orders"', '{"map": "firnid_map_orders", "new": "snowflake_id", "old": "id", "table": "orders", "schema": "public", "record.zone": "Europe/Berlin", "record.legacy": "id", "record.public_id": "public_id", "record.time_kind": "COLUMN", "record.time_column": "placed"}'),
	('reference', '"public"."orders"."customer_id"', '{"new": "customer_id_snowflake", "old": "customer_id", "table": "orders", "parent": "\"public\".\"customers\"", "schema": "public", "declared": "false"}'),
	('reference', '"public"."audit"."customer"', '{"new": "customer_snowflake", "old": "customer", "table": "audit", "parent": "\"public\".\"customers\"", "schema": "public", "declared": "true"}'),
	('public_id', '"public"."customers"', '{"new": "public_id", "table": "customers", "schema": "public"}'),
	('public_id', '"public"."orders"', '{"new": "public_id", "table": "orders", "schema": "public"}'),
	('migration', '', '{"phase": "EXPAND", "format": "1", "layout": "41/0/10/12@2000-01-01T00:00:00Z", "activity": "", "namespace": "default", "datacenter": "0", "rows_total": "5"}');
INSERT INTO public.orders OVERRIDING SYSTEM VALUE VALUES
	(1, 2, '2022-01-01 00:00:00', NULL, NULL, NULL),
	(2, 1, '2023-01-01 00:00:00', NULL, NULL, NULL);
SELECT pg_catalog.setval('public.customers_id_seq', 2, true);
SELECT pg_catalog.setval('public.orders_id_seq', 2, true);
ALTER TABLE ONLY public.customers
    ADD CONSTRAINT customers_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.firnid_map_customers
    ADD CONSTRAINT firnid_map_customers_pkey PRIMARY KEY (old_key);
ALTER TABLE ONLY public.firnid_map_orders
    ADD CONSTRAINT firnid_map_orders_pkey PRIMARY KEY (old_key);
ALTER TABLE ONLY public.firnid_online_customers
    ADD CONSTRAINT firnid_online_customers_pkey PRIMARY KEY (kind, name);
ALTER TABLE ONLY public.orders
    ADD CONSTRAINT orders_pkey PRIMARY KEY (id);
CREATE INDEX orders_customer_id_idx ON public.orders USING btree (customer_id);
CREATE TRIGGER "!firnid_key" AFTER UPDATE OF id ON public.customers FOR EACH ROW WHEN (((new.snowflake_id IS NULL) AND (new.id <> old.id))) EXECUTE FUNCTION public.firnid_customers_sync_3fd0d099('key');
ALTER TABLE public.customers ENABLE ALWAYS TRIGGER "!firnid_key";
CREATE TRIGGER "!firnid_key" AFTER UPDATE OF id ON public.orders FOR EACH ROW WHEN (((new.snowflake_id IS NULL) AND (new.id <> old.id))) EXECUTE FUNCTION public.firnid_orders_sync_a4b6035a('key');
ALTER TABLE public.orders ENABLE ALWAYS TRIGGER "!firnid_key";
CREATE TRIGGER "!firnid_mend" AFTER INSERT OR UPDATE ON public.audit FOR EACH ROW WHEN ((((new.customer IS NULL) <> (new.customer_snowflake IS NULL)) AND (NOT (NOT (current_setting('firnid.filling'::text, true) IS DISTINCT FROM 'on'::text))))) EXECUTE FUNCTION public.firnid_audit_sync_782c8456('mend');
ALTER TABLE public.audit ENABLE ALWAYS TRIGGER "!firnid_mend";
CREATE TRIGGER "!firnid_mend" AFTER INSERT OR UPDATE ON public.orders FOR EACH ROW WHEN ((((new.customer_id IS NULL) <> (new.customer_id_snowflake IS NULL)) AND (NOT (NOT (current_setting('firnid.filling'::text, true) IS DISTINCT FROM 'on'::text))))) EXECUTE FUNCTION public.firnid_orders_sync_a4b6035a('mend');
ALTER TABLE public.orders ENABLE ALWAYS TRIGGER "!firnid_mend";
CREATE CONSTRAINT TRIGGER "!firnid_mend_at_commit" AFTER INSERT OR UPDATE ON public.audit DEFERRABLE INITIALLY DEFERRED FOR EACH ROW WHEN ((((new.customer IS NULL) <> (new.customer_snowflake IS NULL)) AND (NOT (NOT (current_setting('firnid.filling'::text, true) IS DISTINCT FROM 'on'::text))))) EXECUTE FUNCTION public.firnid_audit_sync_782c8456('mend');
ALTER TABLE public.audit ENABLE ALWAYS TRIGGER "!firnid_mend_at_commit";
CREATE TRIGGER "!firnid_to_old" BEFORE INSERT OR UPDATE ON public.audit FOR EACH ROW WHEN ((NOT (NOT (current_setting('firnid.filling'::text, true) IS DISTINCT FROM 'on'::text)))) EXECUTE FUNCTION public.firnid_audit_sync_782c8456('to_old');
ALTER TABLE public.audit ENABLE ALWAYS TRIGGER "!firnid_to_old";
CREATE TRIGGER "!firnid_to_old" BEFORE INSERT OR UPDATE ON public.orders FOR EACH ROW WHEN ((NOT (NOT (current_setting('firnid.filling'::text, true) IS DISTINCT FROM 'on'::text)))) EXECUTE FUNCTION public.firnid_orders_sync_a4b6035a('to_old');
ALTER TABLE public.orders ENABLE ALWAYS TRIGGER "!firnid_to_old";
CREATE TRIGGER touch BEFORE UPDATE ON public.customers FOR EACH ROW EXECUTE FUNCTION public.touch();
CREATE TRIGGER "~firnid_to_new" BEFORE INSERT OR UPDATE ON public.audit FOR EACH ROW WHEN ((NOT (NOT (current_setting('firnid.filling'::text, true) IS DISTINCT FROM 'on'::text)))) EXECUTE FUNCTION public.firnid_audit_sync_782c8456('to_new');
ALTER TABLE public.audit ENABLE ALWAYS TRIGGER "~firnid_to_new";
CREATE TRIGGER "~firnid_to_new" BEFORE INSERT OR UPDATE ON public.orders FOR EACH ROW WHEN ((NOT (NOT (current_setting('firnid.filling'::text, true) IS DISTINCT FROM 'on'::text)))) EXECUTE FUNCTION public.firnid_orders_sync_a4b6035a('to_new');
ALTER TABLE public.orders ENABLE ALWAYS TRIGGER "~firnid_to_new";
ALTER TABLE ONLY public.orders
    ADD CONSTRAINT orders_customer_id_fkey FOREIGN KEY (customer_id) REFERENCES public.customers(id);
