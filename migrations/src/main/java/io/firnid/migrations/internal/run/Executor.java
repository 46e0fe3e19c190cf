package io.firnid.migrations.internal.run;

import static io.firnid.migrations.internal.sql.SqlText.concat;
import static io.firnid.migrations.internal.sql.SqlText.join;
import static java.util.Objects.requireNonNull;

import io.firnid.jdbc.internal.TransactionScope;
import io.firnid.migrations.internal.finding.BlockedException;
import io.firnid.migrations.internal.finding.Check;
import io.firnid.migrations.internal.plan.Locks;
import io.firnid.migrations.internal.plan.PlanStep;
import io.firnid.migrations.internal.plan.SessionSettings;
import io.firnid.migrations.internal.schema.Table;
import io.firnid.migrations.internal.spec.Pace;
import io.firnid.migrations.internal.sql.Database;
import io.firnid.migrations.internal.sql.Template;
import io.firnid.migrations.internal.state.RunState;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Runs the steps of any plan, each in the manner that it asks for. */
final class Executor {
    private static final String CANCELLED = "57014";
    private static final int DRAINS = 20;
    private static final int SHORT_LOG = 100;

    /** Plans a decisive step again while no one can alter its tables; empty if other work must come first. */
    interface Replanner {
        Optional<PlanStep.Locked> again() throws SQLException;
    }

    private enum AttemptResult {
        DONE,
        BUSY,
        STALE
    }

    private final Session session;
    private final Database database;
    private final Pace pace;
    private final @Nullable Batches batches;
    private @Nullable SQLException staleness;

    /** An executor for a run that commits as it goes and has a state, or for one that is a single transaction. */
    Executor(Session session, Pace pace, @Nullable RunState state) {
        this.session = session;
        this.database = session.database;
        this.pace = pace;
        this.batches = state == null ? null : new Batches(session, pace, state);
    }

    /** Returns false if the schema has changed, so that the step was not run and the phase must be planned again. */
    boolean run(PlanStep step, Replanner replanner) throws SQLException {
        if (step instanceof PlanStep.Locked locked) {
            return locked(locked, replanner);
        } else if (step instanceof PlanStep.CheckRows rows) {
            BlockedException.ifBlocked(session.reading(() -> session.examine(rows.checks())));

        } else if (step instanceof PlanStep.Scan scan) {
            return unlessStale(() -> requireNonNull(batches).scan(scan));
        } else if (step instanceof PlanStep.Drain drain) {
            return unlessStale(() -> drain(drain));
        } else if (step instanceof PlanStep.NumberRows numbering) {
            transaction(numbering.numbering());
            requireNonNull(batches).copy(numbering);
            transaction(numbering.finish());
        } else if (step instanceof PlanStep.BuildIndex build) {

            execute(build.statements());
        } else if (batches == null) {
            execute(step.statements());
        } else {
            transaction(step.statements());
        }
        return true;
    }

    /** Why the last step that was not run was given up. */
    @Nullable
    SQLException staleness() {
        return staleness;
    }

    private interface CopyWork {
        void run() throws SQLException;
    }

    /** Work on a copy fails like this when its table has changed since the plan: in a column, a constraint or its very being. */
    private boolean unlessStale(CopyWork work) throws SQLException {
        try {
            work.run();
            return true;
        } catch (SQLException e) {
            if (!isStale(e)) {
                throw e;
            }
            staleness = e;
            return false;
        }
    }

    private static boolean isStale(SQLException failure) {
        return String.valueOf(failure.getSQLState()).matches(Check.FAILED + "|2BP01|23...|42P01|42703|42883");
    }

    /** Inside a caller's transaction there is only one snapshot to be had, which is that under the cutover's lock. */
    private void drain(PlanStep.Drain step) throws SQLException {
        long before = Long.MAX_VALUE;
        for (int round = 0; round < DRAINS && !database.inTransaction(); round++) {
            long entries;
            try (TransactionScope scope = new TransactionScope(database.connection())) {
                database.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ; " + String.join(";", step.first()));
                entries = database.number(step.call());
                scope.keep();
            }
            if (entries > 0) {
                database.execute("VACUUM (SKIP_LOCKED) " + step.log());
            }
            if (entries < SHORT_LOG || entries >= before || !step.routine()) {
                return;
            }
            before = entries;
        }
    }

    private void transaction(List<String> statements) throws SQLException {
        database.atomically(() -> execute(concat(List.of(SessionSettings.UTC), statements)));
    }

    private boolean execute(List<String> statements) throws SQLException {
        for (String statement : statements) {
            for (SQLWarning notice : database.execute(statement)) {
                if (Check.NOTE.equals(notice.getSQLState())) {
                    session.progress.note(String.valueOf(notice.getMessage()));
                }
            }
        }
        return true;
    }

    /** Never makes the application queue for longer than the lock timeout. */
    private boolean locked(PlanStep.Locked step, Replanner replanner) throws SQLException {
        Backoff backoff = new Backoff(pace);
        List<Table> order = new ArrayList<>(step.locks().tables());
        for (int attempts = 1; ; attempts++) {
            AttemptResult attempt = attempt(step, order, replanner);
            if (attempt != AttemptResult.BUSY) {
                return attempt == AttemptResult.DONE;
            }
            List<Table> all = step.locks().all();
            String obstacle = Backend.holding(database, all) + " kept using "
                    + join(all.subList(0, Math.min(10, all.size())), Table::label)
                    + (all.size() > 10 ? " or others" : "");
            if (attempts % 10 == 3) {
                session.progress.note("Waiting for a lock: " + obstacle + ".");
            }
            session.notes.waiting(obstacle);
            backoff.pause(obstacle);
            // The application takes its locks in an order of its own, which one of the rotations suits best.
            Collections.rotate(order, 1);
        }
    }

    private AttemptResult attempt(PlanStep.Locked planned, List<Table> order, Replanner replanner) throws SQLException {
        try {
            return database.atomically(() -> {
                // This mode stops no reader or writer, but nearly every change to the tables' definitions. Waiting
                // for it for long enough makes autovacuum step aside.
                if (!order.isEmpty()) {
                    database.execute(Locks.statement(order, "SHARE UPDATE EXCLUSIVE"));
                }
                if (planned.decisive()) {
                    database.execute(planned.locks().clearOfAutovacuum());
                }
                Optional<PlanStep.Locked> step = planned.decisive() ? replanner.again() : Optional.of(planned);
                if (step.isEmpty()
                        || !new HashSet<>(order).containsAll(step.get().locks().tables())) {
                    throw new SQLException("the tables' definitions have changed", Check.FAILED);
                }
                // Definitions were read in this zone, and are compared in it.
                database.execute(SessionSettings.UTC);
                // The statement's timeout bounds the waits for all the tables together.
                database.execute(Template.of(
                                "SET LOCAL lock_timeout = <millis>; SET LOCAL statement_timeout = <millis>; <locks>; SET LOCAL statement_timeout = 0;\n<statements>")
                        .with("millis", pace.lockTimeout().toMillis())
                        .with(
                                "locks",
                                String.join(
                                        ";\n",
                                        new Locks(step.get().locks().viewLocks(), order, List.of()).statements()))
                        .with("statements", String.join(";\n", step.get().statements()))
                        .fill());
                return AttemptResult.DONE;
            });
        } catch (SQLException e) {
            if ((planned.decisive() || planned.routine()) && isStale(e)) {
                staleness = e;
                return AttemptResult.STALE;
            }
            if (Backoff.isRetryable(e) || CANCELLED.equals(e.getSQLState())) {
                return AttemptResult.BUSY;
            }
            throw e;
        }
    }
}
