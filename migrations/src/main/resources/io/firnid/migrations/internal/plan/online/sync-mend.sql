  IF NEW.<new> IS NULL AND NEW.<old> IS NOT NULL THEN
    wanted := <forward>;
    IF wanted IS NOT NULL THEN
      <set_new>
      RETURN NULL;
    END IF;
    <await>
  ELSIF NEW.<old> IS NULL AND NEW.<new> IS NOT NULL THEN
    wanted := <backward>;
    IF wanted IS NOT NULL THEN
      PERFORM set_config(<given>, 'mending', true);
      <set_old>
      PERFORM set_config(<given>, '', true);
      RETURN NULL;
    END IF;
    <await>
  END IF;
