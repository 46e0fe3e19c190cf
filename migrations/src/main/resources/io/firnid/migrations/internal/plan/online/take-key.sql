IF TG_OP = 'INSERT' THEN
  wanted := (SELECT m.<other_side> FROM <map> m WHERE m.<known_side> = NEW.<known_key>);
  IF wanted <> NEW.<other_key> THEN
    -- Children wait for this row under another key. It takes that, unless the writer has chosen its own.
    BEGIN
      IF <drawn> AND (<held>) AND NOT EXISTS (SELECT FROM <table> p WHERE p.<other_key> = wanted) THEN
        NEW.<other_key> := wanted;
      END IF;
    EXCEPTION WHEN object_not_in_prerequisite_state THEN
      -- This session has drawn nothing from the sequence.
      NULL;
    END;
  END IF;
END IF;
