package io.firnid.migrations;

import io.firnid.Layout;
import io.firnid.migrations.internal.request.Declaration;
import io.firnid.migrations.internal.request.KeySpace;
import io.firnid.migrations.report.Plan;
import io.firnid.migrations.report.Step;
import java.util.List;
import org.flywaydb.core.api.migration.BaseJavaMigration;
import org.flywaydb.core.api.migration.Context;
import org.jspecify.annotations.Nullable;

/**
 * A Flyway migration that moves tables onto Snowflake keys, in place and in Flyway's own transaction. It locks the
 * tables while it runs, and passes at once if the work was already done from the command line.
 *
 * <p>The layout, namespace and datacenter come from Flyway's {@code firnid.*} placeholders, which the Spring Boot
 * starter fills in, or from the methods here. If the two disagree, or the database has another layout, it is refused.
 */
public abstract class SnowflakeMigration extends BaseJavaMigration {
    private static final System.Logger LOG = System.getLogger(SnowflakeMigration.class.getName());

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

    /** The most rows, over all rewritten tables, that may be migrated at start-up. */
    protected long maxRows() {
        return 5_000_000;
    }

    /** Adjusts the lock timeout or the lookup memory. Neither enters the checksum. */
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
        Plan plan = tune(Migrator.on(context.getConnection()))
                .layout(space.layout())
                .namespace(space.namespace())
                .datacenter(space.datacenter())
                .maxRows(maxRows())
                .migrate(tables(), new Progress() {
                    @Override
                    public void starting(int number, int total, Step step) {
                        LOG.log(
                                System.Logger.Level.INFO,
                                () -> "Step " + number + " of " + total + ": " + step.description());
                    }

                    @Override
                    public void note(String text) {
                        LOG.log(System.Logger.Level.INFO, text);
                    }
                });
        plan.warnings().forEach(warning -> LOG.log(System.Logger.Level.WARNING, warning));
    }

    private Declaration declaration() {
        return new Declaration(Rekey.requests(tables()), layout(), namespace(), datacenter());
    }
}
