package io.firnid.migrations.internal.run;

import static io.firnid.migrations.internal.sql.SqlText.concat;

import io.firnid.migrations.internal.plan.PlanStep;
import io.firnid.migrations.internal.plan.SessionSettings;
import io.firnid.migrations.internal.spec.Pace;
import io.firnid.migrations.internal.sql.Database;
import io.firnid.migrations.internal.sql.Template;
import io.firnid.migrations.internal.state.RunState;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/**
 * Writes many rows in short transactions, at the run's pace. A crash may lose the latest, but only together with the note of them.
 */
final class Batches {
    private static final String NO_FLUSH = "set_config('synchronous_commit', 'off', true)";

    private static final long BATCH_NANOS = TimeUnit.MILLISECONDS.toNanos(100);

    /** Narrower, and on a slow network the round trips would outweigh the work. Only a rate limit goes below it. */
    private static final long NARROWEST_WINDOW = 16;

    private static final long WIDEST_WINDOW = 4096;

    private final Session session;
    private final Database database;
    private final Pace pace;
    private final RunState state;

    private final WriteThrottle throttle;

    private long done;
    private double rate;

    Batches(Session session, Pace pace, RunState state) {
        this.session = session;
        this.database = session.database;
        this.pace = pace;
        this.state = state;
        this.throttle = new WriteThrottle(session, pace);
    }

    /** Copies the numbered rows into their map. */
    void copy(PlanStep.NumberRows step) throws SQLException {
        long pages = database.number(
                "SELECT pg_relation_size(?::regclass) / current_setting('block_size')::int", step.staging());
        for (long page = 0; page < pages; ) {
            throttle.before();
            long end = page
                    + (throttle.limit() > 0
                            ? Math.max(1, Math.min(4 * NARROWEST_WINDOW, throttle.limit() / 1000))
                            : 4 * NARROWEST_WINDOW);
            long began = System.nanoTime();
            String work = PlanStep.Scan.window(step.copy(), page, end);
            long rows = database.atomically(() -> {
                database.execute("SELECT " + NO_FLUSH + "; SET LOCAL enable_seqscan = off; "
                        + state.moved(Map.of("part", part(end, pages))));
                return database.update(work);
            });
            throttle.after(rows, began);
            page = end;
        }
    }

    private static String part(long page, long pages) {
        return 100 * Math.min(page, pages) / pages + "%";
    }

    /** Walks the pages that a table has when the pass begins. A window and its note commit together, so none is done twice. */
    void scan(PlanStep.Scan step) throws SQLException {
        String field = step.cursor().get(2);
        List<Long> position = database.list(
                        Template.of("""
                                SELECT coalesce((cursor ->> '<field>_page')::bigint, 0),
                                  coalesce((cursor ->> '<field>_pages')::bigint, pg_relation_size(<table>) / current_setting('block_size')::int, 0),
                                  coalesce((head ->> 'rows_done')::bigint, 0), coalesce((head ->> 'rows_total')::bigint, 0)
                                FROM (SELECT <cursor>, <head>) notes(cursor, head)""")
                                .with("field", field)
                                .with("table", step.table().oid())
                                .with(
                                        "cursor",
                                        state.details(
                                                step.cursor().get(0),
                                                step.cursor().get(1)))
                                .with("head", state.details("migration", ""))
                                .fill(),
                        row -> List.of(row.getLong(1), row.getLong(2), row.getLong(3), row.getLong(4)))
                .get(0);
        long pages = position.get(1);
        done = position.get(2);
        long window = pace.rowsPerSecond() > 0 ? 1 : NARROWEST_WINDOW;
        Backoff backoff = new Backoff(pace);
        int attempts = 0;
        for (long page = position.get(0); page < pages; ) {
            long limit = throttle.limit();
            throttle.before();
            window = throttle.limit() == limit ? window : 1;
            long end = Math.min(pages, page + window);
            long began = System.nanoTime();
            long rows;
            try {
                rows = window(step, page, end, pages);
            } catch (SQLException e) {
                if (!Backoff.isRetryable(e)) {
                    throw e;
                }
                String obstacle =
                        Backend.holding(database, List.of(step.table())) + " kept " + step.table() + " locked";
                if (++attempts % 10 == 3) {
                    session.progress.note("Waiting for a lock: " + obstacle + ".");
                }
                session.notes.waiting(obstacle);
                backoff.pause(obstacle);
                continue;
            }
            throttle.after(rows, began);
            long nanos = Math.max(1, System.nanoTime() - began);
            window = Math.max(1, Math.min(Math.min(WIDEST_WINDOW, 2 * window), window * BATCH_NANOS / nanos));
            page = end;
            backoff = new Backoff(pace);
            attempts = 0;
            if (step.counts()) {
                done += rows;
                double recent = (double) rows * 1e9 / (double) nanos;
                if (rate == 0) {
                    // Each window notes the rate of those before it, so the first has none.
                    database.execute(state.note(Map.of("rate", Math.round(recent))));
                }
                rate = rate == 0 ? recent : 0.8 * rate + 0.2 * recent;
                session.progress.filled(done, Math.max(done, position.get(3)), rate);
            }
        }
        database.execute(state.put(step.cursor().get(0), step.cursor().get(1), Map.of(field, true)) + ";"
                + state.note(Map.of("rate", 0)));
    }

    private long window(PlanStep.Scan step, long from, long to, long pages) throws SQLException {
        String field = step.cursor().get(2);
        return database.atomically(() -> {
            database.execute(String.join(
                    ";\n",
                    concat(
                            List.of(
                                    "SELECT " + NO_FLUSH,
                                    SessionSettings.UTC,
                                    "SET LOCAL enable_seqscan = off",
                                    "SET LOCAL lock_timeout = "
                                            + pace.lockTimeout().toMillis()),
                            step.guard())));
            long rows = database.update(PlanStep.Scan.window(step.work(), from, to));
            database.execute(String.join(
                    ";\n",
                    concat(
                            step.then(),
                            List.of(
                                    state.put(
                                            step.cursor().get(0),
                                            step.cursor().get(1),
                                            Map.of(field + "_page", to, field + "_pages", pages)),
                                    state.moved(
                                            step.counts()
                                                    ? Map.of(
                                                            "part",
                                                            part(to, pages),
                                                            "rows_done",
                                                            done + rows,
                                                            "rate",
                                                            Math.round(rate))
                                                    : Map.of("part", part(to, pages)))))));
            return rows;
        });
    }
}
