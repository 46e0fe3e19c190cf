package io.firnid.migrations;

import io.firnid.ConfigurationException;
import io.firnid.Layout;
import io.firnid.internal.Typed;
import io.firnid.migrations.internal.catalog.KeyRecord;
import io.firnid.migrations.internal.inplace.MigrationPlanner;
import io.firnid.migrations.internal.inplace.RevertPlanner;
import io.firnid.migrations.internal.online.Pace;
import io.firnid.migrations.internal.request.KeySpace;
import io.firnid.migrations.internal.request.Limits;
import io.firnid.migrations.internal.request.TableRequest;
import io.firnid.migrations.internal.scope.Survey;
import io.firnid.migrations.internal.verify.Verifier;
import io.firnid.migrations.report.Candidate;
import io.firnid.migrations.report.Plan;
import io.firnid.migrations.report.Verification;
import java.sql.Connection;
import java.time.Duration;
import java.util.List;

/**
 * Migrates, verifies and reverts tables on a JDBC connection, without Flyway. Immutable; it is as safe to share as its
 * connection, which it never closes.
 *
 * <p>A run joins the connection's transaction if one is open, and otherwise commits its own. Either way a failure
 * leaves the database as it was, and is a {@link MigrationException}.
 */
public final class Migrator {
    private final Connection connection;
    private final KeySpace space;
    private final Limits limits;
    private final boolean dropPublicIds;

    private Migrator(Connection connection, KeySpace space, Limits limits, boolean dropPublicIds) {
        this.connection = connection;
        this.space = space;
        this.limits = limits;
        this.dropPublicIds = dropPublicIds;
    }

    /** A migrator for the default layout and namespace, in datacenter 0. */
    public static Migrator on(Connection connection) {
        return new Migrator(connection, KeySpace.DEFAULT, Limits.DEFAULT, false);
    }

    /** The application's layout. A run is refused if the database has recorded another for the namespace. */
    public Migrator layout(Layout layout) {
        return with(new KeySpace(layout, space.namespace(), space.datacenter()));
    }

    /** The application's namespace. */
    public Migrator namespace(String namespace) {
        return with(new KeySpace(space.layout(), Typed.name("The namespace", namespace), space.datacenter()));
    }

    /** The datacenter number of backfilled keys and of the column default. */
    public Migrator datacenter(int datacenter) {
        return with(new KeySpace(space.layout(), space.namespace(), datacenter));
    }

    /** How long to wait for each lock; 30 seconds by default. Other sessions queue behind that wait. */
    public Migrator lockTimeout(Duration timeout) {
        if (timeout.compareTo(Duration.ofMillis(1)) < 0 || timeout.compareTo(Duration.ofDays(1)) > 0) {
            throw new ConfigurationException("The lock timeout is " + timeout + ". Choose one from 1 ms to 1 day.");
        }
        return with(new Limits(timeout, limits.maxRows(), limits.lookupBytes()));
    }

    /**
     * The memory that the server may use to look keys up; 768 MB by default. A table that would need more is looked up
     * through an index, which is slower.
     */
    public Migrator lookupMemory(long bytes) {
        if (bytes < 0) {
            throw new ConfigurationException("The lookup memory is " + bytes + " bytes. Choose 0 or more.");
        }
        return with(new Limits(limits.lockTimeout(), limits.maxRows(), bytes));
    }

    /** Whether a revert or a rollback also drops the public IDs that were added. By default they stay, for URLs. */
    public Migrator dropPublicIds(boolean drop) {
        return new Migrator(connection, space, limits, drop);
    }

    /**
     * Plans a migration and checks the data, changing nothing.
     *
     * @throws MigrationRefusedException with every problem found
     */
    public Plan plan(List<Rekey> tables) {
        return runner().plan(migration(tables));
    }

    /**
     * Migrates the tables and verifies the result. If that is done already, it does nothing.
     *
     * @return the plan that was run
     * @throws MigrationRefusedException with every problem found
     */
    public Plan migrate(List<Rekey> tables, Progress progress) {
        return runner().run(migration(tables), progress);
    }

    /** Plans a revert and checks the data, changing nothing. */
    public Plan planRevert(List<Rekey> tables) {
        return runner().plan(reversal(tables));
    }

    /**
     * Restores the old keys, and numbers the rows added since. Only each table's name is needed; its references and
     * {@link Rekey#nullOrphans} are heeded too.
     *
     * @return the plan that was run
     */
    public Plan revert(List<Rekey> tables, Progress progress) {
        return runner().run(reversal(tables), progress);
    }

    /** Examines migrated tables, without stopping their writers. Only each table's name is needed. */
    public Verification verify(List<Rekey> tables) {
        List<TableRequest> requests = Rekey.requests(tables);
        return runner().read(catalog -> new Verifier(catalog).verify(requests));
    }

    /** The tables that have been migrated, ready for {@link #verify} or {@link #revert}. */
    public List<Rekey> migrated() {
        return runner().read(catalog -> KeyRecord.all(catalog).stream()
                .map(record -> Rekey.table(record.key().table().sql()))
                .toList());
    }

    /** Every table whose primary key is one integer column. */
    public List<Candidate> inspect() {
        return runner().read(Survey::candidates);
    }

    /** The online mode, with this migrator's layout, namespace and datacenter. It has its own lock timeout. */
    public OnlineMigrator online() {
        return new OnlineMigrator(connection, space, dropPublicIds, Pace.DEFAULT);
    }

    Migrator maxRows(long rows) {
        return with(new Limits(limits.lockTimeout(), rows, limits.lookupBytes()));
    }

    private Runner.Planner migration(List<Rekey> tables) {
        List<TableRequest> requests = Rekey.requests(tables);
        space.requireValid();
        return catalog -> new MigrationPlanner(catalog, space, limits).plan(requests);
    }

    private Runner.Planner reversal(List<Rekey> tables) {
        List<TableRequest> requests = Rekey.requests(tables);
        return catalog -> new RevertPlanner(catalog, limits, dropPublicIds).plan(requests);
    }

    private Runner runner() {
        return new Runner(connection, limits);
    }

    private Migrator with(KeySpace other) {
        return new Migrator(connection, other, limits, dropPublicIds);
    }

    private Migrator with(Limits other) {
        return new Migrator(connection, space, other, dropPublicIds);
    }
}
