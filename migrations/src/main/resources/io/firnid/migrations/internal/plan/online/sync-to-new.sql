seen := current_setting(<seen>, true);
IF seen <> concat(NEW.<old>, ' ', NEW.<new>) AND split_part(seen, ' ', 1) = concat(NEW.<old>) THEN
  -- A trigger of the user's has set the new reference alone.
<to_old>
ELSIF NEW.<old> IS NULL THEN
  NEW.<new> := NULL;
ELSIF (NEW.<old> = OLD.<old> AND NEW.<new> = OLD.<new>) IS NOT TRUE THEN
<to_new>
ELSE
  <unchanged>;
END IF;
