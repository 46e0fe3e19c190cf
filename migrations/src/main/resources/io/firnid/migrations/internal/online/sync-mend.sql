  -- Touching the row is enough: the BEFORE triggers look the parent up again.
  IF NEW.<new> IS NULL AND <forward> IS NOT NULL THEN
    UPDATE <table> t SET <new> = NULL WHERE t.ctid = NEW.ctid;
  ELSIF NEW.<old> IS NULL AND <backward> IS NOT NULL THEN
    UPDATE <table> t SET <old> = <backward> WHERE t.ctid = NEW.ctid;
  END IF;
