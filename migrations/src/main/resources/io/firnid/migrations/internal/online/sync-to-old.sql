  IF NEW.<new> IS DISTINCT FROM OLD.<new> AND NEW.<old> IS NOT DISTINCT FROM OLD.<old> THEN
    NEW.<old> := <backward>;
  END IF;
