package io.firnid.migrations.internal.trial;

import io.firnid.migrations.internal.plan.SessionSettings;
import io.firnid.migrations.internal.schema.Definition;
import io.firnid.migrations.internal.schema.Schema;
import io.firnid.migrations.internal.sql.Database;
import io.firnid.migrations.internal.trial.StandIns.Rejected;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The transaction in which SQL is tried, and its limits. */
final class TrialTransaction {
    /** Work on fresh stand-ins. */
    interface StandInWork<T> {
        T on(StandIns standIns) throws SQLException;
    }

    /** Work that the server may refuse. */
    interface Probe {
        void on(StandIns standIns) throws SQLException, Rejected;
    }

    final Database database;
    final TrialCatalog catalog;
    private final Duration limit;
    private final long start = System.nanoTime();
    private Optional<String> obstacle = Optional.empty();
    private boolean prepared;

    /** The caller rolls the settings back. */
    TrialTransaction(Database database, Schema schema, Duration limit) throws SQLException {
        this.database = database;
        this.limit = limit;
        database.execute("""
                SET LOCAL search_path = pg_catalog; SET LOCAL statement_timeout = '10s';
                SET LOCAL check_function_bodies = off; SET LOCAL standard_conforming_strings = on;
                SET LOCAL client_min_messages = error; SET LOCAL jit = off;""" + SessionSettings.NO_IDLING);

        // Printing a function's body locks its tables against DDL, until the rollback.
        this.catalog = database.leavingNoTrace(() -> TrialCatalog.read(database, schema));
        database.set("lock_timeout", "1s");
    }

    /** Each attempt has stand-ins of its own, so that their locks never add up. */
    <T> T attempt(SimulatedSchema simulated, List<String> searchPath, StandInWork<T> work) throws SQLException {
        requireReady();
        return database.leavingNoTrace(() -> work.on(new StandIns(database, catalog, simulated, searchPath)));
    }

    /** Why the server rejects SQL that it printed itself; empty if it accepts it. */
    Optional<String> rejection(SimulatedSchema simulated, Probe probe) throws SQLException {
        return attempt(simulated, List.of(), standIns -> {
            try {
                probe.on(standIns);
                return Optional.empty();
            } catch (Rejected e) {
                return Optional.ofNullable(e.getMessage());
            }
        });
    }

    /** Analyses a view, and updates its columns in the simulated schema to those that its query then yields. */
    static Probe viewProbe(SimulatedSchema simulated, Definition view) {
        return standIns -> simulated.deriveView(
                simulated.schema.table(view.oid()),
                standIns.analyse(TokenSpan.of(view.text()).before(";").text(), "firnid_trial", List.of(), Map.of(), "")
                        .row());
    }

    void requireReady() throws SQLException {
        if (!prepared) {
            prepared = true;
            obstacle = prepare();
        }
        if (obstacle.isPresent()) {
            throw new SQLException(obstacle.get());
        }
        if (System.nanoTime() - start > limit.toNanos()) {
            throw new SQLException("the trial has used up its " + limit.toSeconds() + " s");
        }
    }

    private boolean tryDisablingTriggers() {
        try {
            database.atomically(() -> database.execute("SET LOCAL session_replication_role = replica"));
            return true;
        } catch (SQLException e) {
            return false;
        }
    }

    /** Creates the function through which SQL is tried. Returns the reason if no trial is possible. */
    private Optional<String> prepare() throws SQLException {
        List<String> eventTriggers = database.texts(TrialCatalog.script("event-triggers"));
        if (!eventTriggers.isEmpty() && tryDisablingTriggers()) {
            eventTriggers = database.texts(TrialCatalog.script("event-triggers"));
        }
        if (!eventTriggers.isEmpty()) {
            return Optional.of(
                    "the event trigger " + String.join(", ", eventTriggers)
                            + " might log the trial's temporary tables; a role that may set session_replication_role passes it by, unless it is enabled ALWAYS");
        }
        try {
            database.atomically(() -> database.execute(TrialCatalog.script("try")));
            return Optional.empty();
        } catch (SQLException e) {
            return Optional.of("the trial needs temporary tables, and so a primary server and the TEMPORARY right ("
                    + Database.reason(e) + ")");
        }
    }
}
