package io.firnid.migrations;

import io.firnid.migrations.internal.catalog.Catalog;
import io.firnid.migrations.internal.inplace.Draft;
import io.firnid.migrations.internal.inplace.Session;
import io.firnid.migrations.internal.request.Limits;
import io.firnid.migrations.internal.sql.Checks;
import io.firnid.migrations.internal.sql.Database;
import io.firnid.migrations.report.Plan;
import io.firnid.migrations.report.Step;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Plans and runs on one connection, and turns the server's errors into the library's. */
final class Runner {
    private static final String LOCK_NOT_AVAILABLE = "55P03";

    /** Makes a plan from the catalog as it is now. */
    @FunctionalInterface
    interface Planner {
        Draft plan(Catalog catalog) throws SQLException;
    }

    /** Reads the database. */
    @FunctionalInterface
    interface Reader<T> {
        T read(Catalog catalog) throws SQLException;
    }

    private final Database database;
    private final Limits limits;
    private final Map<Long, Long> rowCounts = new HashMap<>();
    private String doing = "reading the database";

    Runner(Connection connection, Limits limits) {
        this.database = new Database(connection);
        this.limits = limits;
    }

    <T> T read(Reader<T> reader) {
        return explained(() -> reading(reader));
    }

    /** A plan whose data checks have passed. */
    Plan plan(Planner planner) {
        return read(catalog -> checked(catalog, planner.plan(catalog), true).plan());
    }

    Plan run(Planner planner, Progress progress) {
        return explained(() -> database.atomically(() -> {
            Map<String, String> settings = new LinkedHashMap<>();
            for (String name : Session.CHANGED) {
                settings.put(name, database.text("SELECT pg_catalog.current_setting(?)", name));
            }
            Plan plan = runAlone(planner, progress);
            for (Map.Entry<String, String> setting : settings.entrySet()) {
                database.set(setting.getKey(), setting.getValue());
            }
            doing = "committing";
            return plan;
        }));
    }

    private Plan runAlone(Planner planner, Progress progress) throws SQLException {
        doing = "waiting for another migration";
        database.execute(Session.lockTimeout(limits));
        database.set("statement_timeout", "0");
        database.execute("SELECT pg_catalog.pg_advisory_xact_lock(1718186606, 100)");
        doing = "reading the database";
        Reader<Draft> drafting = catalog -> checked(catalog, planner.plan(catalog), false);
        Draft first = reading(drafting);
        if (first.plan().nothingToDo()) {
            return first.plan();
        }
        requireSmallEnough(first.plan());
        doing = "locking " + String.join(", ", first.plan().locks());
        for (String statement : first.locking()) {
            database.execute(statement);
        }
        // Only now can nobody add a foreign key or a view that the plan would miss.
        Plan plan = reading(drafting).plan();
        int number = 0;
        for (Step step : plan.steps()) {
            doing = "in the step \"" + step.description() + "\"";
            progress.starting(++number, plan.steps().size(), step);
            for (String statement : step.statements()) {
                for (SQLWarning notice : database.execute(statement)) {
                    if (Checks.NOTE.equals(notice.getSQLState())) {
                        progress.note(String.valueOf(notice.getMessage()));
                    }
                }
            }
        }
        return plan;
    }

    /** A run has the data checks among its steps, so it needs them here only to make a refusal complete. */
    private Draft checked(Catalog catalog, Draft draft, boolean always) {
        List<String> problems = new ArrayList<>(draft.problems());
        if (always || !problems.isEmpty()) {
            for (String check : draft.checks()) {
                try {
                    problems.addAll(catalog.asUser(() -> database.texts(check)));
                } catch (SQLException e) {
                    problems.add("The data could not be checked: " + Database.reason(e) + ".");
                }
            }
        }
        if (!problems.isEmpty()) {
            throw new MigrationRefusedException(problems.stream().distinct().toList());
        }
        return draft;
    }

    private void requireSmallEnough(Plan plan) {
        long rows = plan.tables().stream().mapToLong(Plan.TableChange::rows).sum();
        if (rows > limits.maxRows()) {
            throw new MigrationRefusedException(
                    List.of("The run would lock and rewrite " + rows + " rows, more than the "
                            + limits.maxRows()
                            + " allowed at start-up, where a probe could kill it. Run `firnid migrate` first,"
                            + " use the online mode, or override maxRows()."));
        }
    }

    private <T> T reading(Reader<T> reader) throws SQLException {
        return database.leavingNoTrace(() -> {
            database.execute(Session.lockTimeout(limits));
            return reader.read(new Catalog(database, rowCounts));
        });
    }

    private <T> T explained(Database.Work<T> work) {
        try {
            return work.run();
        } catch (SQLException e) {
            String reason = Database.reason(e);
            String state = String.valueOf(e.getSQLState());
            if (state.equals(Checks.REFUSED)) {
                throw new MigrationRefusedException(reason.lines().toList());
            }
            if (state.equals(LOCK_NOT_AVAILABLE)) {
                reason = "another session held a lock for more than "
                        + limits.lockTimeout().toMillis()
                        + " ms. Stop the sessions that use these tables, or allow a longer lock timeout";
            }
            throw new MigrationException(
                    "Failed while " + doing + ": " + reason.replaceFirst("\\.$", "") + ". "
                            + (doing.equals("committing")
                                    ? "Run it again: it passes at once if the commit arrived."
                                    : "Nothing was changed."),
                    e);
        }
    }
}
