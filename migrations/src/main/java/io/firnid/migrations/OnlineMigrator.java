package io.firnid.migrations;

import io.firnid.migrations.internal.finding.Way;
import io.firnid.migrations.internal.run.Runner;
import io.firnid.migrations.internal.run.StatusReader;
import io.firnid.migrations.internal.spec.RunOptions;
import io.firnid.migrations.internal.spec.TableRequest;
import io.firnid.migrations.report.OnlineStatus;
import io.firnid.migrations.report.Plan;
import java.sql.Connection;
import java.time.Duration;
import java.util.List;

/**
 * Changes keys while the application keeps running, in the {@link Phase phases} of the online mode. Get one from {@link
 * Migrator#online}. Immutable; it is as safe to share as its connection, which it never closes.
 *
 * <p>A run commits as it goes, so the connection must be in autocommit mode, and must be one session throughout: no
 * transaction pooler. A run that fails or is killed leaves the application working, and the next run continues it.
 */
public final class OnlineMigrator {
    private final Connection connection;
    private final RunOptions options;

    OnlineMigrator(Connection connection, RunOptions options) {
        this.connection = connection;
        this.options = options;
    }

    /** Goes ahead despite findings, as {@link Migrator#accept} does. */
    public OnlineMigrator accept(String... findings) {
        return with(options.with(options.accepted().plusTyped(List.of(findings))));
    }

    /** How long one attempt at a lock may make the application queue; 100 ms by default. */
    public OnlineMigrator lockTimeout(Duration timeout) {
        return with(options.with(RunOptions.Setting.ONLINE_LOCK_TIMEOUT, "lock timeout", timeout));
    }

    /** How long to keep trying for a lock, or to wait for a replica or another runner; 10 minutes by default. */
    public OnlineMigrator patience(Duration patience) {
        return with(options.with(RunOptions.Setting.PATIENCE, "patience", patience));
    }

    /** The most rows to fill in a second. By default there is no limit. */
    public OnlineMigrator rowsPerSecond(long rows) {
        return with(options.withRate(rows));
    }

    /** The lag of any replica at which the fill pauses; 10 seconds by default. Seeing it needs {@code pg_monitor}. */
    public OnlineMigrator maxReplicaLag(Duration lag) {
        return with(options.with(RunOptions.Setting.MAX_LAG, "replica lag", lag));
    }

    /** Whether each row is updated once after it has its new columns, so that the tables' own update triggers fire. By default it is not. */
    public OnlineMigrator fireTriggers(boolean fire) {
        return with(options.with(RunOptions.Setting.FIRE_TRIGGERS, fire));
    }

    /**
     * Plans the phases that remain up to one, and checks the data, changing nothing. The steps are for reading: they
     * cannot run as one script.
     *
     * @throws MigrationRefusedException with every problem found
     */
    public Plan plan(List<Rekey> tables, Phase through) {
        List<TableRequest> requests = Rekey.requests(tables);
        return call(Progress.NONE, session -> {
            Runner runner = EngineCalls.runner(session, requests, Way.ONLINE, through);
            return runner.plan(runner.online(through));
        });
    }

    /**
     * Runs the phases that remain up to and including one. If another runner is at work on the tables, it waits. Once
     * expand is done, only each table's name is needed.
     *
     * @return the plan that was run, which has no steps if that phase was already done
     * @throws MigrationRefusedException with every problem found
     */
    public Plan migrate(List<Rekey> tables, Phase through, Progress progress) {
        List<TableRequest> requests = Rekey.requests(tables);
        return call(progress, session -> {
            Runner runner = EngineCalls.runner(session, requests, Way.ONLINE, through);
            return runner.alone(runner.online(through), session.options.onlinePace());
        });
    }

    /**
     * Undoes, as a whole, each unfinished migration that one of the tables was named for. No new release may be running.
     * Public IDs stay once constrain is done, unless {@link Migrator#dropPublicIds} was chosen.
     *
     * @return the named tables of those migrations; none if there was nothing to undo
     * @throws MigrationRefusedException after contract
     */
    public List<String> rollback(List<Rekey> tables, Progress progress) {
        return call(
                progress,
                session -> EngineCalls.rollback(session, Rekey.requests(tables), options, options.onlinePace()));
    }

    /** Where each online migration of the database stands, whichever machine runs it. */
    public List<OnlineStatus> status() {
        return call(Progress.NONE, session -> StatusReader.of(session, List.of()));
    }

    /** The same, for the migration that one table was named for; empty if there is none. */
    public List<OnlineStatus> status(Rekey table) {
        return call(Progress.NONE, session -> StatusReader.of(session, List.of(table.tableName())));
    }

    OnlineMigrator underFlyway() {
        return with(options.with(RunOptions.Setting.UNDER_FLYWAY, true));
    }

    private <T> T call(Progress progress, EngineCalls.Call<T> call) {
        return EngineCalls.make(connection, options, progress, call);
    }

    private OnlineMigrator with(RunOptions other) {
        return new OnlineMigrator(connection, other);
    }
}
