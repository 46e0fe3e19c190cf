package io.firnid.migrations;

import io.firnid.ConfigurationException;
import io.firnid.Layout;
import io.firnid.internal.Typed;
import io.firnid.migrations.internal.finding.Acceptance;
import io.firnid.migrations.internal.finding.Code;
import io.firnid.migrations.internal.finding.Way;
import io.firnid.migrations.internal.inspect.Inspector;
import io.firnid.migrations.internal.inspect.NarrowTables;
import io.firnid.migrations.internal.propose.SpecProposer;
import io.firnid.migrations.internal.report.SqlPlan;
import io.firnid.migrations.internal.run.Backoff;
import io.firnid.migrations.internal.run.Driver;
import io.firnid.migrations.internal.run.Groups;
import io.firnid.migrations.internal.run.Runner;
import io.firnid.migrations.internal.schema.Tenants;
import io.firnid.migrations.internal.spec.KeySpace;
import io.firnid.migrations.internal.spec.Option;
import io.firnid.migrations.internal.spec.RunOptions;
import io.firnid.migrations.internal.spec.RunOptions.Setting;
import io.firnid.migrations.internal.spec.TableRequest;
import io.firnid.migrations.internal.state.KeyRecord;
import io.firnid.migrations.internal.verify.Verifier;
import io.firnid.migrations.report.Candidate;
import io.firnid.migrations.report.Finding;
import io.firnid.migrations.report.OnlineStatus;
import io.firnid.migrations.report.Plan;
import io.firnid.migrations.report.Verification;
import java.sql.Connection;
import java.time.Duration;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Prepares, migrates, verifies and reverts tables on a JDBC connection, without Flyway. Immutable; it is as safe to
 * share as its connection, which it never closes.
 *
 * <p>A migration or a revert joins the connection's transaction if one is open, and otherwise commits its own. Either
 * way a failure leaves the tables as they were, and is a {@link MigrationException}.
 */
public final class Migrator {
    private final Connection connection;
    private final RunOptions options;

    Migrator(Connection connection, RunOptions options) {
        this.connection = connection;
        this.options = options;
    }

    /** A migrator for the default layout and namespace, in datacenter 0. */
    public static Migrator on(Connection connection) {
        return new Migrator(connection, RunOptions.DEFAULT);
    }

    /** The application's layout. A run is refused if the database has recorded another for the namespace. */
    public Migrator layout(Layout layout) {
        return with(options.with(Setting.LAYOUT, true)
                .with(new KeySpace(
                        layout, options.space().namespace(), options.space().datacenter())));
    }

    /** The application's namespace. */
    public Migrator namespace(String namespace) {
        return with(options.with(Setting.NAMESPACE, true)
                .with(new KeySpace(
                        options.space().layout(),
                        Typed.name("The namespace", namespace),
                        options.space().datacenter())));
    }

    /** The datacenter number of backfilled keys and of the column default. */
    public Migrator datacenter(int datacenter) {
        return with(options.with(Setting.DATACENTER, true)
                .with(new KeySpace(options.space().layout(), options.space().namespace(), datacenter)));
    }

    /**
     * Goes ahead despite {@linkplain Finding.Severity#BLOCKER blockers}. Each is named as {@code CODE},
     * {@code CODE:SUBJECT} or {@code all}. A prepared or an online run remembers what it was told.
     */
    public Migrator accept(String... findings) {
        return with(options.with(options.accepted().plusTyped(List.of(findings))));
    }

    /** Says that every subscriber has run what {@link #subscriberSql} gives. */
    public Migrator subscribersReady(boolean ready) {
        Set<String> choices = new HashSet<>(options.accepted().choices());
        choices.remove(Code.SUBSCRIBERS_NOT_READY.toString());
        return with(options.with(
                new Acceptance(choices).plus(ready ? List.of(Code.SUBSCRIBERS_NOT_READY.toString()) : List.of())));
    }

    /**
     * How long to wait for each lock, while other sessions queue behind the wait: 30 seconds by default in place, and
     * 100 ms for each attempt of {@link #prepare}, a rollback or a cutover. A cutover takes a timeout of more than a second
     * for its {@link #patience}, and keeps to 100 ms.
     */
    public Migrator lockTimeout(Duration timeout) {
        if (timeout.compareTo(Duration.ofMillis(1)) < 0 || timeout.compareTo(Duration.ofDays(1)) > 0) {
            throw new ConfigurationException("The lock timeout is " + timeout + ". Choose one from 1 ms to 1 day.");
        }
        return with(options.with(Setting.LOCK_TIMEOUT, timeout.toMillis()));
    }

    /** How long to keep trying for a lock, or to wait for a replica or another runner: 10 minutes, and in a cutover 30 seconds. */
    public Migrator patience(Duration patience) {
        return with(options.with(Setting.PATIENCE, "patience", patience));
    }

    /** The most rows to number or fill in a second while preparing. By default it is the stored run's, or there is no limit; {@link Long#MAX_VALUE} lifts one. */
    public Migrator rowsPerSecond(long rows) {
        return with(options.withRate(rows));
    }

    /** The lag of any replica or logical slot at which the backfill pauses; 10 seconds by default. */
    public Migrator maxReplicaLag(Duration lag) {
        return with(options.with(Setting.MAX_LAG, "replica lag", lag));
    }

    /** See {@link OnlineMigrator#fireTriggers}. */
    public Migrator fireTriggers(boolean fire) {
        return with(options.with(Setting.FIRE_TRIGGERS, fire));
    }

    /** The most rows that an in-place run may rewrite. By default there is no limit. A cutover has none. */
    public Migrator maxRows(long rows) {
        return with(options.with(Setting.MAX_ROWS, rows));
    }

    /** Whether {@link #migrate} or {@link #revert} first prepares tables that a rewrite would lock for more than about a second. By default it does not. */
    public Migrator prepareIfLarge(boolean prepare) {
        return with(Setting.PREPARE_IF_LARGE, prepare);
    }

    /**
     * Says that {@link #migrate} runs while an application starts. A preparation that still lacks slow work is then refused,
     * where it would otherwise be finished.
     */
    public Migrator atStartup() {
        return with(Setting.UNDER_FLYWAY, true);
    }

    /**
     * The memory that the server may use to look keys up in place; 768 MB by default. A table that would need more is
     * looked up through an index, which is slower.
     */
    public Migrator lookupMemory(long bytes) {
        if (bytes < 0) {
            throw new ConfigurationException("The lookup memory is " + bytes + " bytes. Choose 0 or more.");
        }
        return with(options.with(Setting.LOOKUP_BYTES, bytes));
    }

    /** Whether a revert or an online rollback also drops the public IDs that were added. By default they stay, for URLs. */
    public Migrator dropPublicIds(boolean drop) {
        return with(options.with(Setting.DROP_PUBLIC_IDS, drop));
    }

    /** Whether a revert gives the tables with {@link Rekey#widenOnly} an {@code integer} key again. By default they stay wide. */
    public Migrator narrow(boolean narrow) {
        return with(Setting.NARROW, narrow);
    }

    /**
     * Plans what {@link #migrate} would do and checks the data, changing nothing.
     *
     * @throws MigrationRefusedException with every problem found
     */
    public Plan plan(List<Rekey> tables) {
        return plan(tables, Phase.SWITCH, runner -> runner.plan(runner::migration));
    }

    /**
     * Migrates the tables and verifies the result. If they have been {@linkplain #prepare prepared} it only swaps names,
     * and otherwise it rewrites them in place. If that is done already, it does nothing.
     *
     * @return the plan that was run
     * @throws MigrationRefusedException with every problem found
     */
    public Plan migrate(List<Rekey> tables, Progress progress) {
        return run(tables, progress, Phase.SWITCH, Runner::migrate);
    }

    /** Plans what {@link #prepare} would do and checks the data, changing nothing. */
    public Plan planPrepare(List<Rekey> tables) {
        return plan(tables, Phase.CONSTRAIN, runner -> runner.plan(runner::preparation));
    }

    /**
     * Does all the slow work of a migration beside the running application, so that {@link #migrate} only swaps names. It
     * commits as it goes, so the connection must be in autocommit mode and one session throughout. A run that fails or is
     * killed leaves the application working, and the next one continues it or follows a change of the schema.
     * For that, and for the cutover, the name of one of its tables is enough.
     *
     * @return the plan that was run, which has no steps if nothing was missing
     * @throws MigrationRefusedException with every problem found
     */
    public Plan prepare(List<Rekey> tables, Progress progress) {
        return run(tables, progress, Phase.CONSTRAIN, Runner::prepare);
    }

    /**
     * Keeps prepared tables' copies up to date, so that their log stays short. It returns once they have been cut over or
     * rolled back, and fails if the thread is interrupted.
     */
    public void follow(List<Rekey> tables, Progress progress) {
        call(progress, session -> {
            List<List<TableRequest>> runs = Groups.stored(session, Rekey.requests(tables));
            while (EngineCalls.lookAtEach(session, runs, Phase.CONSTRAIN, Runner::follow)
                    .contains(true)) {
                Backoff.sleep(TimeUnit.SECONDS.toNanos(1));
            }
            return tables;
        });
    }

    /** The script that each logical subscriber must run before the tables are prepared or migrated. */
    public String subscriberSql(List<Rekey> tables) {
        List<TableRequest> requests = Rekey.requests(tables);
        return call(
                Progress.NONE, session -> new Driver(session.snapshot(requests), requests, options).subscriberSql());
    }

    /** Where each prepared or online migration of the database stands, whichever machine runs it. */
    public List<OnlineStatus> status() {
        return online().status();
    }

    /** The same, for the migration that one table was named for; empty if there is none. */
    public List<OnlineStatus> status(Rekey table) {
        return online().status(table);
    }

    /**
     * Undoes, as a whole, each prepared or unfinished online migration that one of the tables was named for.
     *
     * @return the named tables of those migrations; none if there was nothing to undo
     * @throws MigrationRefusedException after the cutover, or after contract
     */
    public List<String> rollback(List<Rekey> tables, Progress progress) {
        return call(
                progress,
                session -> EngineCalls.rollback(session, Rekey.requests(tables), options, options.preparingPace()));
    }

    /** Plans a revert and checks the data, changing nothing. */
    public Plan planRevert(List<Rekey> tables) {
        return reverting().plan(tables);
    }

    /**
     * Restores the old keys, and numbers the rows added since. Only each table's name is needed; its references and
     * {@link Rekey#nullOrphans} are heeded too.  Like {@link #migrate}, it cuts over if the revert has been {@linkplain #reverting prepared}, and otherwise rewrites the tables.
     *
     * @return the plan that was run
     */
    public Plan revert(List<Rekey> tables, Progress progress) {
        return reverting().migrate(tables, progress);
    }

    /** A migrator whose {@link #prepare}, {@link #planPrepare} and {@link #subscriberSql} serve a later {@link #revert}. */
    public Migrator reverting() {
        return with(Setting.REVERT, true);
    }

    /** Examines migrated tables, without stopping their writers. Only each table's name is needed. */
    public Verification verify(List<Rekey> tables) {
        return call(Progress.NONE, session -> Verifier.verify(session, Rekey.requests(tables)));
    }

    /** The tables that have been migrated, ready for {@link #verify} or {@link #revert}. */
    public List<Rekey> migrated() {
        return call(
                Progress.NONE,
                session -> KeyRecord.all(session.snapshot(List.of())).stream()
                        .filter(record -> options.tenant() == null
                                || options.tenant()
                                        .schema()
                                        .equals(record.table().schema()))
                        .map(record -> Rekey.table(record.table().sql()))
                        .toList());
    }

    /**
     * Every table whose key, sequence or foreign-key references are narrower than {@code bigint}, ready to be widened. Those of
     * unfinished widenings come first, and then those nearest to overflow.
     */
    public List<Rekey> narrowTables() {
        return call(Progress.NONE, session -> Rekey.of(NarrowTables.of(session)));
    }

    /**
     * Divides tables into the groups that no reference joins, each of which can be prepared and cut over alone.
     *
     * @throws MigrationRefusedException if there are several, and one contradicts its stored run or would be refused its new keys:
     *     by {@link #migrate} if {@link #prepareIfLarge} is chosen, and otherwise by {@link #prepare}
     */
    public List<List<Rekey>> groups(List<Rekey> tables) {
        return call(Progress.NONE, session -> {
            List<List<TableRequest>> groups = Groups.apart(session, Rekey.requests(tables));
            if (groups.size() > 1) {
                // Half a widening harms no release, and half of the new keys would.
                boolean widens = groups.stream()
                                .flatMap(List::stream)
                                .allMatch(request -> request.has(Option.WIDEN_ONLY) || !request.described())
                        && !options.is(Setting.REVERT);
                EngineCalls.lookAtEach(
                        session,
                        groups,
                        Phase.SWITCH,
                        runner -> widens
                                ? runner.checkSame()
                                : runner.check(
                                        options.is(Setting.PREPARE_IF_LARGE) ? runner::migration : runner::preparation,
                                        true));
            }
            return groups.stream().map(Rekey::of).toList();
        });
    }

    /**
     * A migrator for each schema that matches a pattern, by name, in which {@code *} stands for any text and {@code ?} for one
     * character. Each takes table names as those of its schema, and reads another tenant only if the catalog ties that to them.
     * The connection must be one session throughout.
     *
     * @throws ConfigurationException if none matches
     */
    public Map<String, Migrator> eachSchema(String pattern) {
        Map<String, Migrator> migrators = new LinkedHashMap<>();
        call(Progress.NONE, session -> Tenants.matching(session.database, pattern))
                .forEach(tenant -> migrators.put(tenant.schema(), with(options.with(tenant))));
        return Collections.unmodifiableMap(migrators);
    }

    /** Every table whose key is one integer column. */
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

    /** The online mode, with this migrator's settings. It has its own lock timeout. */
    public OnlineMigrator online() {
        return new OnlineMigrator(connection, options);
    }

    private Plan plan(List<Rekey> tables, Phase goal, EngineCalls.Run<Plan> look) {
        List<TableRequest> requests = Rekey.requests(tables);
        return call(
                Progress.NONE,
                session -> SqlPlan.of(EngineCalls.lookAtEach(session, Groups.stored(session, requests), goal, look)));
    }

    /** Tables that were prepared apart are cut over apart. All others are one run. */
    private Plan run(List<Rekey> tables, Progress progress, Phase goal, EngineCalls.Run<Plan> run) {
        List<TableRequest> requests = Rekey.requests(tables);
        return call(progress, session -> {
            List<List<TableRequest>> runs = Groups.stored(session, requests);
            if (runs.size() > 1 && goal == Phase.SWITCH) {
                EngineCalls.lookAtEach(session, runs, goal, runner -> runner.check(runner::migration, false));
            }
            List<Plan> plans = new ArrayList<>();
            for (List<TableRequest> each : runs) {
                plans.add(run.on(EngineCalls.runner(session, each, Way.PREPARED, goal)));
            }
            return SqlPlan.of(plans);
        });
    }

    private <T> T call(Progress progress, EngineCalls.Call<T> call) {
        return EngineCalls.make(connection, options, progress, call);
    }

    private Migrator with(RunOptions other) {
        return new Migrator(connection, other);
    }

    Migrator with(Setting flag, boolean value) {
        return with(options.with(flag, value));
    }
}
