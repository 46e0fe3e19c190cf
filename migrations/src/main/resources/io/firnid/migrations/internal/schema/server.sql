SELECT current_setting('server_version_num')::int / 10000, ?::text[], current_setting('is_superuser')::boolean,
       has_database_privilege(current_database(), 'TEMPORARY'),
       has_database_privilege(current_database(), 'CREATE'),
       to_regnamespace('firnid') IS NOT NULL OR has_database_privilege(current_database(), 'CREATE'),
       current_setting('max_locks_per_transaction')::bigint,
       current_setting('max_connections')::bigint + current_setting('max_prepared_transactions')::int
         + current_setting('autovacuum_max_workers')::int + current_setting('max_worker_processes')::int
         + current_setting('max_wal_senders')::int,
       ARRAY(SELECT slot_name::text FROM pg_replication_slots WHERE database = current_database() AND plugin <> 'pgoutput' ORDER BY 1),
       ARRAY(SELECT slot_name::text FROM pg_replication_slots WHERE database = current_database() AND plugin = 'pgoutput' ORDER BY 1)
