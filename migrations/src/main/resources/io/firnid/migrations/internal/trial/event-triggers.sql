-- The event triggers that creating the stand-ins would fire. One that keeps a log might draw from a sequence.
SELECT evtname FROM pg_event_trigger JOIN pg_proc p ON p.oid = evtfoid
WHERE evtevent IN ('ddl_command_start', 'ddl_command_end')
  AND evtenabled IN ('A', CASE current_setting('session_replication_role') WHEN 'replica' THEN 'R' ELSE 'O' END)
  AND (evttags IS NULL OR evttags && '{CREATE TABLE,CREATE TYPE,CREATE CAST,CREATE FUNCTION,CREATE PROCEDURE,CREATE INDEX,CREATE POLICY,CREATE RULE,CREATE TRIGGER}')
  AND p.prosrc ~* '\m(insert\s+into|nextval|setval|call|perform)\M'
ORDER BY 1
