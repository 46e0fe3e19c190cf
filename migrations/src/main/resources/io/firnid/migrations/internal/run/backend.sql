-- What a backend waits for and how far its statement has come. In the wait for older snapshots it sleeps, and waits for no lock.
SELECT CASE
         WHEN (SELECT min(waitstart) FROM pg_locks WHERE pid = me.pid AND NOT granted) < clock_timestamp() - interval '1 second'
           THEN pg_blocking_pids(me.pid)
         WHEN me.state = 'active' AND me.query ~ '^DO \S+\s+DECLARE\s+deadline' AND me.query_start < clock_timestamp() - interval '1 second'
           THEN ARRAY(SELECT pid FROM pg_stat_activity
                      WHERE datid = me.datid AND pid <> me.pid AND backend_xmin IS NOT NULL AND usesysid IS NOT NULL
                        AND leader_pid IS NULL AND coalesce(xact_start < me.query_start, true))
         ELSE '{}' END::text,
       coalesce(
         (SELECT phase || coalesce(', ' || 100 * tuples_done / nullif(tuples_total, 0) || '%', ', ' || 100 * blocks_done / nullif(blocks_total, 0) || '%', '')
          FROM pg_stat_progress_create_index WHERE pid = me.pid),
         (SELECT phase || coalesce(', ' || 100 * sample_blks_scanned / nullif(sample_blks_total, 0) || '%', '')
          FROM pg_stat_progress_analyze WHERE pid = me.pid),
         ''),
       CASE WHEN me.state = 'active' THEN extract(epoch FROM clock_timestamp() - me.query_start)::bigint ELSE 0 END,
       CASE WHEN me.state = 'idle' THEN extract(epoch FROM clock_timestamp() - me.state_change)::bigint ELSE 0 END
FROM pg_stat_activity me WHERE me.pid = ?::int AND me.datname = current_database()
