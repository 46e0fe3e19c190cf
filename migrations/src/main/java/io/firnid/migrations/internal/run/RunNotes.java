package io.firnid.migrations.internal.run;

import static io.firnid.migrations.internal.sql.SqlText.concat;
import static io.firnid.migrations.internal.sql.SqlText.join;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.firnid.migrations.Phase;
import io.firnid.migrations.internal.finding.BlockedException;
import io.firnid.migrations.internal.finding.RuleFinding;
import io.firnid.migrations.internal.plan.PlanDraft;
import io.firnid.migrations.internal.report.RunStatus;
import io.firnid.migrations.internal.spec.Pace;
import io.firnid.migrations.internal.spec.RunOptions;
import io.firnid.migrations.internal.sql.Database;
import io.firnid.migrations.internal.sql.Template;
import io.firnid.migrations.internal.state.RunState;
import io.firnid.migrations.internal.state.StoredOptions;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** What a runner leaves in its run's table for {@code status}, and what it heeds there: a pause, and another rate. */
final class RunNotes {
    /** The goal of a rollback. Any other run's is its last phase. */
    static final String ROLLBACK = "ROLLBACK";

    private static final Duration LONGEST_PAUSE = Duration.ofHours(24);

    private final Session session;
    private final Database database;

    /** The run that this runner has taken over, while its table exists. */
    private @Nullable RunState claimed;

    RunNotes(Session session) {
        this.session = session;
        this.database = session.database;
    }

    /** Says who runs it now and to what end, and stores what a later runner needs. */
    void claim(PlanDraft draft) throws SQLException {
        RunState state = requireNonNull(draft.state());
        Phase goal = session.goal;
        database.execute(String.join(
                ";\n",
                concat(
                        goal == null ? List.<String>of() : Resumption.store(draft, session.given, goal),
                        List.of(state.moved(Map.of(
                                "runner",
                                runner(),
                                "goal",
                                goal == null ? ROLLBACK : goal.name(),
                                "activity",
                                "",
                                "error",
                                ""))))));
        claimed = state;
    }

    /** Notes a follower's turn, but leaves the name of a runner that has failed or died. */
    void followed(RunState state) throws SQLException {
        if (StatusReader.withoutRunner(state) == RunStatus.Condition.READY) {
            database.execute(state.moved(Map.of("runner", runner())));
        }
    }

    void release() {
        claimed = null;
    }

    /** Notes what holds the run up, until it next moves. */
    void waiting(String obstacle) throws SQLException {
        if (claimed != null) {
            database.execute(claimed.note(Map.of("waiting", obstacle)));
        }
    }

    /** Waits while the run is paused, and returns its rate limit; 0 for none. A rollback and a caller's transaction are never paused. */
    long awaitUnpaused(Pace pace) throws SQLException {
        RunState state = claimed;
        if (state == null || session.goal == null || database.inTransaction()) {
            return pace.rowsPerSecond();
        }
        Duration longest = session.options.is(RunOptions.Flag.AT_STARTUP) ? pace.patience() : LONGEST_PAUSE;
        long began = System.nanoTime();
        for (boolean first = true; ; first = false) {
            // Minus one stands for a pause.
            long rate = database.number(Template.of(
                            "SELECT CASE WHEN details ->> 'paused' = 'true' THEN -1 ELSE (details ->> '<rate>')::bigint END FROM <settings> settings(details)")
                    .with("rate", StoredOptions.ROWS_PER_SECOND)
                    .with("settings", "(SELECT " + state.details(RunState.SETTINGS, "") + ")")
                    .fill());
            if (rate >= 0) {
                if (!first) {
                    session.progress.note("Going on.");
                    database.execute(state.moved(Map.of()));
                }
                return rate == Long.MAX_VALUE ? 0 : rate;
            }
            if (first) {
                session.progress.note("Paused, until `firnid pace --continue`.");
                waiting(RunStatus.PAUSE);
            }
            if (System.nanoTime() - began > longest.toNanos()) {
                throw new SQLException(
                        "it was paused for more than " + longest.toMinutes() + " minutes. Run `firnid pace --continue`",
                        Backoff.OUTLASTED);
            }
            Backoff.sleep(TimeUnit.MILLISECONDS.toNanos(250));
        }
    }

    /** Notes why the run has stopped, if the connection still can. Anyone may read the note, so it holds no value of a row. */
    void failed(Exception failure) {
        RunState state = claimed;
        claimed = null;
        try {
            if (state != null && !database.inTransaction()) {
                database.execute(state.note(Map.of("error", reason(failure), "waiting", "")));
            }
        } catch (SQLException e) {
            failure.addSuppressed(e);
        }
    }

    private String reason(Exception failure) {
        String rest = ". The runner's output says more";
        if (failure instanceof BlockedException refusal) {
            return "refused for " + join(refusal.findings().stream().limit(5).toList(), RuleFinding::id) + rest;
        }
        if (failure instanceof SQLException e) {
            return String.valueOf(e.getSQLState()).matches("(?:08|25|28|40|42|5.)...|FN10[24]|null")
                    ? session.reason(e)
                    : "the server raised the error " + e.getSQLState() + rest;
        }
        return "the runner was stopped by its caller";
    }

    private static String runner() {
        String host;
        try {
            host = InetAddress.getLocalHost().getHostName();
        } catch (UnknownHostException e) {
            host = requireNonNullElse(System.getenv("HOSTNAME"), "an unknown host");
        }
        return "process " + ProcessHandle.current().pid() + " on " + host;
    }
}
