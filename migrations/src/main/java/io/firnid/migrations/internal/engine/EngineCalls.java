package io.firnid.migrations.internal.engine;

import io.firnid.migrations.MigrationException;
import io.firnid.migrations.MigrationRefusedException;
import io.firnid.migrations.Phase;
import io.firnid.migrations.Progress;
import io.firnid.migrations.internal.finding.BlockedException;
import io.firnid.migrations.internal.finding.Check;
import io.firnid.migrations.internal.finding.Code;
import io.firnid.migrations.internal.finding.RuleFinding;
import io.firnid.migrations.internal.finding.Way;
import io.firnid.migrations.internal.plan.OldSnapshots;
import io.firnid.migrations.internal.plan.PlanDraft;
import io.firnid.migrations.internal.run.Driver;
import io.firnid.migrations.internal.run.Resumption;
import io.firnid.migrations.internal.run.Runner;
import io.firnid.migrations.internal.run.Session;
import io.firnid.migrations.internal.schema.Schema;
import io.firnid.migrations.internal.spec.Pace;
import io.firnid.migrations.internal.spec.RunOptions;
import io.firnid.migrations.internal.spec.TableRequest;
import io.firnid.migrations.internal.sql.Database;
import io.firnid.migrations.internal.state.RunState;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/** Makes a call on the engine, and turns its refusals and the server's errors into the library's exceptions. */
final class EngineCalls {
    @FunctionalInterface
    interface SessionCall<T> {
        T on(Session session) throws SQLException;
    }

    @FunctionalInterface
    interface RunnerCall<T> {
        T on(Runner runner) throws SQLException;
    }

    private EngineCalls() {}

    /** The runner of one run, with what that has stored. */
    static Runner runner(Session session, List<TableRequest> requests, Way way, Phase goal) throws SQLException {
        session.begin();
        List<TableRequest> complete = Resumption.of(session, requests, way, goal);
        session.options.space().requireValid();
        return new Runner(session, complete);
    }

    /** Does the work for each group. A refusal of any is thrown after the last, with those of the others. */
    static <T> List<T> onEachGroup(Session session, List<List<TableRequest>> groups, Phase goal, RunnerCall<T> call)
            throws SQLException {
        List<T> results = new ArrayList<>();
        List<RuleFinding> refused = new ArrayList<>();
        for (List<TableRequest> group : groups) {
            try {
                results.add(call.on(runner(session, group, Way.PREPARED, goal)));
            } catch (BlockedException refusal) {
                refused.addAll(refusal.findings());
            }
        }
        BlockedException.ifBlocked(refused);
        return results;
    }

    static <T> T inSession(Connection connection, RunOptions options, Progress progress, SessionCall<T> call) {
        Session session = new Session(connection, options, progress);
        try (session) {
            session.requirePostgres();
            session.begin();
            return call.on(session);
        } catch (BlockedException refusal) {
            if (session.untouched()
                    && refusal.findings().stream().noneMatch(finding -> finding.kind() == Code.VERIFICATION)) {
                throw new MigrationRefusedException(refusal.findings());
            }
            throw new MigrationException(session.explain(String.valueOf(refusal.getMessage())), refusal);
        } catch (SQLException e) {
            if (OldSnapshots.OUTLASTED.equals(e.getSQLState())) {
                throw new MigrationRefusedException(List.of(Code.OLD_SNAPSHOT.of(
                        OldSnapshots.SUBJECT, Database.reason(e), "End them, or allow a longer lock timeout.")));
            }
            if (Check.FAILED.equals(e.getSQLState()) && session.untouched()) {
                throw new MigrationRefusedException(Database.reason(e)
                        .lines()
                        .map(line -> Code.SCHEMA_CHANGED.of("schema", line, ""))
                        .toList());
            }
            throw new MigrationException(session.explain(e), e);
        }
    }

    /** Undoes each unfinished run that one of the tables was named for, and returns the named tables of those runs. */
    static List<String> rollback(Session session, List<TableRequest> requests, RunOptions options, Pace pace)
            throws SQLException {
        Function<Schema, PlanDraft> planner = schema -> new Driver(schema, requests, options).rollback(false);
        List<String> tables = new ArrayList<>();
        for (int runs = 0; runs <= requests.size(); runs++) {
            PlanDraft draft = planner.apply(session.snapshot(requests));
            RunState state = draft.state();
            if (state == null) {
                BlockedException.ifBlocked(tables.isEmpty() ? draft.findings() : List.of());
                break;
            }
            if (!new Runner(session, requests).runInPhases(planner, pace).nothingToDo()) {
                tables.addAll(state.labels(draft.schema()));
            }
        }
        return tables;
    }
}
