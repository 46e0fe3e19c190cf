package io.firnid.migrations.internal.run;

import static java.util.stream.Collectors.toSet;

import io.firnid.migrations.Phase;
import io.firnid.migrations.internal.finding.BlockedException;
import io.firnid.migrations.internal.finding.Findings;
import io.firnid.migrations.internal.finding.Way;
import io.firnid.migrations.internal.model.NameLookup;
import io.firnid.migrations.internal.plan.prepared.ChangeLog;
import io.firnid.migrations.internal.report.RunStatus;
import io.firnid.migrations.internal.schema.Schema;
import io.firnid.migrations.internal.schema.SchemaReader;
import io.firnid.migrations.internal.schema.Table;
import io.firnid.migrations.internal.spec.Tenant;
import io.firnid.migrations.internal.sql.Database;
import io.firnid.migrations.internal.state.KeyRecord;
import io.firnid.migrations.internal.state.RunState;
import io.firnid.migrations.internal.state.StoredFields;
import io.firnid.migrations.internal.state.StoredOptions;
import io.firnid.migrations.report.OnlineStatus;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Reads where the database's online and prepared runs stand. It needs no right on their tables, and waits for no runner. */
public final class StatusReader {
    /** A runner asks the server something at least once a second, except while it plans. */
    private static final long STALLED_SECONDS = 60;

    private final Database database;
    private final Schema schema;

    private StatusReader(Database database, Schema schema) {
        this.database = database;
        this.schema = schema;
    }

    /** The unfinished runs, then the tables whose online run is over; all of them, or those that a table was named for. */
    public static List<OnlineStatus> of(Session session, List<String> names) throws SQLException {
        Schema schema = session.snapshot(List.of());
        Predicate<Table> asked = asked(session, schema, names);
        List<OnlineStatus> statuses = new ArrayList<>();
        for (RunState state : runs(session, schema, names)) {
            new StatusReader(session.database, schema).status(state).ifPresent(statuses::add);
        }
        for (KeyRecord record : KeyRecord.all(schema)) {
            if (record.isOnline()
                    && asked.test(record.table())
                    && RunState.all(schema).stream().noneMatch(state -> state.names(record.table()))) {
                long rows = record.fields().number("rows");
                statuses.add(new RunStatus(
                        List.of(record.table().label()),
                        false,
                        Phase.CONTRACT,
                        false,
                        "",
                        rows,
                        rows,
                        0,
                        0,
                        RunStatus.RunDetail.DONE));
            }
        }
        return statuses;
    }

    /** The stored runs of some tables or, if none is named, all those of the database or the tenant. */
    static List<RunState> runs(Session session, Schema schema, List<String> names) {
        Predicate<Table> asked = asked(session, schema, names);
        Tenant tenant = session.options.tenant();
        return RunState.all(schema).stream()
                .filter(state -> state.named(schema).stream().anyMatch(asked)
                        || (names.isEmpty()
                                && (tenant == null || tenant.schema().equals(state.schema()))))
                .toList();
    }

    private static Predicate<Table> asked(Session session, Schema schema, List<String> names) {
        Findings findings = new Findings(Way.ONLINE);
        Set<Table> tables = names.stream()
                .flatMap(name -> new NameLookup(schema, findings).table(name).stream())
                .collect(toSet());
        BlockedException.ifBlocked(findings.all());
        Tenant tenant = session.options.tenant();
        return table -> (names.isEmpty() || tables.contains(table))
                && (tenant == null || tenant.schema().equals(table.schema()));
    }

    /** A run in place stores nothing, so only its backend shows it; empty if there is none. */
    public static Optional<OnlineStatus> inPlace(Database database) throws SQLException {
        for (long pid : database.list("""
                SELECT pid FROM pg_catalog.pg_locks
                WHERE locktype = 'advisory' AND granted AND classid = 1718186606 AND objid = 100 AND objsubid = 2 AND pid IS NOT NULL
                  AND database = (SELECT oid FROM pg_catalog.pg_database WHERE datname = current_database())""", row -> row.getLong(1))) {
            return Backend.of(database, pid)
                    .map(backend -> new RunStatus(
                            List.of(),
                            false,
                            null,
                            true,
                            "Rewrite in place",
                            0,
                            0,
                            0,
                            0,
                            new RunStatus.RunDetail(
                                    backend.waitsFor().isEmpty()
                                            ? RunStatus.Condition.RUNNING
                                            : RunStatus.Condition.WAITING,
                                    "",
                                    backend.progress(),
                                    null,
                                    0,
                                    "",
                                    pid,
                                    backend.waitsFor(),
                                    false,
                                    0,
                                    "",
                                    "",
                                    List.of())));
        }
        return Optional.empty();
    }

    /** The notes are read again between two looks for the runner, so that one which has just begun or ended does not seem dead. */
    private Optional<OnlineStatus> status(RunState seen) throws SQLException {
        List<Long> locks = RunnerLocks.of(schema, seen, List.of());
        Optional<Long> before = RunnerLocks.holder(database, locks);
        RunState state = SchemaReader.state(
                        database, schema.exactly(seen.schema(), seen.name()).orElseThrow())
                .map(stored -> new RunState(stored.schema(), stored.name(), stored.rows()))
                .orElse(null);
        if (state == null) {
            return Optional.empty();
        }
        Optional<Long> runner = before.isPresent() ? before : RunnerLocks.holder(database, locks);
        // A run that is only being followed is ready, in a follower's turn and between two.
        Optional<Long> follower = withoutRunner(state) == RunStatus.Condition.READY
                ? RunnerLocks.follower(database, locks)
                : Optional.empty();
        Optional<Long> pid = runner.or(() -> follower);
        Optional<Backend> backend = pid.isPresent() ? Backend.of(database, pid.get()) : Optional.empty();
        StoredFields head = state.head();
        StoredFields settings = state.entry(RunState.SETTINGS, "");
        String waitsFor = backend.map(alive -> alive.waitsFor().isEmpty() ? head.text("waiting") : alive.waitsFor())
                .orElse("");
        RunStatus.Condition condition = pid.isEmpty()
                ? withoutRunner(state)
                : backend.filter(alive -> alive.idleSeconds() > STALLED_SECONDS).isPresent()
                        ? RunStatus.Condition.STALLED
                        : waitsFor.isEmpty()
                                ? (pid.equals(follower) ? RunStatus.Condition.READY : RunStatus.Condition.RUNNING)
                                : waitsFor.startsWith(RunStatus.PAUSE)
                                        ? RunStatus.Condition.PAUSED
                                        : RunStatus.Condition.WAITING;
        boolean inStep = !head.text("activity").isEmpty();
        Optional<Long> moved = head.find("moved_at").map(Long::parseLong);
        long now = database.number("SELECT (extract(epoch FROM clock_timestamp()) * 1000)::bigint");
        long limit = settings.number(StoredOptions.ROWS_PER_SECOND);
        long done = head.number("rows_done");
        return Optional.of(new RunStatus(
                state.labels(schema),
                state.way() == Way.PREPARED,
                state.done().orElse(null),
                pid.isPresent(),
                head.text("activity"),
                done,
                state.reached(Phase.FILL) ? done : Math.max(done, head.number("rows_total")),
                condition == RunStatus.Condition.RUNNING ? (double) head.number("rate") : 0,
                database.number(
                        "SELECT pg_relation_size(?::oid)",
                        schema.exactly(state.schema(), ChangeLog.name(state))
                                .map(Table::oid)
                                .orElse(0L)),
                new RunStatus.RunDetail(
                        condition,
                        inStep ? head.text("step") : "",
                        backend.map(Backend::progress)
                                .filter(progress -> !progress.isEmpty() && waitsFor.isEmpty())
                                .orElse(inStep ? head.text("part") : ""),
                        moved.map(Instant::ofEpochMilli).orElse(null),
                        Math.max(0, now - moved.orElse(now)) / 1000,
                        head.text("runner"),
                        pid.orElse(null),
                        waitsFor.replaceFirst("^" + RunStatus.PAUSE, ""),
                        settings.is("paused"),
                        limit == Long.MAX_VALUE ? 0 : limit,
                        head.text("error"),
                        command(state, condition == RunStatus.Condition.READY),
                        state.named(schema).stream()
                                .limit(
                                        state.way() == Way.PREPARED
                                                        && !state.entries(RunState.REQUEST)
                                                                .isEmpty()
                                                ? 1
                                                : Long.MAX_VALUE)
                                .map(table -> schema.find(table.schema() + "." + table.name())
                                                .equals(Optional.of(table))
                                        ? table.schema() + "." + table.name()
                                        : table.sql())
                                .toList())));
    }

    static RunStatus.Condition withoutRunner(RunState state) {
        if (!state.head().text("error").isEmpty()) {
            return RunStatus.Condition.FAILED;
        } else if (!state.head().text("activity").isEmpty()
                || state.head().text("goal").equals(RunNotes.ROLLBACK)
                || !state.reached(goal(state))) {
            return RunStatus.Condition.DEAD;
        }
        return state.committed() ? RunStatus.Condition.UNFINISHED : RunStatus.Condition.READY;
    }

    /** An earlier release stored none. */
    private static Phase goal(RunState state) {
        return Stream.of(Phase.values())
                .filter(phase -> phase.name().equals(state.head().text("goal")))
                .findFirst()
                .orElse(
                        state.way() == Way.PREPARED
                                        || !state.head().text("activity").isEmpty()
                                ? Phase.CONSTRAIN
                                : state.done().orElse(Phase.CONSTRAIN));
    }

    /** What finishes the work that was asked for or, once that is done, what comes next. */
    private static String command(RunState state, boolean ready) {
        if (state.head().text("goal").equals(RunNotes.ROLLBACK)) {
            return "rollback";
        } else if (state.way() == Way.ONLINE) {
            Phase next = !state.reached(Phase.CONSTRAIN)
                    ? Phase.CONSTRAIN
                    : state.reached(Phase.SWITCH) ? Phase.CONTRACT : Phase.SWITCH;
            return state.command() + " --through " + (ready || state.committed() ? next : goal(state));
        }
        return ready || state.committed() || goal(state) == Phase.SWITCH
                ? state.command()
                : "prepare" + (state.reverts() ? " --revert" : "");
    }
}
