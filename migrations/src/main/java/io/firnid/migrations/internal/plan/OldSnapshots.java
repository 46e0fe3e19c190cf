package io.firnid.migrations.internal.plan;

import static io.firnid.jdbc.internal.Sql.literal;
import static io.firnid.migrations.internal.sql.SqlText.join;

import io.firnid.jdbc.internal.Sql;
import io.firnid.migrations.internal.finding.Check;
import io.firnid.migrations.internal.finding.Code;
import io.firnid.migrations.internal.schema.Table;
import io.firnid.migrations.internal.sql.SqlText;
import io.firnid.migrations.internal.sql.Template;
import java.time.Duration;
import java.util.List;

/** To a snapshot from before a rewrite, all the table's rows are too new. So a rewrite waits for such snapshots to end. */
public final class OldSnapshots {
    public static final String SUBJECT = "sessions";

    /** The SQLSTATE with which the wait gives up. */
    public static final String OUTLASTED = "FN102";

    private static final String HOLDERS = Sql.resource(OldSnapshots.class, "old-snapshots.sql");
    private static final String WHO =
            "string_agg(pid || coalesce(' (open for ' || round(extract(epoch FROM age)) || ' s)', ''), ', ' ORDER BY pid)";
    private static final String HOLD =
            "The sessions with the process IDs %s hold a snapshot from before the run. To them the rewritten tables would look empty.";

    private OldSnapshots() {}

    /** Names the sessions that a run would wait for now. */
    public static Check check() {
        return new Check(
                Code.OLD_SNAPSHOT,
                SUBJECT,
                Template.of(
                                "SELECT format(<message>, <who>), 'The run waits for them to end, and is refused if they outlast its lock timeout.' FROM (<holders>) holders HAVING count(*) > 0")
                        .with("message", literal(HOLD))
                        .with("who", WHO)
                        .with("holders", HOLDERS)
                        .fill());
    }

    /**
     * A session that waits for the run's own locks will not end, so the wait then gives up at once. One that has a lock on
     * the tables is left to the wait for that lock.
     */
    public static String await(List<Table> tables, Duration bound) {
        return SqlText.block(Template.of("""
                DECLARE
                  deadline timestamptz := clock_timestamp() + interval '<millis> milliseconds';
                  rewritten regclass[] := ARRAY[<tables>];
                  awaited text[];
                  who text;
                  stuck boolean;
                BEGIN
                  WHILE EXISTS (SELECT FROM unnest(rewritten) t WHERE pg_relation_size(t) > 0) LOOP
                    PERFORM pg_stat_clear_snapshot();
                    SELECT array_agg(transaction), <who>, bool_or(blocked) INTO awaited, who, stuck
                    FROM (<holders>) holders WHERE (awaited IS NULL OR transaction = ANY (awaited))
                      AND NOT EXISTS (SELECT FROM pg_locks l WHERE l.pid = holders.pid AND granted AND relation = ANY (rewritten));
                    EXIT WHEN awaited IS NULL;
                    IF stuck OR clock_timestamp() > deadline THEN
                      RAISE EXCEPTION USING ERRCODE = '<state>', MESSAGE = format(<message>, who);
                    END IF;
                    PERFORM pg_sleep(0.05);
                  END LOOP;
                END""")
                .with("millis", bound.toMillis())
                .with("tables", join(tables, table -> literal(table.sql())))
                .with("who", WHO)
                .with("holders", HOLDERS)
                .with("state", OUTLASTED)
                .with("message", literal(HOLD))
                .fill());
    }
}
