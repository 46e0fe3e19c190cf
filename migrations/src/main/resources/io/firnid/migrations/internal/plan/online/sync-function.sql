#variable_conflict use_variable
DECLARE
  wanted bigint;
  seen text;
BEGIN
IF TG_ARGV[0] = 'to_old' THEN
<to_old>
ELSIF TG_ARGV[0] = 'to_new' THEN
<to_new>
ELSE
<keys>
END IF;
RETURN CASE TG_OP WHEN 'DELETE' THEN OLD ELSE NEW END;
END
