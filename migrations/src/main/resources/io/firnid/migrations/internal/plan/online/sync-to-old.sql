IF NEW.<old> IS NOT DISTINCT FROM OLD.<old> AND (NEW.<new> IS DISTINCT FROM OLD.<new> OR NEW.<old> IS NULL) THEN
<to_old>
END IF;
-- An assignment costs less than PERFORM.
seen := set_config(<seen>, concat(NEW.<old>, ' ', NEW.<new>), true);
