SELECT format('%s: %s %s.', <label>, <rows>, CASE fault
         WHEN 'null' THEN 'with a NULL time'
         WHEN 'infinite' THEN 'with an infinite time'
         WHEN 'future' THEN format('in the future (latest %s)', to_char(latest, 'YYYY-MM-DD HH24:MI "UTC"'))
         WHEN 'early' THEN format('before the epoch %s (earliest %s)', to_char(<epoch> AT TIME ZONE 'UTC', 'YYYY-MM-DD'), to_char(earliest, 'YYYY-MM-DD'))
         ELSE format('so early that their new keys would not exceed the old ones (earliest %s)', to_char(earliest, 'YYYY-MM-DD')) END),
       CASE
         WHEN fault = 'null' THEN 'Fill them, or choose a fallback time.'
         WHEN fault = 'future' THEN 'Check the unit and the zone, clamp them, or choose a fallback time.'
         WHEN fault = 'early' AND <chosen>
           THEN format('Choose the epoch %s or an earlier one, clamp them, or choose a fallback time.', to_char(earliest - interval '1 day', 'YYYY-01-01'))
         WHEN fault = 'low' THEN 'Choose an earlier epoch, or clamp them.'
         ELSE 'Correct them, clamp them, or choose a fallback time.' END
FROM (
  SELECT CASE WHEN at IS NULL THEN 'null' WHEN NOT isfinite(at) THEN 'infinite' WHEN at > now() THEN 'future'
              WHEN at < <epoch> THEN 'early' ELSE 'low' END AS fault,
         count(*) AS n, min(at) AT TIME ZONE 'UTC' AS earliest, max(at) AT TIME ZONE 'UTC' AS latest
  FROM (<times>) times
  WHERE at IS NULL OR NOT <clamp> AND at NOT BETWEEN <earliest> AND (SELECT <latest>)
  GROUP BY 1 ORDER BY 1
) faults
