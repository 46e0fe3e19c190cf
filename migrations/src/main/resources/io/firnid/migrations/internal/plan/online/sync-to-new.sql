IF NEW.<old> IS NULL THEN
  NEW.<new> := NULL;
ELSIF (NEW.<old> = OLD.<old> AND NEW.<new> = OLD.<new>) IS NOT TRUE THEN
<find>
ELSE
  <unchanged>;
END IF;
