package io.firnid.migrations.internal.engine;

import io.firnid.ConfigurationException;
import io.firnid.migrations.MigrationRefusedException;
import io.firnid.migrations.Phase;
import io.firnid.migrations.Progress;
import io.firnid.migrations.internal.engine.EngineCalls.RunnerCall;
import io.firnid.migrations.internal.engine.EngineCalls.SessionCall;
import io.firnid.migrations.internal.finding.Way;
import io.firnid.migrations.internal.inspect.Inspector;
import io.firnid.migrations.internal.inspect.NarrowTables;
import io.firnid.migrations.internal.propose.SpecProposer;
import io.firnid.migrations.internal.report.SqlPlan;
import io.firnid.migrations.internal.run.Backoff;
import io.firnid.migrations.internal.run.Driver;
import io.firnid.migrations.internal.run.Groups;
import io.firnid.migrations.internal.run.Runner;
import io.firnid.migrations.internal.run.StatusReader;
import io.firnid.migrations.internal.schema.Tenants;
import io.firnid.migrations.internal.spec.Option;
import io.firnid.migrations.internal.spec.RunOptions;
import io.firnid.migrations.internal.spec.RunOptions.Flag;
import io.firnid.migrations.internal.spec.TableRequest;
import io.firnid.migrations.internal.spec.Tenant;
import io.firnid.migrations.internal.state.KeyRecord;
import io.firnid.migrations.internal.verify.Verifier;
import io.firnid.migrations.report.Candidate;
import io.firnid.migrations.report.OnlineStatus;
import io.firnid.migrations.report.Plan;
import io.firnid.migrations.report.Verification;
import java.sql.Connection;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Everything that the engine does on a connection. {@code Migrator} and {@code OnlineMigrator} document the methods that
 * they pass on to users. With {@link Flag#REVERT}, those that plan, prepare and migrate lead back to the old keys.
 */
public record MigrationEngine(Connection connection, RunOptions options) {
    public MigrationEngine with(RunOptions other) {
        return new MigrationEngine(connection, other);
    }

    public MigrationEngine reverting() {
        return with(options.with(Flag.REVERT, true));
    }

    public Plan plan(List<TableRequest> tables) {
        return planEach(tables, Phase.SWITCH, runner -> runner.plan(runner::migration));
    }

    public Plan migrate(List<TableRequest> tables, Progress progress) {
        return runEach(tables, progress, Phase.SWITCH, Runner::migrate);
    }

    public Plan planPrepare(List<TableRequest> tables) {
        return planEach(tables, Phase.CONSTRAIN, runner -> runner.plan(runner::preparation));
    }

    public Plan prepare(List<TableRequest> tables, Progress progress) {
        return runEach(tables, progress, Phase.CONSTRAIN, Runner::prepare);
    }

    public void follow(List<TableRequest> tables, Progress progress) {
        call(progress, session -> {
            List<List<TableRequest>> runs = Groups.stored(session, tables);
            while (EngineCalls.onEachGroup(session, runs, Phase.CONSTRAIN, Runner::follow)
                    .contains(true)) {
                Backoff.sleep(TimeUnit.SECONDS.toNanos(1));
            }
            return tables;
        });
    }

    public String subscriberSql(List<TableRequest> tables) {
        return call(Progress.NONE, session -> new Driver(session.snapshot(tables), tables, options).subscriberSql());
    }

    public List<String> rollback(List<TableRequest> tables, Progress progress) {
        return call(progress, session -> EngineCalls.rollback(session, tables, options, options.preparingPace()));
    }

    public Plan planOnline(List<TableRequest> tables, Phase through) {
        return call(Progress.NONE, session -> {
            Runner runner = EngineCalls.runner(session, tables, Way.ONLINE, through);
            return runner.plan(runner.online(through));
        });
    }

    public Plan migrateOnline(List<TableRequest> tables, Phase through, Progress progress) {
        return call(progress, session -> {
            Runner runner = EngineCalls.runner(session, tables, Way.ONLINE, through);
            return runner.runInPhases(runner.online(through), session.options.onlinePace());
        });
    }

    public List<String> rollbackOnline(List<TableRequest> tables, Progress progress) {
        return call(progress, session -> EngineCalls.rollback(session, tables, options, options.onlinePace()));
    }

    public List<OnlineStatus> status() {
        return call(Progress.NONE, session -> StatusReader.of(session, List.of()));
    }

    public List<OnlineStatus> status(TableRequest table) {
        return call(Progress.NONE, session -> StatusReader.of(session, List.of(table.table())));
    }

    public Verification verify(List<TableRequest> tables) {
        return call(Progress.NONE, session -> Verifier.verify(session, tables));
    }

    public List<Candidate> inspect() {
        return call(Progress.NONE, Inspector::candidates);
    }

    /**
     * The text of a spec file that proposes a treatment for every table, for a person to review. It reads the rows.
     *
     * @param zone that of {@code timestamp} and {@code date} columns; without one, their tables are only widened
     */
    public String proposeSpec(@Nullable ZoneId zone) {
        return call(Progress.NONE, session -> SpecProposer.propose(session, zone));
    }

    /** The tables that have been migrated, by name alone. */
    public List<TableRequest> migratedTables() {
        Tenant tenant = options.tenant();
        return call(
                Progress.NONE,
                session -> KeyRecord.all(session.snapshot(List.of())).stream()
                        .map(KeyRecord::table)
                        .filter(table -> tenant == null || tenant.schema().equals(table.schema()))
                        .map(table -> TableRequest.of(table.sql()))
                        .toList());
    }

    /**
     * Every table whose key, sequence or foreign-key references are narrower than {@code bigint}, ready to be widened.
     * Those of unfinished widenings come first, and then those nearest to overflow.
     */
    public List<TableRequest> narrowTables() {
        return call(Progress.NONE, NarrowTables::of);
    }

    /**
     * Divides tables into the groups that no reference joins, each of which can be prepared and cut over alone.
     *
     * @throws MigrationRefusedException if there are several, and one contradicts its stored run or would be refused its
     *     new keys: by {@link #migrate} with {@link Flag#PREPARE_IF_LARGE}, and otherwise by {@link #prepare}
     */
    public List<List<TableRequest>> groups(List<TableRequest> tables) {
        return call(Progress.NONE, session -> {
            List<List<TableRequest>> groups = Groups.apart(session, tables);
            if (groups.size() > 1) {
                // Half a widening harms no release, and half of the new keys would.
                boolean widens = groups.stream()
                                .flatMap(List::stream)
                                .allMatch(request -> request.has(Option.WIDEN_ONLY) || !request.described())
                        && !options.is(Flag.REVERT);
                EngineCalls.onEachGroup(
                        session,
                        groups,
                        Phase.SWITCH,
                        runner -> widens
                                ? runner.checkSame()
                                : runner.check(
                                        options.is(Flag.PREPARE_IF_LARGE) ? runner::migration : runner::preparation,
                                        true));
            }
            return groups;
        });
    }

    /**
     * An engine for each schema that matches a pattern, by name, in which {@code *} stands for any text and {@code ?} for
     * one character. Each takes table names as those of its schema, and reads another tenant only if the catalog ties that
     * to them. The connection must be one session throughout.
     *
     * @throws ConfigurationException if none matches
     */
    public Map<String, MigrationEngine> eachSchema(String pattern) {
        Map<String, MigrationEngine> engines = new LinkedHashMap<>();
        call(Progress.NONE, session -> Tenants.matching(session.database, pattern))
                .forEach(tenant -> engines.put(tenant.schema(), with(options.with(tenant))));
        return Collections.unmodifiableMap(engines);
    }

    private Plan planEach(List<TableRequest> tables, Phase goal, RunnerCall<Plan> plan) {
        return call(
                Progress.NONE,
                session -> SqlPlan.of(EngineCalls.onEachGroup(session, Groups.stored(session, tables), goal, plan)));
    }

    /** Tables that were prepared apart are cut over apart. All others are one run. */
    private Plan runEach(List<TableRequest> tables, Progress progress, Phase goal, RunnerCall<Plan> run) {
        return call(progress, session -> {
            List<List<TableRequest>> runs = Groups.stored(session, tables);
            if (runs.size() > 1 && goal == Phase.SWITCH) {
                EngineCalls.onEachGroup(session, runs, goal, runner -> runner.check(runner::migration, false));
            }
            List<Plan> plans = new ArrayList<>();
            for (List<TableRequest> each : runs) {
                plans.add(run.on(EngineCalls.runner(session, each, Way.PREPARED, goal)));
            }
            return SqlPlan.of(plans);
        });
    }

    private <T> T call(Progress progress, SessionCall<T> call) {
        return EngineCalls.inSession(connection, options, progress, call);
    }
}
