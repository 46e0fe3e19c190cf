IF TG_OP = 'TRUNCATE' THEN
  DELETE FROM <map> m USING <table> p WHERE m.old_key = p.<old> AND m.new_key <> p.<new>;
  INSERT INTO <map> (old_key, new_key) SELECT p.<old>, p.<new> FROM <table> p ON CONFLICT DO NOTHING;
ELSIF TG_OP = 'DELETE' OR TG_OP = 'UPDATE' AND NEW.<old> <> OLD.<old> THEN
  -- Children may still hold the keys that the row gives up.
  DELETE FROM <map> m WHERE (m.old_key = OLD.<old> OR m.new_key = OLD.<new>) AND (m.millis IS NULL OR (m.old_key, m.new_key) <> (OLD.<old>, OLD.<new>));
  INSERT INTO <map> (old_key, new_key) VALUES (OLD.<old>, OLD.<new>) ON CONFLICT DO NOTHING;
END IF;
IF TG_WHEN = 'AFTER' AND EXISTS (SELECT FROM <map> m WHERE (m.old_key = NEW.<old> OR TG_OP = 'INSERT' AND m.new_key = NEW.<new>)
                                                       AND (m.old_key, m.new_key) <> (NEW.<old>, NEW.<new>)) THEN
  IF <misled> THEN
    RAISE foreign_key_violation USING MESSAGE = <message>, HINT = 'Write the parent before the rows that refer to it.';
  END IF;
END IF;
