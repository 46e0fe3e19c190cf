  IF TG_OP = 'TRUNCATE' THEN
    INSERT INTO <vacant> SELECT p.<old>, p.<new> FROM <table> p;
    RETURN NULL;
  ELSIF NEW.<old> = OLD.<old> THEN
    RETURN NULL;
  ELSIF TG_OP <> 'INSERT' THEN
    INSERT INTO <vacant> VALUES (OLD.<old>, CASE WHEN TG_OP = 'DELETE' THEN OLD.<new> END);
  END IF;
  IF EXISTS (SELECT FROM <vacant> v WHERE v.old_key = NEW.<old>) THEN
    wanted := <forward>;
    <follow_old>
  END IF;
  IF TG_OP = 'INSERT' AND EXISTS (SELECT FROM <vacant> v WHERE v.new_key = NEW.<new>) THEN
    wanted := NEW.<old>;
    <follow_new>
  END IF;
