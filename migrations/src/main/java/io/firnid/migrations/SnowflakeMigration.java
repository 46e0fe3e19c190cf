package io.firnid.migrations;

import io.firnid.Layout;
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
 * A Flyway migration that moves tables onto new keys. If {@code firnid prepare} has done the slow work, it only swaps
 * names. Otherwise it rewrites the tables in place, in Flyway's own transaction, and locks them while it runs. It passes
 * at once if the migration was already made from the command line.
 *
 * <p>The layout, namespace and datacenter come from Flyway's {@code firnid.*} placeholders, which the Spring Boot
 * starter fills in, or from the methods here. If the two disagree, or the database has another layout, it is refused.
 */
public abstract class SnowflakeMigration extends BaseJavaMigration {

    /** Flyway takes the version and the description from the subclass's name. */
    protected SnowflakeMigration() {}

    /** The tables to migrate. This is what the checksum covers, so leave it alone once it has run anywhere. */
    protected abstract List<Rekey> tables();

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

    /** The most rows, over all rewritten tables, that may be migrated in place at start-up. */
    protected long maxRows() {
        return 5_000_000;
    }

    /** Adjusts the waits or the lookup memory, or accepts findings. None of that enters the checksum. */
    protected Migrator tune(Migrator migrator) {
        return migrator;
    }

    @Override
    public final Integer getChecksum() {
        return declaration().checksum();
    }

    @Override
    public final void migrate(Context context) {
        KeySpace space = declaration().keySpace(context.getConfiguration().getPlaceholders());
        Progress progress = new LoggedProgress(SnowflakeMigration.class);
        Migrator migrator = tune(Migrator.on(context.getConnection()).maxRows(maxRows()));
        RunOptions options = migrator.options()
                .with(ChosenKeySpace.of(space))
                .with(Flag.AT_STARTUP, true)
                .with(Flag.OWNS_TRANSACTION, !context.getConfiguration().isGroup());
        progress.planned(migrator.with(options).migrate(tables(), progress));
    }

    private Declaration declaration() {
        return new Declaration(Rekey.requests(tables()), layout(), namespace(), datacenter());
    }
}
