-- Functions as applications have them. Each f_ one is called bare, unless its comment holds the call.
-- Each t_ one is a trigger's, which fires only when it is asked to.
CREATE SCHEMA audit;
CREATE TABLE audit.shop (ref int CONSTRAINT once UNIQUE);
CREATE TABLE history (LIKE shop);
CREATE TYPE pair AS (id int, name text);
CREATE DOMAIN small AS int;
CREATE VIEW newest AS SELECT max(shop_id::text) AS code, count(*) AS n FROM item;
CREATE VIEW listed AS SELECT id AS key, name FROM shop;
CREATE PROCEDURE log_narrow(ref int) LANGUAGE sql AS 'SELECT 1';
CREATE PROCEDURE log_text(note text, ref text) LANGUAGE sql AS 'SELECT 1';
CREATE FUNCTION label(s shop) RETURNS text LANGUAGE sql AS 'SELECT s.name';

CREATE PROCEDURE sample(name text, body text, declarations text DEFAULT '') LANGUAGE plpgsql AS $p$
BEGIN
  IF starts_with(name, 't_') THEN
    EXECUTE format('CREATE FUNCTION %I() RETURNS trigger LANGUAGE plpgsql AS %L', name,
                   format(E'DECLARE %s\nBEGIN\n%s;\nRETURN NEW;\nEND', declarations, body));
    EXECUTE format($$CREATE TRIGGER %1$I BEFORE INSERT ON shop FOR EACH ROW
                     WHEN (current_setting('test.trigger', true) = %1$L) EXECUTE FUNCTION %1$I('queue')$$, name);
    EXECUTE format($$COMMENT ON FUNCTION %I IS 'INSERT INTO shop (name) VALUES (''new'')'$$, name);
  ELSE
    EXECUTE format('CREATE FUNCTION %I() RETURNS int LANGUAGE plpgsql AS %L', name,
                   format(E'DECLARE %s\nBEGIN\n%s;\nRETURN 0;\nEND', declarations, body));
  END IF;
END $p$;

CALL sample('t_narrow_column', 'INSERT INTO queue (ref) VALUES (NEW.id)');
CALL sample('t_qualified', 'INSERT INTO public.queue (note, ref) SELECT ''x'', coalesce(NEW.id, OLD.id)');
CALL sample('t_same_name', 'INSERT INTO audit.shop SELECT NEW.id FROM shop LIMIT 1');
CALL sample('t_chosen', 'v := (ARRAY[CASE WHEN NEW.name <> '''' THEN greatest(NEW.id, NEW.id) END])[1]', 'v int;');
CALL sample('t_built_row', 'p := ROW(NEW.id, NEW.name)', 'p pair;');
CALL sample('t_rows', 'INSERT INTO queue (ref) VALUES (0), (NEW.id)');
CALL sample('t_wide_column', 'INSERT INTO queue (wide) VALUES (NEW.id)');
CALL sample('t_text', 'INSERT INTO queue (note) VALUES (NEW.id); PERFORM pg_notify(''shops'', NEW.id::text)');
CALL sample('t_helper', 'PERFORM helper(NEW.id)');
CALL sample('t_condition', 'IF NEW.name = '''' THEN NULL; ELSIF helper(NEW.id) > 5 THEN NULL; END IF');
CALL sample('t_cast', 'PERFORM helper(NEW.id::int)');
CALL sample('t_lock', 'PERFORM pg_advisory_xact_lock(1, NEW.id)');
CALL sample('t_procedure', 'CALL log_narrow(NEW.id)');
CALL sample('t_procedure_text', 'CALL log_text(ref => NEW.id::text, note => ''x'')');
CALL sample('t_variable', 'v := NEW.id', 'v integer;');
CALL sample('t_domain', 'NULL', 'v CONSTANT small NOT NULL := NEW.id;');
CALL sample('t_through_variable', 'INSERT INTO queue (ref) VALUES (v)', 'v bigint DEFAULT NEW.id;');
CALL sample('t_anchored', 'v = NEW.id; RAISE NOTICE ''%'', v', 'v shop.id%TYPE;');
CALL sample('t_bucket', 'INSERT INTO queue (ref) VALUES (NEW.id % 16)');
CALL sample('t_hash', 'INSERT INTO queue (ref) VALUES (hashtext(NEW.id::text))');
CALL sample('t_json', 'INSERT INTO queue (ref) VALUES ((data ->> ''id'')::int)', 'data jsonb := to_jsonb(NEW);');
CALL sample('t_json_whole', 'INSERT INTO queue (note) VALUES (row_to_json(NEW))');
CALL sample('t_whole_row', 'INSERT INTO history SELECT NEW.*');
CALL sample('t_row_argument', 'NEW.name := label(NEW)');
CALL sample('t_stamp', 'NEW.created_at := now(); /* NEW.id::int; */ NEW.name := ''helper(NEW.id);''');
CALL sample('t_dynamic', 'EXECUTE format(''INSERT INTO %I (ref) VALUES ($1)'', TG_ARGV[0]) USING NEW.id');
CALL sample('t_dynamic_text', 'q := ''INSERT INTO queue (ref) VALUES ('' || NEW.id; q := q || '')''; EXECUTE q', 'q text;');
CALL sample('t_own_sequence', 'NEW.id := nextval(''shop_id_seq'')');
CALL sample('t_handler', 'BEGIN PERFORM 1 / 0; EXCEPTION WHEN division_by_zero THEN PERFORM helper(NEW.id); END');
CALL sample('t_shared', 'IF TG_TABLE_NAME = ''item'' THEN BEGIN v := NEW.id; EXCEPTION WHEN others THEN NULL; END; END IF;
  CASE TG_TABLE_NAME WHEN ''tag'', ''shop'' THEN NULL; ELSE v := NEW.id; END CASE', 'v int;');
CALL sample('t_shared_narrow', 'IF TG_TABLE_NAME <> ''shop'' THEN NULL; ELSIF TG_TABLE_NAME = ''shop'' AND false THEN NULL; ELSE v := NEW.id; END IF', 'v int;');
CALL sample('t_padded', 'NEW.name := lpad(NEW.id::text, 12, ''0''); ASSERT strpos(NEW.name, NEW.id::text) > 0');
CALL sample('t_raise', 'RAISE NOTICE USING MESSAGE = helper(NEW.id)');
CALL sample('t_upsert', 'INSERT INTO audit.shop VALUES (NEW.id) ON CONFLICT ON CONSTRAINT once DO NOTHING');
CALL sample('t_record', 'r := NEW; INSERT INTO queue (ref) VALUES (r.id)', 'r record;');

CALL sample('f_several', 'INSERT INTO queue DEFAULT VALUES; UPDATE queue SET (note, ref) = (SELECT name, id FROM shop ORDER BY id DESC LIMIT 1)');
CALL sample('f_into', 'SELECT name, id INTO STRICT n, v FROM shop ORDER BY id DESC LIMIT 1', 'v int; n text;');
CALL sample('f_into_last', 'SELECT max(shop_id) + 1 FROM item INTO v', 'v int4;');
CALL sample('f_count', 'SELECT count(id), count(DISTINCT id) INTO v, w FROM shop', 'v int; w int;');
CALL sample('f_other_key', 'SELECT max(i.id) INTO v FROM item i JOIN shop s ON s.id = i.shop_id', 'v int;');
CALL sample('f_returning', 'INSERT INTO shop (name) VALUES (''x'') RETURNING id INTO v', 'v int;');
CALL sample('f_loop', 'FOR r IN SELECT * FROM shop LOOP UPDATE queue SET ref = 0; INSERT INTO queue (ref) VALUES (r.id); END LOOP', 'r record;');
CALL sample('f_loop_safe', '<<l>> FOR r IN SELECT * FROM shop LOOP UPDATE item SET stock = 1 WHERE shop_id = r.id; EXIT l WHEN r.name = ''''; END LOOP l', 'r record;');
CALL sample('f_range', 'FOR i IN REVERSE (SELECT max(id) FROM shop)..0 LOOP EXIT; END LOOP');
CALL sample('f_cursor', 'OPEN c; FETCH NEXT FROM c INTO v; CLOSE c', 'c CURSOR FOR SELECT id FROM shop ORDER BY 1 DESC; v int;');
CALL sample('f_array', 'SELECT array_agg(id) INTO ids FROM shop', 'ids int[];');
CALL sample('f_each', 'FOREACH v IN ARRAY ARRAY(SELECT id FROM shop) LOOP NULL; END LOOP', 'v int;');
CALL sample('f_rowtype', 'SELECT * INTO s FROM shop LIMIT 1; UPDATE item SET code = s.name WHERE shop_id = s.id', 's public.shop%ROWTYPE;');
CALL sample('f_composite', 'SELECT id, name INTO p FROM shop ORDER BY 1 DESC', 'p pair;');
CALL sample('f_nested', 'WITH a AS (SELECT id FROM shop WHERE false UNION SELECT shop_id FROM item) INSERT INTO queue (ref) SELECT k FROM (SELECT id AS k FROM a GROUP BY id) b');
CALL sample('f_view', 'INSERT INTO queue (ref) SELECT key FROM listed');
CALL sample('f_view_safe', 'INSERT INTO queue (ref, note) SELECT n, code FROM newest');
CALL sample('f_grouped', 'PERFORM s.name, count(*) FROM shop s JOIN item ON shop_id = s.id GROUP BY s.id');
CALL sample('f_temporary', 'CREATE TEMP TABLE picked (id int NOT NULL) ON COMMIT DROP; INSERT INTO picked SELECT id FROM shop');
CALL sample('f_temporary_safe', 'CREATE TEMP TABLE copied AS SELECT id FROM shop; PERFORM FROM copied c JOIN item ON shop_id = c.id');
CALL sample('f_currval', 'INSERT INTO shop (name) VALUES (''x''); PERFORM currval(''shop_id_seq'')');
CALL sample('f_serial', 'INSERT INTO shop (name) VALUES (''x''); PERFORM currval(pg_get_serial_sequence(''public.shop'', ''id''))');
CALL sample('f_lastval', 'INSERT INTO shop (name) VALUES (''x''); PERFORM FROM shop WHERE id = (SELECT lastval()); ASSERT FOUND');
CALL sample('f_currval_other', 'INSERT INTO item (shop_id) SELECT id FROM shop; PERFORM currval(''item_id_seq''), lastval()');
CALL sample('f_constant', 'PERFORM FROM shop WHERE id = 1; ASSERT FOUND');
CALL sample('f_positive', 'PERFORM FROM shop WHERE id > 0 AND id >= 1');
CALL sample('f_positional', 'INSERT INTO item SELECT 99, id, 3 FROM shop LIMIT 1');
CALL sample('f_short_text', 'INSERT INTO queue (short) SELECT id FROM shop');

CREATE FUNCTION f_shops() RETURNS SETOF shop LANGUAGE sql AS 'SELECT id, created_at, name FROM shop';
CREATE FUNCTION f_all_shops() RETURNS SETOF shop LANGUAGE sql AS 'SELECT * FROM shop';
CREATE FUNCTION f_row_by_row() RETURNS SETOF shop LANGUAGE plpgsql
  AS 'DECLARE r record; BEGIN FOR r IN SELECT * FROM shop LOOP RETURN NEXT r; END LOOP; END';
CALL sample('f_from_function', 'PERFORM FROM f_all_shops() s JOIN item ON shop_id = s.id');
CALL sample('f_from_function_narrow', 'INSERT INTO queue (ref) SELECT id FROM f_all_shops()');
CREATE FUNCTION f_table() RETURNS TABLE (key int, title text) LANGUAGE plpgsql AS 'BEGIN RETURN QUERY SELECT id, name FROM shop; END';
CREATE FUNCTION f_out(OUT key int) LANGUAGE plpgsql AS 'BEGIN SELECT id INTO key FROM shop ORDER BY 1 DESC; END';
CREATE FUNCTION f_result() RETURNS int LANGUAGE sql AS 'SELECT id FROM shop ORDER BY 1 DESC';
CREATE FUNCTION f_wide_result() RETURNS bigint LANGUAGE sql AS 'SELECT id FROM shop ORDER BY 1 DESC';
CALL sample('f_uses_result', 'INSERT INTO queue (ref) VALUES (f_wide_result())');
CREATE FUNCTION f_standard() RETURNS bigint LANGUAGE sql RETURN (SELECT count(*) FROM shop JOIN item ON shop_id = shop.id);
CREATE FUNCTION f_own_path() RETURNS int LANGUAGE sql SET search_path = audit AS 'SELECT max(ref) FROM shop';

CREATE FUNCTION f_takes(shop_id int) RETURNS bigint LANGUAGE sql AS 'SELECT count(*) FROM item WHERE shop_id = $1';
COMMENT ON FUNCTION f_takes IS 'SELECT f_takes(id) FROM shop';
CREATE FUNCTION f_takes_wide(bigint, most int) RETURNS bigint LANGUAGE plpgsql
  AS 'DECLARE k ALIAS FOR $1; BEGIN RETURN (SELECT count(*) FROM item WHERE shop_id = k AND stock < most); END';
COMMENT ON FUNCTION f_takes_wide IS 'SELECT f_takes_wide(id, 5) FROM shop';
CREATE FUNCTION f_passes_on(key int) RETURNS bigint LANGUAGE sql AS 'SELECT f_takes_wide(key, 5)';
COMMENT ON FUNCTION f_passes_on IS 'SELECT f_passes_on(id) FROM shop';
CREATE FUNCTION f_inserts(owner int) RETURNS void LANGUAGE sql AS 'INSERT INTO item (shop_id) VALUES (owner)';
COMMENT ON FUNCTION f_inserts IS 'SELECT f_inserts(id) FROM shop';
CREATE FUNCTION f_given(key text) RETURNS void LANGUAGE sql AS 'INSERT INTO queue (ref) VALUES (key::int)';
COMMENT ON FUNCTION f_given IS 'SELECT f_given(id::text) FROM shop';
CALL sample('f_gives', 'PERFORM f_given(id::text) FROM shop WHERE false');

DROP PROCEDURE sample;
