package io.firnid.migrations;

import io.firnid.migrations.internal.engine.MigrationEngine;
import io.firnid.migrations.internal.spec.RunOptions;
import io.firnid.migrations.internal.spec.RunOptions.Flag;
import io.firnid.migrations.report.OnlineStatus;
import io.firnid.migrations.report.Plan;
import java.time.Duration;
import java.util.List;

/**
 * Changes keys while the application keeps running, in the {@link Phase phases} of the online mode.
 *
 * <pre>{@code
 * OnlineMigrator online = Migrator.on(connection).online();
 * online.migrate(tables, Phase.CONSTRAIN, Progress.NONE); // from here on, the new release may run
 * online.migrate(tables, Phase.CONTRACT, Progress.NONE); // once no old release runs
 * }</pre>
 *
 * <p>A run commits as it goes, so the connection must be in autocommit mode, and must be one session throughout: no
 * transaction pooler. A run that fails or is killed leaves the application working, and the next run continues it.
 *
 * <p>Immutable; it is as safe to share as its connection, which it never closes.
 */
public final class OnlineMigrator {
    private final MigrationEngine engine;

    OnlineMigrator(MigrationEngine engine) {
        this.engine = engine;
    }

    /**
     * Plans the phases that remain up to one, and checks the data, changing nothing. The steps are for reading: they
     * cannot run as one script.
     *
     * @throws MigrationRefusedException with every problem found
     */
    public Plan plan(List<Rekey> tables, Phase through) {
        return engine.planOnline(Rekey.requests(tables), through);
    }

    /**
     * Runs the phases that remain up to and including one. If another runner is at work on the tables, it waits. Once
     * expand is done, only each table's name is needed.
     *
     * @return the plan that was run, which has no steps if that phase was already done
     * @throws MigrationRefusedException with every problem found
     */
    public Plan migrate(List<Rekey> tables, Phase through, Progress progress) {
        return engine.migrateOnline(Rekey.requests(tables), through, progress);
    }

    /** Where each online migration of the database stands, whichever machine runs it. */
    public List<OnlineStatus> status() {
        return engine.status();
    }

    /** The same, for the migration that one table was named for; empty if there is none. */
    public List<OnlineStatus> status(Rekey table) {
        return engine.status(table.request());
    }

    /**
     * Undoes, as a whole, each unfinished migration that one of the tables was named for. No new release may be running.
     * Public IDs stay once constrain is done, unless {@link Migrator#dropPublicIds} was chosen.
     *
     * @return the named tables of those migrations; none if there was nothing to undo
     * @throws MigrationRefusedException after contract
     */
    public List<String> rollback(List<Rekey> tables, Progress progress) {
        return engine.rollbackOnline(Rekey.requests(tables), progress);
    }

    /** Goes ahead despite findings, as {@link Migrator#accept} does. */
    public OnlineMigrator accept(String... findings) {
        return with(options().accepting(List.of(findings)));
    }

    /** How long one attempt at a lock may make the application queue; 100 ms by default. */
    public OnlineMigrator lockTimeout(Duration timeout) {
        return with(options().with(options().pace().withOnlineLockTimeout(timeout)));
    }

    /** How long to keep trying for a lock, or to wait for a replica or another runner; 10 minutes by default. */
    public OnlineMigrator patience(Duration patience) {
        return with(options().with(options().pace().withPatience(patience)));
    }

    /** The most rows to fill in a second. By default there is no limit. */
    public OnlineMigrator rowsPerSecond(long rows) {
        return with(options().with(options().pace().withRowsPerSecond(rows)));
    }

    /** The lag of any replica at which the fill pauses; 10 seconds by default. Seeing it needs {@code pg_monitor}. */
    public OnlineMigrator maxReplicaLag(Duration lag) {
        return with(options().with(options().pace().withMaxReplicaLag(lag)));
    }

    /** Whether each row is updated once after it has its new columns, so that the tables' own update triggers fire. By default it is not. */
    public OnlineMigrator fireTriggers(boolean fire) {
        return with(options().with(Flag.FIRE_TRIGGERS, fire));
    }

    RunOptions options() {
        return engine.options();
    }

    OnlineMigrator with(RunOptions options) {
        return new OnlineMigrator(engine.with(options));
    }
}
