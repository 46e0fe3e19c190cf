  IF NEW.<new> IS DISTINCT FROM OLD.<new> AND NEW.<old> IS NOT DISTINCT FROM OLD.<old> THEN
    NEW.<old> := <backward>;
    -- An assignment costs less than PERFORM.
    mark := set_config(<given>, CASE WHEN NEW.<old> IS NULL THEN '' ELSE NEW.<new>::text END, true);
  END IF;
