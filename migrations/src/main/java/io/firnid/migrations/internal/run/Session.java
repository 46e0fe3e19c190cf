package io.firnid.migrations.internal.run;

import static io.firnid.migrations.internal.sql.SqlText.concat;
import static io.firnid.migrations.internal.sql.SqlText.join;

import io.firnid.jdbc.internal.Sql;
import io.firnid.migrations.Phase;
import io.firnid.migrations.Progress;
import io.firnid.migrations.internal.finding.BlockedException;
import io.firnid.migrations.internal.finding.Check;
import io.firnid.migrations.internal.finding.Code;
import io.firnid.migrations.internal.finding.RuleFinding;
import io.firnid.migrations.internal.plan.SessionSettings;
import io.firnid.migrations.internal.rules.TenantRules;
import io.firnid.migrations.internal.schema.Schema;
import io.firnid.migrations.internal.schema.SchemaReader;
import io.firnid.migrations.internal.schema.Tenants;
import io.firnid.migrations.internal.spec.Option;
import io.firnid.migrations.internal.spec.RunOptions;
import io.firnid.migrations.internal.spec.TableRequest;
import io.firnid.migrations.internal.spec.Tenant;
import io.firnid.migrations.internal.sql.Database;
import io.firnid.migrations.report.Plan;
import io.firnid.migrations.report.Step;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One call on one connection: its snapshots, its checks of rows, and what to say if it fails. */
public final class Session implements AutoCloseable {
    /** Flyway's lock is keyed "Flyway" plus a 32-bit hash; in its transactional form its holder keeps a snapshot. */
    private static final String FLYWAY_SNAPSHOT = """
            SELECT EXISTS (SELECT FROM pg_locks l JOIN pg_stat_activity a ON a.pid = l.pid
                           WHERE l.locktype = 'advisory' AND l.granted AND l.objsubid = 1 AND l.classid::bigint BETWEEN 18027 AND 18029
                             AND a.datname = current_database() AND a.pid <> pg_backend_pid() AND a.backend_xmin IS NOT NULL)""";

    public final Database database;
    final Progress progress;
    final RunnerLocks locks;
    final RunNotes notes;

    /** Those that were given, and then those of the stored run. */
    public RunOptions options;

    /** The last phase that the call is to reach; null for a rollback. */
    @Nullable
    Phase goal;

    final RunOptions given;

    private @Nullable String callersPath;

    /** What the run was doing last, to follow "Failed while". */
    String doing = "reading the database";

    /** Whether a failure would leave part of the work done. */
    boolean committed;

    /** How long a lock is waited for, and whether that is the patience of a run beside the application. */
    Duration lockWait;

    boolean patient;

    private int number;
    private int total;

    public Session(Connection connection, RunOptions options, Progress progress) {
        this.database = new Database(connection);
        this.options = options;
        this.progress = progress;
        this.given = options;
        this.lockWait = options.lockTimeout();
        this.locks = new RunnerLocks(database);
        this.notes = new RunNotes(this);
    }

    /** Readies the session for a call, or for the next run of one. A tenant's schema leads the search path. */
    public void begin() throws SQLException {
        restorePath();
        options = given;
        lockWait = given.lockTimeout();
        patient = false;
        notes.release();
        Tenant tenant = given.tenant();
        if (tenant != null) {
            List<String> shared = database.texts("SELECT pg_catalog.unnest(pg_catalog.current_schemas(false))").stream()
                    .filter(tenant.shared()::contains)
                    .toList();
            usePath(join(concat(List.of(tenant.schema()), shared), Sql::identifier));
        }
    }

    void usePath(String path) throws SQLException {
        if (callersPath == null) {
            callersPath = database.text("SHOW search_path");
        }
        database.text("SELECT pg_catalog.set_config('search_path', ?, ?)", path, database.inTransaction());
    }

    @Override
    public void close() throws SQLException {
        restorePath();
        if (!database.connection().isClosed()) {
            locks.stopFollowing();
        }
    }

    private void restorePath() throws SQLException {
        if (callersPath != null && !database.connection().isClosed()) {
            usePath(callersPath);
        }
        callersPath = null;
    }

    public void requirePostgres() throws SQLException {
        String product = database.connection().getMetaData().getDatabaseProductName();
        if (!product.equals("PostgreSQL")) {
            throw new BlockedException(
                    Code.CONNECTION.of(
                            product,
                            "Firnid's migrations need PostgreSQL, and this database is " + product + ".",
                            "In tests, use PostgreSQL too, or turn migrations off (spring.flyway.enabled=false or spring.liquibase.enabled=false) and let Hibernate generate the schema."));
        }
    }

    public Schema snapshot(List<TableRequest> requests) throws SQLException {
        Tenant tenant = options.tenant();
        boolean changesValues = requests.stream()
                .anyMatch(request -> !request.has(Option.WIDEN_ONLY) || options.is(RunOptions.Flag.REVERT));
        boolean whole = tenant == null || (tenant.sharesKeys() && changesValues);
        List<String> schemas = tenant == null || whole ? List.of() : concat(List.of(tenant.schema()), tenant.shared());
        Schema schema = database.leavingNoTrace(() -> {
            database.set("lock_timeout", String.valueOf(lockWait.toMillis()));
            database.execute(SessionSettings.NO_IDLING);
            Schema part = SchemaReader.read(database, requests, options.space().namespace(), schemas);
            // A schema that matches but lacks the tables is no tenant like the others, and may hold their keys.
            List<String> odd = whole || !changesValues
                    ? List.of()
                    : Tenants.lacking(
                            database,
                            requests.stream()
                                    .flatMap(request -> part.find(request.table()).stream())
                                    .toList());
            return schemas.containsAll(odd)
                    ? part
                    : SchemaReader.read(database, requests, options.space().namespace(), concat(schemas, odd));
        });
        if (tenant != null) {
            TenantRules.requireInside(schema, tenant, requests);
        }
        return schema;
    }

    /** Reads the user's rows. With row security off, the server raises an error where it would hide some. */
    public <T> T reading(Database.SqlWork<T> work) throws SQLException {
        return database.leavingNoTrace(() -> {
            database.execute(SessionSettings.statement(lockWait, true) + ";" + SessionSettings.UTC);
            return work.run();
        });
    }

    /** What the checks find in the rows. */
    public List<RuleFinding> examine(List<Check> checks) throws SQLException {
        List<RuleFinding> found = new ArrayList<>();
        for (Check check : checks) {
            found.addAll(database.list(
                    check.query(), row -> check.code().of(check.subject(), row.getString(1), row.getString(2))));
        }
        return found;
    }

    boolean flywayHoldsSnapshot() throws SQLException {
        return options.is(RunOptions.Flag.AT_STARTUP) && database.holds(FLYWAY_SNAPSHOT);
    }

    void announce(Plan plan) {
        number = 0;
        total = plan.steps().size();
        progress.planned(plan);
    }

    void starting(Step step) {
        doing = "in the step \"" + step.description() + "\"";
        progress.starting(++number, Math.max(number, total), step);
    }

    String position() {
        return number + " of " + Math.max(number, total);
    }

    boolean readCommitted() throws SQLException {
        return !database.inTransaction()
                || database.text("SHOW transaction_isolation").startsWith("read ");
    }

    void requireReadCommitted() throws SQLException {
        if (!readCommitted()) {
            throw new BlockedException(Code.CONNECTION.of(
                    "isolation",
                    "The migration would run in a REPEATABLE READ or SERIALIZABLE transaction, whose snapshot hides the rows that others commit before it has its locks.",
                    "Run it under READ COMMITTED, or with autocommit on."));
        }
    }

    void remaining(int steps) {
        total = number + steps;
    }

    /** Whether a refusal can still say that nothing was changed. */
    public boolean untouched() {
        return !committed;
    }

    /** The message for a failure: what was being done, why it failed, and where that leaves the database. */
    public String explain(String reason) {
        String outcome = committed
                ? "What is done is kept: run it again to continue."
                : doing.equals("committing")
                        ? "Run it again: it passes at once if the commit arrived."
                        : "Nothing was changed.";
        return "Failed while " + doing + ": " + reason.replaceFirst("\\.$", "") + ". " + outcome;
    }

    public String explain(SQLException failure) {
        return explain(reason(failure));
    }

    String reason(SQLException failure) {
        return switch (String.valueOf(failure.getSQLState())) {
            case "55P03" ->
                patient
                        ? "another session's transaction or lock outlasted the patience of "
                                + lockWait.toMillis() / 1000.0 + " s" + longTransactions()
                                + ". End it, or allow more patience"
                        : "another session held a lock for more than " + lockWait.toMillis() + " ms"
                                + longTransactions()
                                + ". Stop the sessions that use these tables, or allow a longer lock timeout";
            case "53200" ->
                Database.reason(failure)
                        + ". If the run locks many tables, raise max_locks_per_transaction and restart the server";
            default -> Database.reason(failure);
        };
    }

    /** The server does not say who outlasted a wait, but that one has been open for as long. */
    private String longTransactions() {
        try {
            String sessions = database.leavingNoTrace(() -> Backend.sessions(database, """
                    SELECT pid FROM pg_catalog.pg_stat_activity JOIN pg_catalog.pg_locks USING (pid)
                    WHERE datname = current_database() AND pid <> pg_backend_pid() AND granted AND relation >= 16384
                      AND coalesce(xact_start < clock_timestamp() - ? * interval '1 millisecond', true)""", lockWait.toMillis()));
            return sessions.isEmpty() ? "" : " (process IDs that have been open for as long: " + sessions + ")";
        } catch (SQLException e) {
            return "";
        }
    }
}
