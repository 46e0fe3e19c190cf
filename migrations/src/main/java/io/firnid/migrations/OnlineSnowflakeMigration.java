package io.firnid.migrations;

import io.firnid.FirnidException;
import io.firnid.Layout;
import io.firnid.migrations.internal.engine.MigrationEngine;
import io.firnid.migrations.internal.spec.ChosenKeySpace;
import io.firnid.migrations.internal.spec.Declaration;
import io.firnid.migrations.internal.spec.KeySpace;
import io.firnid.migrations.internal.spec.RunOptions;
import io.firnid.migrations.internal.spec.RunOptions.Flag;
import java.util.List;
import org.flywaydb.core.api.migration.BaseJavaMigration;
import org.flywaydb.core.api.migration.Context;
import org.jspecify.annotations.Nullable;

/**
 * A Flyway migration that takes tables through one {@link Phase} of the online mode, and through any before it that are
 * not done. It passes at once if the work was already done from the command line.
 *
 * <p>It runs outside a transaction. A run that is killed continues at the next start; one that fails continues after
 * Flyway's {@code repair}.  The layout, namespace and datacenter are found as in {@link SnowflakeMigration}.
 */
public abstract class OnlineSnowflakeMigration extends BaseJavaMigration {

    /** Flyway takes the version and the description from the subclass's name. */
    protected OnlineSnowflakeMigration() {}

    /** The tables to migrate, the same in the migration of each phase. The checksum covers them. */
    protected abstract List<Rekey> tables();

    /** The last phase to run. The checksum covers it. */
    protected abstract Phase through();

    /** The application's layout; null leaves it to the placeholders. */
    protected @Nullable Layout layout() {
        return null;
    }

    /** The application's namespace; null leaves it to the placeholders. */
    protected @Nullable String namespace() {
        return null;
    }

    /** The datacenter number of this database; null leaves it to the placeholders. */
    protected @Nullable Integer datacenter() {
        return null;
    }

    /** Adjusts the rate limit, the waits or the firing of triggers, or accepts findings. None enters the checksum. */
    protected OnlineMigrator tune(OnlineMigrator migrator) {
        return migrator;
    }

    @Override
    public final boolean canExecuteInTransaction() {
        return false;
    }

    @Override
    public final Integer getChecksum() {
        return 31 * declaration().checksum() + through().name().hashCode();
    }

    @Override
    public final void migrate(Context context) {
        try {
            KeySpace space = declaration().keySpace(context.getConfiguration().getPlaceholders());
            Progress progress = new LoggedProgress(OnlineSnowflakeMigration.class);
            RunOptions options = RunOptions.DEFAULT.with(ChosenKeySpace.of(space));
            OnlineMigrator migrator = tune(new OnlineMigrator(new MigrationEngine(context.getConnection(), options)));
            progress.planned(migrator.with(migrator.options().with(Flag.AT_STARTUP, true))
                    .migrate(tables(), through(), progress));
        } catch (FirnidException e) {
            throw new MigrationException(
                    e.getMessage()
                            + "\nFlyway records this migration as failed: run Flyway's `repair` before the next start.",
                    e);
        }
    }

    private Declaration declaration() {
        return new Declaration(Rekey.requests(tables()), layout(), namespace(), datacenter());
    }
}
