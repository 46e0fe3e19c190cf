package io.firnid.migrations.internal.run;

import static java.util.Objects.requireNonNull;

import io.firnid.migrations.Phase;
import io.firnid.migrations.internal.finding.Way;
import io.firnid.migrations.internal.model.Migration;
import io.firnid.migrations.internal.model.PublicIdChange;
import io.firnid.migrations.internal.plan.PlanDraft;
import io.firnid.migrations.internal.schema.Index;
import io.firnid.migrations.internal.schema.Schema;
import io.firnid.migrations.internal.schema.Table;
import io.firnid.migrations.internal.sql.Database;
import io.firnid.migrations.internal.state.RunState;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Estimates the time of a run. It times each kind of work on a temporary sample of the largest tables, in a transaction that is
 * rolled back, and counts how often the run does each.
 */
final class TimeEstimate {
    private static final long SAMPLE_ROWS = 200_000;
    private static final long SAMPLE_BYTES = 32L << 20;
    private static final int SAMPLED_TABLES = 5;

    /** A table with fewer rows costs no more than its steps. */
    private static final long FEWEST_ROWS = 20_000;

    private static final double STEP_SECONDS = 0.01;

    /** What a table's write-ahead log and checkpoints add to the writing of a temporary one. */
    private static final double LOGGED = 1.5;

    /** The seconds for one row: to copy it, to put it in the table's indexes or in one of integers, to look it up there, and to join it. */
    private record Costs(double copy, double indexes, double index, double lookup, double join, double random) {}

    private final Session session;
    private final Database database;
    private final Reports reports;
    private final PlanDraft draft;
    private final Schema schema;

    TimeEstimate(Session session, Reports reports, PlanDraft draft) {
        this.session = session;
        this.database = session.database;
        this.reports = reports;
        this.draft = draft;
        this.schema = draft.schema();
    }

    /** Empty if the trial cannot be made, as on a standby. */
    Optional<Duration> whole() throws SQLException {
        Map<Table, Long> sizes = new HashMap<>();
        for (Table table :
                draft.stages().isEmpty() ? Set.<Table>of() : draft.changes().keySet()) {
            sizes.put(table, reports.rows(schema, table, false));
        }
        double seconds = STEP_SECONDS * draft.steps().size();
        List<Costs> sampled = new ArrayList<>();
        for (Map.Entry<Table, Long> size : sizes.entrySet().stream()
                .filter(size -> size.getValue() >= FEWEST_ROWS)
                .sorted(Map.Entry.<Table, Long>comparingByValue().reversed())
                .toList()) {
            if (sampled.size() < SAMPLED_TABLES) {
                try {
                    sampled.add(session.reading(() -> sample(size.getKey(), size.getValue())));
                } catch (SQLException e) {
                    if (database.connection().isClosed()) {
                        throw e;
                    }
                    return Optional.empty();
                }
            }
            seconds += size.getValue() * perRow(size.getKey(), sampled.get(sampled.size() - 1));
        }
        return Optional.of(Duration.ofMillis(Math.round(seconds * 1000)));
    }

    private double perRow(Table table, Costs costs) {
        Migration migration = draft.migration();
        RunState state = draft.state();
        boolean mapped = migration.key(table).filter(key -> !key.keepsKeys()).isPresent();
        long translated = migration.columns(table).stream()
                .filter(column -> !column.translated().isEmpty())
                .count();
        double lookups = translated * costs.lookup();
        double random = migration.publicId(table).isPresent() ? costs.random() : 0;
        double numbering = mapped ? 4 * costs.join() + costs.copy() : 0;
        double indexes =
                LOGGED * (costs.indexes() + (mapped ? costs.index() : 0) + (random > 0 ? 2 * costs.index() : 0));
        double foreignKeys = schema.foreignKeysFrom(table).size() * costs.join();
        if (migration.columns(table).isEmpty() && random == 0) {
            return 0;
        } else if (state == null) {
            return numbering
                    + LOGGED * costs.copy()
                    + random
                    + lookups
                    + indexes
                    + foreignKeys
                    + (1 + translated) * costs.join();
        }
        long limit = session.options.preparingPace().rowsPerSecond();
        double slowest = limit > 0 ? 1.0 / (double) limit : 0;
        double copied = (double) state.head().number("rows_done")
                / (double) Math.max(1, state.head().number("rows_total"));
        return left(
                        Phase.EXPAND,
                        mapped
                                ? numbering
                                        + Math.max(slowest, LOGGED * (costs.copy() + 2 * costs.lookup()))
                                        + costs.index()
                                : 0)
                + left(
                        Phase.FILL,
                        Math.max(0, 1 - copied) * Math.max(slowest, LOGGED * costs.copy() + random + lookups))
                + left(Phase.INDEX, indexes + LOGGED * costs.index())
                + left(Phase.CONSTRAIN, 2 * costs.join() + lookups + (mapped ? 2 * costs.join() : 0))
                + left(migration.way() == Way.ONLINE ? Phase.CONSTRAIN : Phase.SWITCH, foreignKeys);
    }

    private double left(Phase phase, double seconds) {
        return !requireNonNull(draft.state()).reached(phase)
                        && draft.stages().stream().anyMatch(stage -> stage.phase() == phase)
                ? seconds
                : 0;
    }

    private Costs sample(Table table, long rows) throws SQLException {
        double share = Math.min(
                1,
                Math.min(
                        (double) SAMPLE_ROWS / (double) rows,
                        (double) SAMPLE_BYTES / (double) Math.max(1, schema.bytes(table))));
        database.execute(
                "SET LOCAL statement_timeout = '60s'; CREATE TEMPORARY TABLE firnid_sample AS SELECT *, ctid AS firnid_place FROM "
                        + table.sql() + " WITH NO DATA");
        long began = System.nanoTime();
        double sampled = (double) Math.max(
                1,
                database.update("INSERT INTO pg_temp.firnid_sample SELECT *, ctid FROM " + table.sql()
                        + " TABLESAMPLE SYSTEM (" + 100 * share + ")"));
        double copy = (double) (System.nanoTime() - began) / 1e9 / sampled;
        // Sorting and searching cost a little more for each row of a larger table.
        double scale = Math.log((double) rows) / Math.log(Math.max(2, sampled)) / sampled;
        double indexes = 0;
        for (Index index : schema.indexes(table)) {
            indexes += seconds("CREATE INDEX ON pg_temp.firnid_sample " + index.body());
        }
        database.execute(
                "CREATE TEMPORARY TABLE firnid_sample_map AS SELECT firnid_place, row_number() OVER () AS key FROM pg_temp.firnid_sample");
        double index = seconds("CREATE INDEX ON pg_temp.firnid_sample_map (key)");
        database.execute("ANALYZE pg_temp.firnid_sample_map");
        return new Costs(
                copy,
                scale * indexes,
                scale * index,
                scale
                        * seconds(
                                "SELECT count((SELECT m.firnid_place FROM pg_temp.firnid_sample_map m WHERE m.key = t.key)) FROM pg_temp.firnid_sample_map t"),
                scale
                        * seconds(
                                "SELECT count(t.*) FROM pg_temp.firnid_sample t FULL JOIN pg_temp.firnid_sample_map m ON m.key = hashtid(t.firnid_place)"),
                seconds("SELECT count(" + PublicIdChange.RANDOM + ") FROM generate_series(1, 20000)") / 20_000);
    }

    private double seconds(String statement) throws SQLException {
        long began = System.nanoTime();
        database.execute(statement);
        return (double) (System.nanoTime() - began) / 1e9;
    }
}
