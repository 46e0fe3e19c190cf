package io.firnid.migrations.internal.run;

import io.firnid.migrations.Phase;
import io.firnid.migrations.internal.finding.BlockedException;
import io.firnid.migrations.internal.finding.Code;
import io.firnid.migrations.internal.finding.RuleFinding;
import io.firnid.migrations.internal.finding.Way;
import io.firnid.migrations.internal.model.KeyChange;
import io.firnid.migrations.internal.model.Migration;
import io.firnid.migrations.internal.plan.OldSnapshots;
import io.firnid.migrations.internal.plan.PlanDraft;
import io.firnid.migrations.internal.plan.PlanStep;
import io.firnid.migrations.internal.plan.SessionSettings;
import io.firnid.migrations.internal.schema.Schema;
import io.firnid.migrations.internal.schema.SchemaReader;
import io.firnid.migrations.internal.spec.Pace;
import io.firnid.migrations.internal.spec.RunOptions;
import io.firnid.migrations.internal.spec.TableRequest;
import io.firnid.migrations.internal.sql.Database;
import io.firnid.migrations.internal.state.RunState;
import io.firnid.migrations.report.Finding;
import io.firnid.migrations.report.Plan;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/** Takes a request to its plan and through it: as one transaction, or as a {@link PhasedRun}. */
public final class Runner {

    private static final int DEADLOCKS = 4;

    private final Session session;
    private final Database database;
    private final RunOptions options;
    private final List<TableRequest> requests;
    private final CheckedPlanning planning;
    private final Reports reports;

    public Runner(Session session, List<TableRequest> requests) {
        this.session = session;
        this.database = session.database;
        this.options = session.options;
        this.requests = requests;
        this.planning = new CheckedPlanning(session, requests);
        this.reports = new Reports(session);
    }

    /** A dry run: the plan, once its checks of the rows have passed. */
    public Plan plan(Function<Schema, PlanDraft> planner) throws SQLException {
        PlanDraft draft = planning.trial(planning.plan(planner));
        List<RuleFinding> findings = new ArrayList<>(planning.refuseIfBlocked(draft, true));
        if (draft.steps().stream().anyMatch(PlanStep.AwaitSnapshots.class::isInstance)
                && draft.migration().hasRows()) {
            session.reading(() -> session.examine(List.of(OldSnapshots.check())))
                    .forEach(found -> findings.add(found.blockingIf(false)));
        }

        return reports.plan(draft, findings, new TimeEstimate(session, reports, draft).whole());
    }

    /**
     * Refuses now what the run would refuse, for a call that must not change some of its tables and then stop.
     *
     * @param thorough whether to try the user's SQL and to check the rows too
     */
    public Plan check(Function<Schema, PlanDraft> planner, boolean thorough) throws SQLException {
        PlanDraft draft = planning.plan(planner);
        RunState state = draft.state();
        Plan plan = reports.plan(
                draft,
                planning.refuseIfBlocked(
                        thorough ? planning.trial(draft) : draft,
                        thorough && (state == null || !state.reached(Phase.EXPAND))));
        if (state == null) {
            requireSmallEnough(plan);
        } else if (options.is(RunOptions.Flag.AT_STARTUP)) {
            new PhasedRun(session, planning, reports, planner, options.cutoverPace())
                    .requirePossibleHere(draft, database.inTransaction() && !mayEndTransaction());
        }
        return plan;
    }

    /** The stored run, if there is one. A request that contradicts it is refused. */
    public Optional<RunState> checkSame() throws SQLException {
        Optional<RunState> state = prepared();
        if (state.isPresent()) {
            BlockedException.ifBlocked(planning.plan(this::preparation).findings().stream()
                    .filter(finding -> finding.kind() == Code.DIFFERENT_REQUEST)
                    .toList());
        }
        return state;
    }

    /** The cutover if the tables are prepared or are to be, and otherwise the in-place run. */
    public PlanDraft migration(Schema schema) {
        return driver(schema).underWay(Way.PREPARED).isPresent() || isTooLarge(schema)
                ? driver(schema).plan(Way.PREPARED, Phase.SWITCH)
                : driver(schema).inPlace();
    }

    public PlanDraft preparation(Schema schema) {
        return driver(schema).plan(Way.PREPARED, Phase.CONSTRAIN);
    }

    public Function<Schema, PlanDraft> online(Phase through) {
        return schema -> driver(schema).plan(Way.ONLINE, through);
    }

    private Driver driver(Schema schema) {
        return new Driver(schema, requests, options);
    }

    /** Whether a rewrite would lock for more than about a second, and the caller has not asked for that. */
    private boolean isTooLarge(Schema schema) {
        if (!options.is(RunOptions.Flag.PREPARE_IF_LARGE)) {
            return false;
        }
        Migration migration = driver(schema).resolve(Way.IN_PLACE);
        return Schema.isLarge(Stream.concat(
                        migration.rewritten().stream().map(tree -> tree.get(0)),
                        migration.keys().stream().map(KeyChange::table))
                .distinct()
                .mapToLong(schema::bytes)
                .sum());
    }

    /** Does what a preparation lacks. One with helper columns is removed first. */
    public Plan prepare() throws SQLException {
        if (prepared().filter(RunState::hasHelperColumns).isPresent()) {
            runInPhases(this::preparation, options.preparingPace());
        }
        return runInPhases(this::preparation, options.preparingPace());
    }

    private Optional<RunState> prepared() throws SQLException {
        return SchemaReader.hasStoredRun(database)
                ? driver(session.snapshot(List.of())).underWay(Way.PREPARED)
                : Optional.empty();
    }

    /** One turn at keeping a preparation up to date; false if it is cut over or rolled back. Between turns another runner can take over. */
    public boolean follow() throws SQLException {
        Function<Schema, PlanDraft> planner =
                schema -> new Driver(schema, requests, options.with(RunOptions.Flag.FOLLOW, true))
                        .plan(Way.PREPARED, Phase.CONSTRAIN);
        PlanDraft draft = planning.plan(planner);
        if (draft.state() == null) {
            return false;
        }
        if (draft.steps().stream().allMatch(PlanStep::routine)
                && draft.findings().stream().noneMatch(found -> found.severity() == Finding.Severity.ERROR)) {
            new PhasedRun(session, planning, reports, planner, options.preparingPace()).drain(draft);
        } else {
            runInPhases(planner, options.preparingPace());
        }
        return true;
    }

    /** Migrates the tables, or reverts them if the options say so. */
    @SuppressWarnings("try") // the locks are only held, so that the run never looks dead between its two halves
    public Plan migrate() throws SQLException {
        Optional<RunState> state = prepared();
        if (state.filter(RunState::hasHelperColumns).isPresent() && options.is(RunOptions.Flag.AT_STARTUP)) {
            throw new BlockedException(Code.NOT_PREPARED.of(
                    state.get().name(),
                    "An earlier release of Firnid has prepared these tables with helper columns.",
                    "Run `firnid prepare` again."));
        }
        boolean begins = state.map(RunState::hasHelperColumns).orElse(false)
                || (state.isEmpty()
                        && options.is(RunOptions.Flag.PREPARE_IF_LARGE)
                        && isTooLarge(session.snapshot(requests)));
        Optional<Plan> plan = Optional.empty();
        if (begins
                || (state.filter(found -> !found.reached(Phase.CONSTRAIN)).isPresent()
                        && !database.inTransaction()
                        && !options.is(RunOptions.Flag.AT_STARTUP))) {
            try (RunnerLocks unused = session.locks.open()) {
                prepare();
                plan = cutOver();
            }
        } else if (state.isPresent()) {
            plan = mayEndTransaction() ? cutOverOutsideTransaction() : cutOver();
        }
        return plan.isPresent() ? plan.get() : rewrite(schema -> driver(schema).inPlace());
    }

    /** Flyway's transaction may be ended early while it holds nothing, since a migration that is done passes at once. */
    private boolean mayEndTransaction() throws SQLException {
        return options.is(RunOptions.Flag.OWNS_TRANSACTION)
                && database.inTransaction()
                && database.holds("SELECT pg_catalog.pg_current_xact_id_if_assigned() IS NULL");
    }

    private Optional<Plan> cutOver() throws SQLException {
        return new PhasedRun(session, planning, reports, this::migration, options.cutoverPace()).run();
    }

    private Optional<Plan> cutOverOutsideTransaction() throws SQLException {
        Connection connection = database.connection();
        connection.commit();
        connection.setAutoCommit(true);
        try {
            return cutOver();
        } finally {
            if (!connection.isClosed()) {
                connection.setAutoCommit(false);
            }
        }
    }

    /** The application takes its locks in an order of its own. A deadlock has changed nothing, so the run tries again. */
    private Plan rewrite(Function<Schema, PlanDraft> planner) throws SQLException {
        for (int attempt = 1; ; attempt++) {
            try {
                return rewriteOnce(planner);
            } catch (SQLException e) {
                if (!"40P01".equals(e.getSQLState()) || attempt == DEADLOCKS || database.inTransaction()) {
                    throw e;
                }
            }
        }
    }

    /** Runs a plan as one transaction, or inside the caller's. */
    private Plan rewriteOnce(Function<Schema, PlanDraft> planner) throws SQLException {
        if (!session.readCommitted() && mayEndTransaction()) {
            database.connection().commit();
            database.execute("SET TRANSACTION ISOLATION LEVEL READ COMMITTED");
        }
        boolean own = !database.inTransaction();
        return database.atomically(() -> {
            SavedSettings saved = new SavedSettings(database);
            database.execute(SessionSettings.statement(options.lockTimeout(), true));
            session.doing = "waiting for another migration";
            database.execute("SELECT pg_catalog.pg_advisory_xact_lock(1718186606, 100)");
            PlanDraft draft = planning.trial(planning.plan(planner));
            Plan plan = reports.plan(draft, planning.refuseIfBlocked(draft, false));
            if (!plan.nothingToDo()) {
                session.requireReadCommitted();
                requireSmallEnough(plan);
                if (own || options.is(RunOptions.Flag.AT_STARTUP)) {
                    saved.keepIdleTimeout();
                }
                session.doing = "waiting for older snapshots";
                for (PlanStep wait : draft.steps().stream()
                        .filter(PlanStep.AwaitSnapshots.class::isInstance)
                        .limit(1)
                        .toList()) {
                    database.execute(String.join(";", wait.statements()));
                }
                session.doing = "locking " + String.join(", ", plan.locks());
                database.execute(String.join(";\n", draft.locks().statements()));
                // Only now can nobody add a foreign key or a view that the plan would miss.
                draft = planning.plan(planner);
                plan = reports.plan(draft, planning.refuseIfBlocked(draft, false));
                session.announce(plan);
                Executor executor = new Executor(session, options.cutoverPace(), null);
                for (PlanStep step : draft.steps()) {
                    session.starting(step);
                    executor.run(step, Optional::empty);
                }
            }
            saved.close();
            session.doing = "committing";
            return plan;
        });
    }

    /** Runs a plan that commits as it goes, which needs a connection of its own. */
    public Plan runInPhases(Function<Schema, PlanDraft> planner, Pace pace) throws SQLException {
        if (database.inTransaction()) {
            throw new BlockedException(Code.CONNECTION.of(
                    "autocommit",
                    "This run commits as it goes, but the connection is in a transaction.",
                    "Turn autocommit on; under Flyway, leave flyway.group off."));
        }
        return new PhasedRun(session, planning, reports, planner, pace).run().orElseThrow();
    }

    private void requireSmallEnough(Plan plan) {
        long rows = plan.tables().stream().mapToLong(Plan.TableChange::rows).sum();
        if (rows > options.maxRows()) {
            throw new BlockedException(
                    Code.TOO_MANY_ROWS.of(
                            "rows",
                            "The run would lock and rewrite " + rows + " rows, more than the " + options.maxRows()
                                    + " allowed at start-up, where a probe could kill it.",
                            "Run `firnid prepare` with the same options first, and this migration only swaps names. Or run `firnid migrate` first, use the online mode, or override maxRows()."));
        }
    }
}
