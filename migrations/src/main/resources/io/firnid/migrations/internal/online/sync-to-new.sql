  IF NEW.<old> IS NULL THEN
    -- A new reference that reaches no row stays, for its foreign key to refuse.
    IF OLD.<old> IS NOT NULL AND NEW.<new> = OLD.<new> THEN
      NEW.<new> := NULL;
    END IF;
  ELSIF (NEW.<old> = OLD.<old> AND NEW.<new> = OLD.<new>) IS NOT TRUE THEN
    NEW.<new> := <forward>;
  END IF;
