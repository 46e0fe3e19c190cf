wanted := <parent>;
IF wanted IS NULL THEN
  -- The parent has yet to come, so its other key is set aside. A pair is out of date if no child holds it, or if
  -- another row has one half of it.
  DELETE FROM <map> m WHERE m.<known_side> = NEW.<known> AND m.<other_side> IS DISTINCT FROM NEW.<other>
    AND (EXISTS (SELECT FROM <table> p WHERE p.<other_key> = m.<other_side>) OR NOT (<held>));
  INSERT INTO <map> (<known_side>, <other_side>, replaced)
    SELECT NEW.<known>, drawn, true FROM (SELECT <fresh>) fresh(drawn) WHERE drawn IS NOT NULL ON CONFLICT DO NOTHING;
  wanted := (SELECT m.<other_side> FROM <map> m WHERE m.<known_side> = NEW.<known>);
  IF wanted IS NULL THEN
    RAISE foreign_key_violation USING MESSAGE = <no_parent>;
  END IF;
END IF;
NEW.<other> := wanted;
