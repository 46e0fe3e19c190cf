package io.firnid.migrations.internal.online;

import io.firnid.migrations.Progress;
import io.firnid.migrations.internal.sql.Database;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;

/**
 * Fills tables in short transactions. A pass walks the pages that a table had when it began; rows that the pass missed
 * are then looked for in one snapshot. Since the triggers and defaults fill every row written after expand, a snapshot
 * without an empty row proves the table full, however busy it is.
 */
final class Filler {
    private static final String CURSOR = "fill";
    private static final String NO_FLUSH = "set_config('synchronous_commit', 'off', true)";
    private static final String BY_PAGES =
            "set_config('enable_seqscan', 'off', true), set_config('plan_cache_mode', 'force_generic_plan', true)";
    private static final int STRAGGLERS = 5000;
    private static final long BATCH_NANOS = TimeUnit.MILLISECONDS.toNanos(50);

    /** Narrower, and on a slow network the round trips would outweigh the work. Only a rate limit goes below it. */
    private static final long NARROWEST_WINDOW = 16;

    /** Wider, and a window would no longer stay in a small server's cache between its lanes. */
    private static final long WIDEST_WINDOW = 1024;

    private final Database database;
    private final Pace pace;
    private final StateTable state;
    private final Progress progress;
    private final Throttle throttle;
    private final String writing;
    private final long total;
    private long done;
    private double rate;

    private interface Outcome<T> {
        T of(Statement statement) throws SQLException;
    }

    Filler(Database database, Pace pace, StateTable state, Progress progress) throws SQLException {
        this.database = database;
        this.pace = pace;
        this.state = state;
        this.progress = progress;
        this.throttle = new Throttle(database, pace, progress::note);
        this.writing = ", %s, %s, set_config('lock_timeout', '%s', true)"
                .formatted(
                        (pace.fireTriggers() ? OwnWrite.ALOUD : OwnWrite.QUIET).mark(),
                        NO_FLUSH,
                        pace.lockTimeout().toMillis());
        StateTable.Entry head = state.head(database);
        this.total = head.number("rows_total");
        this.done = head.number("rows_done");
    }

    void run(Action.Fill action) throws SQLException {
        Filling filling = action.filling();
        if (action.whole()) {
            StateTable.Entry cursor =
                    state.entries(database, CURSOR).get(filling.table().sql());
            pass(
                    filling,
                    cursor == null ? 0 : cursor.number("page"),
                    cursor == null ? pages(filling) : cursor.number("pages"));
        }
        Waiting waiting = new Waiting(pace);
        for (List<String> left = stragglers(filling); !left.isEmpty(); left = stragglers(filling)) {
            long before = done;
            if (left.size() == STRAGGLERS) {
                pass(filling, 0, pages(filling));
            } else {
                for (String row : left) {
                    long started = System.nanoTime();
                    throttle.after(batch(filling.straggler(row), List.of()).orElse(0L), System.nanoTime() - started);
                }
            }
            if (done == before) {
                waiting.pause("other sessions kept " + left.size() + " rows of " + filling.table() + " locked");
            }
        }
        database.execute(state.note(Map.of("rows_done", done, "rate", 0)));
    }

    private void pass(Filling filling, long from, long pages) throws SQLException {
        long narrowest = pace.rowsPerSecond() > 0 ? 1 : NARROWEST_WINDOW;
        long window = narrowest;
        List<Lane> lanes = Lane.of(growth(filling));
        Optional<String> slice = filling.change().key(filling.table()).map(MapSlice::query);
        List<String> restated = pace.fireTriggers() ? List.of() : filling.restatable(database);
        String waitingForRows = filling.lane(restated, false);
        String skippingRows = filling.lane(restated, true);
        for (long page = from; page < pages; ) {
            throttle.awaitReplicas();
            long end = Math.min(pages, page + window);
            long began = System.nanoTime();
            long before = done;
            List<Object> where = new Window(page, end).parameters();
            List<Object> shared = new ArrayList<>();
            if (slice.isPresent()) {
                shared.addAll(transact("", slice.get(), where, ran -> MapSlice.of(ran.getResultSet()))
                        .parameters());
            }
            shared.addAll(where);
            long slowest = 1;
            for (Lane lane : lanes) {
                long started = System.nanoTime();
                List<Object> parameters = new ArrayList<>(shared);
                parameters.addAll(lane.parameters());
                Optional<Long> filled = batch(waitingForRows, parameters);
                if (filled.isEmpty()) {
                    filled = batch(skippingRows, parameters);
                }
                throttle.after(filled.orElse(0L), System.nanoTime() - started);
                slowest = Math.max(slowest, System.nanoTime() - started);
            }
            long nanos = Math.max(1, System.nanoTime() - began);
            double recent = (double) (done - before) * 1e9 / (double) nanos;
            rate = rate == 0 ? recent : 0.8 * rate + 0.2 * recent;
            page = end;
            // A batch holds its rows' locks, so its time is what the window adapts to. Empty pages say nothing of that.
            long fitting = window * BATCH_NANOS / slowest;
            long widest = done == before ? Math.max(window, 8 * NARROWEST_WINDOW) : 2 * window;
            window = Math.max(narrowest, Math.min(Math.min(WIDEST_WINDOW, fitting), widest));
            database.execute("SELECT " + NO_FLUSH + ";"
                    + state.put(CURSOR, filling.table().sql(), Map.of("page", page, "pages", pages)) + ";"
                    + state.note(Map.of("rows_done", done, "rate", Math.round(rate))));
            progress.filled(done, Math.max(done, total), rate);
        }
    }

    /**
     * The rows that one update changed; empty if it gave way to a row lock. It must give way well within the server's
     * deadlock timeout, or the application could be chosen as the victim. A crash may lose the latest batches, but only
     * together with the later record of them.
     */
    private Optional<Long> batch(String update, List<Object> parameters) throws SQLException {
        try {
            long rows = transact(writing, update, parameters, Statement::getLargeUpdateCount);
            done += rows;
            return Optional.of(rows);
        } catch (SQLException e) {
            if (Waiting.gaveWay(e)) {
                return Optional.empty();
            }
            throw e;
        }
    }

    /**
     * Runs a statement with settings of its own. Sent together, the two are one transaction and one round trip. The text
     * is the same for every window, so the driver prepares it and the server plans it once.
     */
    private <T> T transact(String settings, String sql, List<Object> parameters, Outcome<T> outcome)
            throws SQLException {
        try (PreparedStatement statement =
                database.connection().prepareStatement("SELECT " + BY_PAGES + settings + ";" + sql)) {
            for (int i = 0; i < parameters.size(); i++) {
                statement.setObject(i + 1, parameters.get(i));
            }
            statement.execute();
            statement.getMoreResults();
            return outcome.of(statement);
        }
    }

    private List<String> stragglers(Filling filling) throws SQLException {
        return database.texts(filling.stragglers(STRAGGLERS));
    }

    /** The share of a page that its rows' new columns will take; 0 without statistics. */
    private double growth(Filling filling) throws SQLException {
        String query = """
                SELECT greatest(reltuples, 0) / greatest(relpages, 1) / current_setting('block_size')::int
                FROM pg_catalog.pg_class WHERE oid = ?::oid""";
        return filling.growth()
                * database.list(query, row -> row.getDouble(1), filling.table().oid())
                        .get(0);
    }

    private long pages(Filling filling) throws SQLException {
        return database.number(
                "SELECT pg_relation_size(?::oid) / current_setting('block_size')::int",
                filling.table().oid());
    }
}
