BEGIN
IF TG_ARGV[0] = 'to_old' THEN
<to_old>
ELSIF TG_ARGV[0] = 'to_new' THEN
<to_new>
ELSIF TG_ARGV[0] = 'mend' THEN
<mend>
ELSE
  -- The old key of an unfilled row has changed, and the map knows the row only by the key that it had.
  <key>
END IF;
RETURN NEW;
END
