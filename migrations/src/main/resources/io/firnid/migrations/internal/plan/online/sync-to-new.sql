  IF NEW.<old> IS NOT NULL THEN
    IF (NEW.<old> = OLD.<old> AND NEW.<new> = OLD.<new>) IS NOT TRUE THEN
      NEW.<new> := <forward>;
    END IF;
  ELSIF NEW.<new> IS NULL THEN
    NULL;
  ELSIF current_setting(<given>, true) = 'mending' THEN
    RAISE EXCEPTION USING ERRCODE = 'triggered_action_exception', MESSAGE = <frozen>;
  ELSIF (OLD.<old> IS NOT NULL AND NEW.<new> = OLD.<new>)
        OR (NEW.<new> IS DISTINCT FROM OLD.<new> AND current_setting(<given>, true) = NEW.<new>::text) THEN
    -- The writer or a trigger cleared the old reference. Otherwise the new one awaits its parent, or its foreign key's refusal.
    NEW.<new> := NULL;
  END IF;
