-- An online migration after switch, as Firnid 0.1.0 left it (pg_dump). Never change this file.
CREATE FUNCTION public.firnid_audit_sync_782c8456() RETURNS trigger
    LANGUAGE plpgsql SECURITY DEFINER
    SET search_path TO 'pg_catalog', 'pg_temp'
    SET row_security TO 'off'
    AS $$
#variable_conflict use_variable
DECLARE
  mark text;
  wanted bigint;
BEGIN
IF TG_ARGV[0] = 'to_old' THEN
  IF NEW."customer_snowflake" IS DISTINCT FROM OLD."customer_snowflake" AND NEW."customer" IS NOT DISTINCT FROM OLD."customer" THEN
    NEW."customer" := (SELECT p."id" FROM "public"."customers" p WHERE p."snowflake_id" = NEW."customer_snowflake");
    mark := set_config('firnid.given_2c715b74', CASE WHEN NEW."customer" IS NULL THEN '' ELSE NEW."customer_snowflake"::text END, true);
  END IF;
  RETURN NEW;
ELSIF TG_ARGV[0] = 'to_new' THEN
  IF NEW."customer" IS NOT NULL THEN
    IF (NEW."customer" = OLD."customer" AND NEW."customer_snowflake" = OLD."customer_snowflake") IS NOT TRUE THEN
      NEW."customer_snowflake" := coalesce((SELECT coalesce(p."snowflake_id", (SELECT m.new_key FROM "public"."firnid_map_customers" m WHERE m.old_key = p."id")) FROM "public"."customers" p WHERE p."id" = NEW."customer"), (SELECT m.new_key FROM "public"."firnid_map_customers" m WHERE m.old_key = NEW."customer"));
    END IF;
  ELSIF NEW."customer_snowflake" IS NULL THEN
    NULL;
  ELSIF current_setting('firnid.given_2c715b74', true) = 'mending' THEN
    RAISE EXCEPTION USING ERRCODE = 'triggered_action_exception', MESSAGE = 'A trigger keeps audit.customer NULL, so this row cannot follow its parent. Write the parent first.';
  ELSIF (OLD."customer" IS NOT NULL AND NEW."customer_snowflake" = OLD."customer_snowflake")
        OR (NEW."customer_snowflake" IS DISTINCT FROM OLD."customer_snowflake" AND current_setting('firnid.given_2c715b74', true) = NEW."customer_snowflake"::text) THEN
    -- The writer or a trigger cleared the old reference. Otherwise the new one awaits its parent, or its foreign key's refusal.
    NEW."customer_snowflake" := NULL;
  END IF;
  RETURN NEW;
END IF;
mark := coalesce(current_setting('firnid.own_write', true), '');
IF TG_ARGV[0] = 'mend' THEN
  -- One reference at a time: the update calls this trigger again for the next.
  IF NEW."customer_snowflake" IS NULL AND NEW."customer" IS NOT NULL THEN
    wanted := coalesce((SELECT coalesce(p."snowflake_id", (SELECT m.new_key FROM "public"."firnid_map_customers" m WHERE m.old_key = p."id")) FROM "public"."customers" p WHERE p."id" = NEW."customer"), (SELECT m.new_key FROM "public"."firnid_map_customers" m WHERE m.old_key = NEW."customer"));
    IF wanted IS NOT NULL THEN
      PERFORM pg_catalog.set_config('firnid.own_write', 'quiet ' || pg_catalog.pg_trigger_depth()::text, true), set_config('search_path', 'pg_catalog, "public", pg_temp', true);
UPDATE "public"."audit" t SET "customer_snowflake" = wanted WHERE t.ctid OPERATOR(pg_catalog.=) NEW.ctid;
PERFORM pg_catalog.set_config('firnid.own_write', mark, true), pg_catalog.set_config('search_path', 'pg_catalog, pg_temp', true);
      RETURN NULL;
    END IF;
    INSERT INTO "public"."firnid_customers_vacant_3a2c7ce7" VALUES (NEW."customer", NEW."customer_snowflake");
  ELSIF NEW."customer" IS NULL AND NEW."customer_snowflake" IS NOT NULL THEN
    wanted := (SELECT p."id" FROM "public"."customers" p WHERE p."snowflake_id" = NEW."customer_snowflake");
    IF wanted IS NOT NULL THEN
      PERFORM set_config('firnid.given_2c715b74', 'mending', true);
      PERFORM pg_catalog.set_config('firnid.own_write', 'aloud ' || pg_catalog.pg_trigger_depth()::text, true), set_config('search_path', 'pg_catalog, "public", pg_temp', true);
UPDATE "public"."audit" t SET "customer" = wanted WHERE t.ctid OPERATOR(pg_catalog.=) NEW.ctid;
PERFORM pg_catalog.set_config('firnid.own_write', mark, true), pg_catalog.set_config('search_path', 'pg_catalog, pg_temp', true);
      PERFORM set_config('firnid.given_2c715b74', '', true);
      RETURN NULL;
    END IF;
    INSERT INTO "public"."firnid_customers_vacant_3a2c7ce7" VALUES (NEW."customer", NEW."customer_snowflake");
  END IF;
ELSIF TG_ARGV[0] = 'key' THEN
  -- The old key of an unfilled row has changed, and the map knows the row only by the key that it had.
ELSE
END IF;
RETURN NULL;
END
$$;
CREATE FUNCTION public.firnid_customers_sync_3fd0d099() RETURNS trigger
    LANGUAGE plpgsql SECURITY DEFINER
    SET search_path TO 'pg_catalog', 'pg_temp'
    SET row_security TO 'off'
    AS $$
#variable_conflict use_variable
DECLARE
  mark text;
  wanted bigint;
BEGIN
IF TG_ARGV[0] = 'to_old' THEN
  RETURN NEW;
ELSIF TG_ARGV[0] = 'to_new' THEN
  RETURN NEW;
END IF;
mark := coalesce(current_setting('firnid.own_write', true), '');
IF TG_ARGV[0] = 'mend' THEN
  -- One reference at a time: the update calls this trigger again for the next.
ELSIF TG_ARGV[0] = 'key' THEN
  -- The old key of an unfilled row has changed, and the map knows the row only by the key that it had.
wanted := coalesce((SELECT m.new_key FROM "public"."firnid_map_customers" m WHERE m.old_key = OLD."id"), firnid.next_id('default', 0));
PERFORM pg_catalog.set_config('firnid.own_write', 'quiet ' || pg_catalog.pg_trigger_depth()::text, true), set_config('search_path', 'pg_catalog, "public", pg_temp', true);
UPDATE "public"."customers" t SET "snowflake_id" = wanted WHERE t.ctid OPERATOR(pg_catalog.=) NEW.ctid;
PERFORM pg_catalog.set_config('firnid.own_write', mark, true), pg_catalog.set_config('search_path', 'pg_catalog, pg_temp', true);
ELSE
  IF TG_OP = 'TRUNCATE' THEN
    INSERT INTO "public"."firnid_customers_vacant_3a2c7ce7" SELECT p."id", p."snowflake_id" FROM "public"."customers" p;
    RETURN NULL;
  ELSIF NEW."id" = OLD."id" THEN
    RETURN NULL;
  ELSIF TG_OP <> 'INSERT' THEN
    INSERT INTO "public"."firnid_customers_vacant_3a2c7ce7" VALUES (OLD."id", CASE WHEN TG_OP = 'DELETE' THEN OLD."snowflake_id" END);
  END IF;
  IF EXISTS (SELECT FROM "public"."firnid_customers_vacant_3a2c7ce7" v WHERE v.old_key = NEW."id") THEN
    wanted := (SELECT coalesce(p."snowflake_id", (SELECT m.new_key FROM "public"."firnid_map_customers" m WHERE m.old_key = p."id")) FROM "public"."customers" p WHERE p."id" = NEW."id");
    PERFORM pg_catalog.set_config('firnid.own_write', 'quiet ' || pg_catalog.pg_trigger_depth()::text, true), set_config('search_path', 'pg_catalog, "public", pg_temp', true);
UPDATE "public"."audit" t SET "customer_snowflake" = wanted WHERE t."customer" OPERATOR(pg_catalog.=) NEW."id" AND (t."customer_snowflake" OPERATOR(pg_catalog.=) wanted) IS NOT TRUE;
PERFORM pg_catalog.set_config('firnid.own_write', mark, true), pg_catalog.set_config('search_path', 'pg_catalog, pg_temp', true);
  END IF;
  IF TG_OP = 'INSERT' AND EXISTS (SELECT FROM "public"."firnid_customers_vacant_3a2c7ce7" v WHERE v.new_key = NEW."snowflake_id") THEN
    wanted := NEW."id";
    PERFORM pg_catalog.set_config('firnid.own_write', 'aloud ' || pg_catalog.pg_trigger_depth()::text, true), set_config('search_path', 'pg_catalog, "public", pg_temp', true);
UPDATE "public"."audit" t SET "customer" = wanted WHERE t."customer_snowflake" OPERATOR(pg_catalog.=) NEW."snowflake_id" AND (t."customer" OPERATOR(pg_catalog.=) wanted) IS NOT TRUE;
PERFORM pg_catalog.set_config('firnid.own_write', mark, true), pg_catalog.set_config('search_path', 'pg_catalog, pg_temp', true);
  END IF;
END IF;
RETURN NULL;
END
$$;
CREATE FUNCTION public.firnid_orders_sync_a4b6035a() RETURNS trigger
    LANGUAGE plpgsql SECURITY DEFINER
    SET search_path TO 'pg_catalog', 'pg_temp'
    SET row_security TO 'off'
    AS $$
#variable_conflict use_variable
DECLARE
  mark text;
  wanted bigint;
BEGIN
IF TG_ARGV[0] = 'to_old' THEN
  IF NEW."customer_id_snowflake" IS DISTINCT FROM OLD."customer_id_snowflake" AND NEW."customer_id" IS NOT DISTINCT FROM OLD."customer_id" THEN
    NEW."customer_id" := (SELECT p."id" FROM "public"."customers" p WHERE p."snowflake_id" = NEW."customer_id_snowflake");
    mark := set_config('firnid.given_a597a9d6', CASE WHEN NEW."customer_id" IS NULL THEN '' ELSE NEW."customer_id_snowflake"::text END, true);
  END IF;
  RETURN NEW;
ELSIF TG_ARGV[0] = 'to_new' THEN
  IF NEW."customer_id" IS NOT NULL THEN
    IF (NEW."customer_id" = OLD."customer_id" AND NEW."customer_id_snowflake" = OLD."customer_id_snowflake") IS NOT TRUE THEN
      NEW."customer_id_snowflake" := (SELECT coalesce(p."snowflake_id", (SELECT m.new_key FROM "public"."firnid_map_customers" m WHERE m.old_key = p."id")) FROM "public"."customers" p WHERE p."id" = NEW."customer_id");
    END IF;
  ELSIF NEW."customer_id_snowflake" IS NULL THEN
    NULL;
  ELSIF current_setting('firnid.given_a597a9d6', true) = 'mending' THEN
    RAISE EXCEPTION USING ERRCODE = 'triggered_action_exception', MESSAGE = 'A trigger keeps orders.customer_id NULL, so this row cannot follow its parent. Write the parent first.';
  ELSIF (OLD."customer_id" IS NOT NULL AND NEW."customer_id_snowflake" = OLD."customer_id_snowflake")
        OR (NEW."customer_id_snowflake" IS DISTINCT FROM OLD."customer_id_snowflake" AND current_setting('firnid.given_a597a9d6', true) = NEW."customer_id_snowflake"::text) THEN
    -- The writer or a trigger cleared the old reference. Otherwise the new one awaits its parent, or its foreign key's refusal.
    NEW."customer_id_snowflake" := NULL;
  END IF;
  RETURN NEW;
END IF;
mark := coalesce(current_setting('firnid.own_write', true), '');
IF TG_ARGV[0] = 'mend' THEN
  -- One reference at a time: the update calls this trigger again for the next.
  IF NEW."customer_id_snowflake" IS NULL AND NEW."customer_id" IS NOT NULL THEN
    wanted := (SELECT coalesce(p."snowflake_id", (SELECT m.new_key FROM "public"."firnid_map_customers" m WHERE m.old_key = p."id")) FROM "public"."customers" p WHERE p."id" = NEW."customer_id");
    IF wanted IS NOT NULL THEN
      PERFORM pg_catalog.set_config('firnid.own_write', 'quiet ' || pg_catalog.pg_trigger_depth()::text, true), set_config('search_path', 'pg_catalog, "public", pg_temp', true);
UPDATE "public"."orders" t SET "customer_id_snowflake" = wanted WHERE t.ctid OPERATOR(pg_catalog.=) NEW.ctid;
PERFORM pg_catalog.set_config('firnid.own_write', mark, true), pg_catalog.set_config('search_path', 'pg_catalog, pg_temp', true);
      RETURN NULL;
    END IF;
    
  ELSIF NEW."customer_id" IS NULL AND NEW."customer_id_snowflake" IS NOT NULL THEN
    wanted := (SELECT p."id" FROM "public"."customers" p WHERE p."snowflake_id" = NEW."customer_id_snowflake");
    IF wanted IS NOT NULL THEN
      PERFORM set_config('firnid.given_a597a9d6', 'mending', true);
      PERFORM pg_catalog.set_config('firnid.own_write', 'aloud ' || pg_catalog.pg_trigger_depth()::text, true), set_config('search_path', 'pg_catalog, "public", pg_temp', true);
UPDATE "public"."orders" t SET "customer_id" = wanted WHERE t.ctid OPERATOR(pg_catalog.=) NEW.ctid;
PERFORM pg_catalog.set_config('firnid.own_write', mark, true), pg_catalog.set_config('search_path', 'pg_catalog, pg_temp', true);
      PERFORM set_config('firnid.given_a597a9d6', '', true);
      RETURN NULL;
    END IF;
    
  END IF;
ELSIF TG_ARGV[0] = 'key' THEN
  -- The old key of an unfilled row has changed, and the map knows the row only by the key that it had.
wanted := coalesce((SELECT m.new_key FROM "public"."firnid_map_orders" m WHERE m.old_key = OLD."id"), firnid.next_id('default', 0));
PERFORM pg_catalog.set_config('firnid.own_write', 'quiet ' || pg_catalog.pg_trigger_depth()::text, true), set_config('search_path', 'pg_catalog, "public", pg_temp', true);
UPDATE "public"."orders" t SET "snowflake_id" = wanted WHERE t.ctid OPERATOR(pg_catalog.=) NEW.ctid;
PERFORM pg_catalog.set_config('firnid.own_write', mark, true), pg_catalog.set_config('search_path', 'pg_catalog, pg_temp', true);
ELSE
END IF;
RETURN NULL;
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
CREATE TABLE public.firnid_customers_vacant_3a2c7ce7 (
    old_key bigint,
    new_key bigint
);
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
    snowflake_id bigint DEFAULT firnid.next_id('default'::text, 0) NOT NULL,
    customer_id_snowflake bigint,
    public_id uuid DEFAULT gen_random_uuid() NOT NULL,
    CONSTRAINT snowflake_id_filled_2880eb3d CHECK ((snowflake_id IS NOT NULL))
);
COMMENT ON CONSTRAINT snowflake_id_filled_2880eb3d ON public.orders IS '{"at": "2026-12-25T16:54:41.496233+00:00", "mode": "online", "rows": 2, "zone": "Europe/Berlin", "spill": 0, "firnid": 1, "layout": "41/0/10/12@2000-01-01T00:00:00Z", "legacy": "id", "replaced": 0, "namespace": "default", "public_id": "public_id", "time_kind": "COLUMN", "datacenter": "0", "references": [], "fingerprint": 10103665327499748209, "time_column": "placed", "legacy_index": "orders_legacy_f4fc061d"}';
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
	(2, 2647243358212190208);
INSERT INTO public.customers VALUES
	(2, 'cafe', '2020-01-01 00:00:00+00', 0, 2647243358212190208, '129b55bb-b47c-44cd-a84b-bf4529883cbe'),
	(1, 'bakery', '2021-01-01 00:00:00+00', 0, 2779877317021790208, 'd338e274-0d5d-4425-b127-93f536f8c528');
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
	('migration', '', '{"rate": "0", "phase": "SWITCH", "format": "1", "layout": "41/0/10/12@2000-01-01T00:00:00Z", "activity": "", "namespace": "default", "rows_done": "5", "datacenter": "0", "rows_total": "5"}'),
	('fill', '"public"."customers"', '{"page": "1", "pages": "1"}'),
	('fill', '"public"."orders"', '{"page": "1", "pages": "1"}'),
	('fill', '"public"."audit"', '{"page": "1", "pages": "1"}');
INSERT INTO public.orders OVERRIDING SYSTEM VALUE VALUES
	(2, 1, '2023-01-01 00:00:00', 3044405359415390208, 2779877317021790208, '56cbbc61-d24f-4323-9b7a-cff66ee92e63'),
	(1, 2, '2022-01-01 00:00:00', 2912133788471390208, 2647243358212190208, '7fe1f9ef-8f69-4b8e-930c-8d286996f558');
SELECT pg_catalog.setval('public.customers_id_seq', 2, true);
SELECT pg_catalog.setval('public.orders_id_seq', 2, true);
ALTER TABLE ONLY public.customers
    ADD CONSTRAINT customers_pkey PRIMARY KEY (snowflake_id);
ALTER TABLE ONLY public.firnid_map_customers
    ADD CONSTRAINT firnid_map_customers_pkey PRIMARY KEY (old_key);
ALTER TABLE ONLY public.firnid_map_orders
    ADD CONSTRAINT firnid_map_orders_pkey PRIMARY KEY (old_key);
ALTER TABLE ONLY public.firnid_online_customers
    ADD CONSTRAINT firnid_online_customers_pkey PRIMARY KEY (kind, name);
ALTER TABLE ONLY public.orders
    ADD CONSTRAINT orders_pkey PRIMARY KEY (snowflake_id);
CREATE UNIQUE INDEX customers_both_43a15b3b ON public.customers USING btree (id, snowflake_id);
CREATE UNIQUE INDEX customers_legacy_db1c7dc9 ON public.customers USING btree (id);
CREATE UNIQUE INDEX customers_public_id_db5220bd ON public.customers USING btree (public_id);
CREATE INDEX firnid_customers_vacant_3a2c7ce7_new_key_idx ON public.firnid_customers_vacant_3a2c7ce7 USING btree (new_key);
CREATE INDEX firnid_customers_vacant_3a2c7ce7_old_key_idx ON public.firnid_customers_vacant_3a2c7ce7 USING btree (old_key);
CREATE INDEX orders_customer_id_idx ON public.orders USING btree (customer_id);
CREATE INDEX orders_customer_id_idx_new_cf96397c ON public.orders USING btree (customer_id_snowflake);
CREATE UNIQUE INDEX orders_legacy_f4fc061d ON public.orders USING btree (id);
CREATE UNIQUE INDEX orders_public_id_3d13ff3b ON public.orders USING btree (public_id);
CREATE TRIGGER "!firnid_key" AFTER UPDATE OF id ON public.customers FOR EACH ROW WHEN (((new.snowflake_id IS NULL) AND (new.id <> old.id))) EXECUTE FUNCTION public.firnid_customers_sync_3fd0d099('key');
ALTER TABLE public.customers ENABLE ALWAYS TRIGGER "!firnid_key";
CREATE TRIGGER "!firnid_key" AFTER UPDATE OF id ON public.orders FOR EACH ROW WHEN (((new.snowflake_id IS NULL) AND (new.id <> old.id))) EXECUTE FUNCTION public.firnid_orders_sync_a4b6035a('key');
ALTER TABLE public.orders ENABLE ALWAYS TRIGGER "!firnid_key";
CREATE TRIGGER "!firnid_mend" AFTER INSERT OR UPDATE ON public.audit FOR EACH ROW WHEN (((new.customer IS NULL) <> (new.customer_snowflake IS NULL))) EXECUTE FUNCTION public.firnid_audit_sync_782c8456('mend');
ALTER TABLE public.audit ENABLE ALWAYS TRIGGER "!firnid_mend";
CREATE TRIGGER "!firnid_mend" AFTER INSERT OR UPDATE ON public.orders FOR EACH ROW WHEN (((new.customer_id IS NULL) <> (new.customer_id_snowflake IS NULL))) EXECUTE FUNCTION public.firnid_orders_sync_a4b6035a('mend');
ALTER TABLE public.orders ENABLE ALWAYS TRIGGER "!firnid_mend";
CREATE CONSTRAINT TRIGGER "!firnid_mend_at_commit" AFTER INSERT OR UPDATE ON public.audit DEFERRABLE INITIALLY DEFERRED FOR EACH ROW WHEN (((new.customer IS NULL) <> (new.customer_snowflake IS NULL))) EXECUTE FUNCTION public.firnid_audit_sync_782c8456('mend');
ALTER TABLE public.audit ENABLE ALWAYS TRIGGER "!firnid_mend_at_commit";
CREATE TRIGGER "!firnid_to_old" BEFORE INSERT OR UPDATE ON public.audit FOR EACH ROW WHEN (((NOT (COALESCE(current_setting('firnid.own_write'::text, true), ''::text) = ('quiet '::text || (pg_trigger_depth())::text))) AND (NOT (COALESCE(current_setting('firnid.own_write'::text, true), ''::text) = ('aloud '::text || (pg_trigger_depth())::text))))) EXECUTE FUNCTION public.firnid_audit_sync_782c8456('to_old');
ALTER TABLE public.audit ENABLE ALWAYS TRIGGER "!firnid_to_old";
CREATE TRIGGER "!firnid_to_old" BEFORE INSERT OR UPDATE ON public.orders FOR EACH ROW WHEN (((NOT (COALESCE(current_setting('firnid.own_write'::text, true), ''::text) = ('quiet '::text || (pg_trigger_depth())::text))) AND (NOT (COALESCE(current_setting('firnid.own_write'::text, true), ''::text) = ('aloud '::text || (pg_trigger_depth())::text))))) EXECUTE FUNCTION public.firnid_orders_sync_a4b6035a('to_old');
ALTER TABLE public.orders ENABLE ALWAYS TRIGGER "!firnid_to_old";
CREATE TRIGGER "!firnid_truncate" BEFORE TRUNCATE ON public.customers FOR EACH STATEMENT EXECUTE FUNCTION public.firnid_customers_sync_3fd0d099('vacancy');
CREATE TRIGGER "!firnid_vacancy" AFTER INSERT OR DELETE OR UPDATE OF id ON public.customers FOR EACH ROW WHEN (true) EXECUTE FUNCTION public.firnid_customers_sync_3fd0d099('vacancy');
ALTER TABLE public.customers ENABLE ALWAYS TRIGGER "!firnid_vacancy";
CREATE TRIGGER touch BEFORE UPDATE ON public.customers FOR EACH ROW EXECUTE FUNCTION public.touch();
CREATE TRIGGER "~firnid_to_new" BEFORE INSERT OR UPDATE ON public.audit FOR EACH ROW WHEN ((NOT (COALESCE(current_setting('firnid.own_write'::text, true), ''::text) = ('quiet '::text || (pg_trigger_depth())::text)))) EXECUTE FUNCTION public.firnid_audit_sync_782c8456('to_new');
ALTER TABLE public.audit ENABLE ALWAYS TRIGGER "~firnid_to_new";
CREATE TRIGGER "~firnid_to_new" BEFORE INSERT OR UPDATE ON public.orders FOR EACH ROW WHEN ((NOT (COALESCE(current_setting('firnid.own_write'::text, true), ''::text) = ('quiet '::text || (pg_trigger_depth())::text)))) EXECUTE FUNCTION public.firnid_orders_sync_a4b6035a('to_new');
ALTER TABLE public.orders ENABLE ALWAYS TRIGGER "~firnid_to_new";
ALTER TABLE ONLY public.orders
    ADD CONSTRAINT orders_customer_id_fkey FOREIGN KEY (customer_id) REFERENCES public.customers(id);
ALTER TABLE ONLY public.orders
    ADD CONSTRAINT orders_customer_id_fkey_both_10314924 FOREIGN KEY (customer_id, customer_id_snowflake) REFERENCES public.customers(id, snowflake_id) MATCH FULL;
ALTER TABLE ONLY public.orders
    ADD CONSTRAINT orders_customer_id_fkey_new_8ea54e80 FOREIGN KEY (customer_id_snowflake) REFERENCES public.customers(snowflake_id);
