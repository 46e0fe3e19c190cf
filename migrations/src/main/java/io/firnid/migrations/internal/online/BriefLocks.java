package io.firnid.migrations.internal.online;

import static java.util.stream.Collectors.joining;

import io.firnid.migrations.internal.catalog.Catalog;
import io.firnid.migrations.internal.catalog.Table;
import io.firnid.migrations.internal.sql.Database;
import io.firnid.migrations.report.Step;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Consumer;

/** Runs catalog changes under exclusive locks, never making the application queue for longer than the lock timeout. */
record BriefLocks(Database database, Pace pace, Consumer<String> notes) {
    private static final String CANCELLED = "57014";
    private static final String HOLDERS = """
            SELECT coalesce(string_agg(DISTINCT pid::text, ', '), 'none now') FROM pg_locks
            WHERE granted AND relation = ANY (?::oid[]) AND pid <> pg_backend_pid()
              AND database = (SELECT oid FROM pg_database WHERE datname = current_database())""";

    void run(Action.Brief action) throws SQLException {
        Waiting waiting = new Waiting(pace);
        List<Table> order = new ArrayList<>(action.locks());
        for (int attempts = 1; !attempt(order, action.step()); attempts++) {
            String obstacle = "other sessions (process IDs: "
                    + database.text(
                            HOLDERS,
                            Catalog.array(order.stream().map(Table::oid).toList())) + ") kept using "
                    + order.stream().map(Table::label).collect(joining(", "));
            if (attempts % 10 == 3) {
                notes.accept("Waiting for a lock: " + obstacle + ".");
            }
            waiting.pause(obstacle);
            // The application takes its locks in an order of its own, which one of the rotations suits best.
            Collections.rotate(order, 1);
        }
    }

    private boolean attempt(List<Table> order, Step step) throws SQLException {
        String lock = order.stream().map(Table::sql).collect(joining(", ", "LOCK TABLE ", " IN "));
        try {
            return database.atomically(() -> {
                // This mode stops no reader or writer. Waiting for it for long enough makes autovacuum step aside.
                database.execute(lock + "SHARE UPDATE EXCLUSIVE MODE");
                long millis = pace.lockTimeout().toMillis();
                // The statement's timeout bounds the waits for all the tables together.
                database.execute(
                        "SET LOCAL lock_timeout = %1$s; SET LOCAL statement_timeout = %1$s; %2$sACCESS EXCLUSIVE MODE; SET LOCAL statement_timeout = 0"
                                .formatted(millis, lock));
                database.execute(String.join(";\n", step.statements()));
                return true;
            });
        } catch (SQLException e) {
            if (Waiting.gaveWay(e) || CANCELLED.equals(e.getSQLState())) {
                return false;
            }
            throw e;
        }
    }
}
