#variable_conflict use_variable
DECLARE
  mark text;
  wanted bigint;
BEGIN
IF TG_ARGV[0] = 'to_old' THEN
<to_old>
  RETURN NEW;
ELSIF TG_ARGV[0] = 'to_new' THEN
<to_new>
  RETURN NEW;
END IF;
mark := <mark>;
IF TG_ARGV[0] = 'mend' THEN
  -- One reference at a time: the update calls this trigger again for the next.
<mend>
ELSIF TG_ARGV[0] = 'key' THEN
  -- The old key of an unfilled row has changed, and the map knows the row only by the key that it had.
<key>
ELSE
<vacancy>
END IF;
RETURN NULL;
END
