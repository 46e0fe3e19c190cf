package io.firnid.migrations;

import io.firnid.ConfigurationException;
import io.firnid.migrations.internal.online.OnlineRunner;
import io.firnid.migrations.internal.online.Pace;
import io.firnid.migrations.internal.online.Statuses;
import io.firnid.migrations.internal.request.KeySpace;
import io.firnid.migrations.internal.sql.Checks;
import io.firnid.migrations.internal.sql.Database;
import io.firnid.migrations.report.OnlineStatus;
import io.firnid.migrations.report.Plan;
import java.sql.Connection;
import java.sql.SQLException;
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
    private final KeySpace space;
    private final boolean dropPublicIds;
    private final Pace pace;

    @FunctionalInterface
    private interface Run<T> {
        T on(OnlineRunner runner) throws SQLException;
    }

    OnlineMigrator(Connection connection, KeySpace space, boolean dropPublicIds, Pace pace) {
        this.connection = connection;
        this.space = space;
        this.dropPublicIds = dropPublicIds;
        this.pace = pace;
    }

    /** How long one attempt at a lock may make the application queue; 100 ms by default. */
    public OnlineMigrator lockTimeout(Duration timeout) {
        return with(new Pace(
                bounded("lock timeout", timeout),
                pace.patience(),
                pace.rowsPerSecond(),
                pace.maxLag(),
                pace.fireTriggers()));
    }

    /** How long to keep trying for a lock, or to wait for a replica or another runner; 10 minutes by default. */
    public OnlineMigrator patience(Duration patience) {
        return with(new Pace(
                pace.lockTimeout(),
                bounded("patience", patience),
                pace.rowsPerSecond(),
                pace.maxLag(),
                pace.fireTriggers()));
    }

    /** The most rows to fill in a second. By default there is no limit. */
    public OnlineMigrator rowsPerSecond(long rows) {
        if (rows < 1) {
            throw new ConfigurationException("The rate limit is " + rows + " rows a second. Choose 1 or more.");
        }
        return with(new Pace(pace.lockTimeout(), pace.patience(), rows, pace.maxLag(), pace.fireTriggers()));
    }

    /** The lag of any replica at which the fill pauses; 10 seconds by default. Seeing it needs {@code pg_monitor}. */
    public OnlineMigrator maxReplicaLag(Duration lag) {
        return with(new Pace(
                pace.lockTimeout(),
                pace.patience(),
                pace.rowsPerSecond(),
                bounded("replica lag", lag),
                pace.fireTriggers()));
    }

    /** Whether the tables' own update triggers fire for the fill. By default they do not. */
    public OnlineMigrator fireTriggers(boolean fire) {
        return with(new Pace(pace.lockTimeout(), pace.patience(), pace.rowsPerSecond(), pace.maxLag(), fire));
    }

    /**
     * Plans the phases that remain up to one, and checks the data, changing nothing. The steps are for reading: they
     * cannot run as one script.
     *
     * @throws MigrationRefusedException with every problem found
     */
    public Plan plan(List<Rekey> tables, Phase through) {
        space.requireValid();
        return explained(Progress.NONE, runner -> runner.plan(space, Rekey.requests(tables), through));
    }

    /**
     * Runs the phases that remain up to and including one. If another runner is at work on the tables, it waits. Once
     * expand is done, only each table's name is needed.
     *
     * @return the plan that was run, which has no steps if that phase was already done
     * @throws MigrationRefusedException with every problem found
     */
    public Plan migrate(List<Rekey> tables, Phase through, Progress progress) {
        return migrate(tables, through, progress, false);
    }

    Plan migrate(List<Rekey> tables, Phase through, Progress progress, boolean underFlyway) {
        space.requireValid();
        return explained(progress, runner -> runner.migrate(space, Rekey.requests(tables), through, underFlyway));
    }

    /**
     * Undoes, as a whole, each unfinished migration that one of the tables was named for. No new release may be running.
     * Public IDs stay once constrain is done, unless {@link Migrator#dropPublicIds} was chosen.
     *
     * @return the named tables of those migrations; none if there was nothing to undo
     * @throws MigrationRefusedException after contract
     */
    public List<String> rollback(List<Rekey> tables, Progress progress) {
        return explained(progress, runner -> runner.rollback(Rekey.requests(tables), dropPublicIds));
    }

    /** Where each online migration of the database stands, whichever machine runs it. */
    public List<OnlineStatus> status() {
        return explained(Progress.NONE, runner -> runner.read(Statuses::of));
    }

    /** The same, for the migration that one table was named for; empty if there is none. */
    public List<OnlineStatus> status(Rekey table) {
        return explained(Progress.NONE, runner -> runner.read(catalog -> Statuses.of(catalog, table.tableName())));
    }

    private <T> T explained(Progress progress, Run<T> run) {
        OnlineRunner runner = new OnlineRunner(connection, pace, progress);
        try {
            return run.on(runner);
        } catch (SQLException e) {
            String reason = Database.reason(e);
            if (Checks.REFUSED.equals(e.getSQLState()) && !runner.wrote()) {
                throw new MigrationRefusedException(reason.lines().toList());
            }
            if ("55P03".equals(e.getSQLState())) {
                reason = "another session's transaction or lock outlasted the patience of "
                        + pace.patience().toMillis() / 1000.0 + " s. End it, or allow more patience";
            }
            throw new MigrationException(
                    "Failed while " + runner.doing() + ": " + reason.replaceFirst("\\.$", "") + ". "
                            + (runner.wrote()
                                    ? "What is done is kept: run it again to continue."
                                    : "Nothing was changed."),
                    e);
        }
    }

    private OnlineMigrator with(Pace other) {
        return new OnlineMigrator(connection, space, dropPublicIds, other);
    }

    private static Duration bounded(String what, Duration duration) {
        if (duration.compareTo(Duration.ofMillis(1)) < 0 || duration.compareTo(Duration.ofDays(7)) > 0) {
            throw new ConfigurationException("The " + what + " is " + duration + ". Choose one from 1 ms to 7 days.");
        }
        return duration;
    }
}
