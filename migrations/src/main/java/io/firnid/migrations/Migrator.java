package io.firnid.migrations;

import io.firnid.Layout;
import io.firnid.migrations.internal.engine.MigrationEngine;
import io.firnid.migrations.internal.spec.RunOptions;
import io.firnid.migrations.internal.spec.RunOptions.Flag;
import io.firnid.migrations.report.Candidate;
import io.firnid.migrations.report.Finding;
import io.firnid.migrations.report.OnlineStatus;
import io.firnid.migrations.report.Plan;
import io.firnid.migrations.report.Verification;
import java.sql.Connection;
import java.time.Duration;
import java.util.List;

/**
 * Migrates tables on a JDBC connection, without Flyway.
 *
 * <pre>{@code
 * List<Rekey> tables = List.of(Rekey.table("orders").createdAt("created_at"));
 * Migrator migrator = Migrator.on(connection);
 * migrator.prepare(tables, Progress.NONE); // for large tables, while the application runs
 * migrator.migrate(tables, Progress.NONE);
 * }</pre>
 *
 * <p>Most programs need only {@link #on}, {@link #plan}, {@link #prepare}, {@link #migrate} and {@link #verify}. To go
 * back, {@link #rollback} undoes a preparation and {@link #revert} a migration. The methods that return a migrator change
 * one setting each.
 *
 * <p>A migration or a revert joins the connection's transaction if one is open, and otherwise commits its own. Either
 * way a failure leaves the tables as they were, and is a {@link MigrationException}.
 *
 * <p>Immutable; it is as safe to share as its connection, which it never closes.
 */
public final class Migrator {
    private final MigrationEngine engine;

    Migrator(MigrationEngine engine) {
        this.engine = engine;
    }

    /** A migrator for the default layout and namespace, in datacenter 0. */
    public static Migrator on(Connection connection) {
        return new Migrator(new MigrationEngine(connection, RunOptions.DEFAULT));
    }

    /**
     * Plans what {@link #migrate} would do and checks the data, changing nothing.
     *
     * @throws MigrationRefusedException with every problem found
     */
    public Plan plan(List<Rekey> tables) {
        return engine.plan(Rekey.requests(tables));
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
        return engine.prepare(Rekey.requests(tables), progress);
    }

    /**
     * Migrates the tables and verifies the result. If they have been {@linkplain #prepare prepared} it only swaps names,
     * and otherwise it rewrites them in place. If that is done already, it does nothing.
     *
     * @return the plan that was run
     * @throws MigrationRefusedException with every problem found
     */
    public Plan migrate(List<Rekey> tables, Progress progress) {
        return engine.migrate(Rekey.requests(tables), progress);
    }

    /** Examines migrated tables, without stopping their writers. Only each table's name is needed. */
    public Verification verify(List<Rekey> tables) {
        return engine.verify(Rekey.requests(tables));
    }

    /** Every table whose key is one integer column. */
    public List<Candidate> inspect() {
        return engine.inspect();
    }

    /** Plans what {@link #prepare} would do and checks the data, changing nothing. */
    public Plan planPrepare(List<Rekey> tables) {
        return engine.planPrepare(Rekey.requests(tables));
    }

    /** Where each prepared or online migration of the database stands, whichever machine runs it. */
    public List<OnlineStatus> status() {
        return engine.status();
    }

    /** The same, for the migration that one table was named for; empty if there is none. */
    public List<OnlineStatus> status(Rekey table) {
        return engine.status(table.request());
    }

    /**
     * Keeps prepared tables' copies up to date, so that their log stays short. It returns once they have been cut over or
     * rolled back, and fails if the thread is interrupted.
     */
    public void follow(List<Rekey> tables, Progress progress) {
        engine.follow(Rekey.requests(tables), progress);
    }

    /** The script that each logical subscriber must run before the tables are prepared or migrated. */
    public String subscriberSql(List<Rekey> tables) {
        return engine.subscriberSql(Rekey.requests(tables));
    }

    /** The online mode, with this migrator's settings. It has its own lock timeout. */
    public OnlineMigrator online() {
        return new OnlineMigrator(engine);
    }

    /**
     * Undoes, as a whole, each prepared or unfinished online migration that one of the tables was named for.
     *
     * @return the named tables of those migrations; none if there was nothing to undo
     * @throws MigrationRefusedException after the cutover, or after contract
     */
    public List<String> rollback(List<Rekey> tables, Progress progress) {
        return engine.rollback(Rekey.requests(tables), progress);
    }

    /** Plans a revert and checks the data, changing nothing. */
    public Plan planRevert(List<Rekey> tables) {
        return reverting().plan(tables);
    }

    /**
     * Restores the old keys, and numbers the rows added since. Only each table's name is needed; its references and
     * {@link Rekey#nullOrphans} are heeded too. Like {@link #migrate}, it cuts over if the revert has been
     * {@linkplain #reverting prepared}, and otherwise rewrites the tables.
     *
     * @return the plan that was run
     */
    public Plan revert(List<Rekey> tables, Progress progress) {
        return reverting().migrate(tables, progress);
    }

    /** A migrator whose {@link #prepare}, {@link #planPrepare} and {@link #subscriberSql} serve a later {@link #revert}. */
    public Migrator reverting() {
        return new Migrator(engine.reverting());
    }

    /** The application's layout. A run is refused if the database has recorded another for the namespace. */
    public Migrator layout(Layout layout) {
        return with(options().with(options().keySpace().withLayout(layout)));
    }

    /** The application's namespace. */
    public Migrator namespace(String namespace) {
        return with(options().with(options().keySpace().withNamespace(namespace)));
    }

    /** The datacenter number of backfilled keys and of the column default. */
    public Migrator datacenter(int datacenter) {
        return with(options().with(options().keySpace().withDatacenter(datacenter)));
    }

    /**
     * Goes ahead despite {@linkplain Finding.Severity#BLOCKER blockers}. Each is named as {@code CODE},
     * {@code CODE:SUBJECT} or {@code all}. A prepared or an online run remembers what it was told.
     */
    public Migrator accept(String... findings) {
        return with(options().accepting(List.of(findings)));
    }

    /** Says that every subscriber has run what {@link #subscriberSql} gives. */
    public Migrator subscribersReady(boolean ready) {
        return with(options().withSubscribersReady(ready));
    }

    /**
     * How long to wait for each lock, while other sessions queue behind the wait: 30 seconds by default in place, and
     * 100 ms for each attempt of {@link #prepare}, a rollback or a cutover. A cutover takes a timeout of more than a second
     * for its {@link #patience}, and keeps to 100 ms.
     */
    public Migrator lockTimeout(Duration timeout) {
        return with(options().with(options().pace().withLockTimeout(timeout)));
    }

    /** How long to keep trying for a lock, or to wait for a replica or another runner: 10 minutes, and in a cutover 30 seconds. */
    public Migrator patience(Duration patience) {
        return with(options().with(options().pace().withPatience(patience)));
    }

    /** The most rows to number or fill in a second while preparing. By default it is the stored run's, or there is no limit; {@link Long#MAX_VALUE} lifts one. */
    public Migrator rowsPerSecond(long rows) {
        return with(options().with(options().pace().withRowsPerSecond(rows)));
    }

    /** The lag of any replica or logical slot at which the backfill pauses; 10 seconds by default. */
    public Migrator maxReplicaLag(Duration lag) {
        return with(options().with(options().pace().withMaxReplicaLag(lag)));
    }

    /** The most rows that an in-place run may rewrite. By default there is no limit. A cutover has none. */
    public Migrator maxRows(long rows) {
        return with(options().withMaxRows(rows));
    }

    /**
     * The memory that the server may use to look keys up in place; 768 MB by default. A table that would need more is
     * looked up through an index, which is slower.
     */
    public Migrator lookupMemory(long bytes) {
        return with(options().withLookupBytes(bytes));
    }

    /** See {@link OnlineMigrator#fireTriggers}. */
    public Migrator fireTriggers(boolean fire) {
        return with(options().with(Flag.FIRE_TRIGGERS, fire));
    }

    /** Whether a revert or an online rollback also drops the public IDs that were added. By default they stay, for URLs. */
    public Migrator dropPublicIds(boolean drop) {
        return with(options().with(Flag.DROP_PUBLIC_IDS, drop));
    }

    /** Whether a revert gives the tables with {@link Rekey#widenOnly} an {@code integer} key again. By default they stay wide. */
    public Migrator narrow(boolean narrow) {
        return with(options().with(Flag.NARROW, narrow));
    }

    RunOptions options() {
        return engine.options();
    }

    Migrator with(RunOptions options) {
        return new Migrator(engine.with(options));
    }
}
