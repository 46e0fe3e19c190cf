package io.firnid.migrations.internal.run;

import static io.firnid.migrations.internal.sql.Text.concat;
import static io.firnid.migrations.internal.sql.Text.join;
import static java.util.Objects.requireNonNull;

import io.firnid.migrations.Phase;
import io.firnid.migrations.internal.finding.Acceptance;
import io.firnid.migrations.internal.finding.Check;
import io.firnid.migrations.internal.finding.Code;
import io.firnid.migrations.internal.finding.Found;
import io.firnid.migrations.internal.finding.Refusal;
import io.firnid.migrations.internal.plan.Draft;
import io.firnid.migrations.internal.plan.PlanStep;
import io.firnid.migrations.internal.plan.SessionSettings;
import io.firnid.migrations.internal.plan.inplace.InPlacePlanner;
import io.firnid.migrations.internal.plan.prepared.PreparedPlanner;
import io.firnid.migrations.internal.schema.Schema;
import io.firnid.migrations.internal.schema.SchemaReader;
import io.firnid.migrations.internal.schema.Table;
import io.firnid.migrations.internal.spec.Pace;
import io.firnid.migrations.internal.spec.RunOptions;
import io.firnid.migrations.internal.spec.TableRequest;
import io.firnid.migrations.internal.sql.Database;
import io.firnid.migrations.internal.state.RunState;
import io.firnid.migrations.internal.trial.Trial;
import io.firnid.migrations.report.Plan;
import io.firnid.migrations.report.Step;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Takes a request from its first snapshot to its last step: plan, refuse or go on, run, and plan again. */
public final class Runner {
    /** How often a phase is planned anew before the run gives up on a schema that keeps changing. */
    private static final int ROUNDS = 5;

    private final Session session;
    private final Database database;
    private final RunOptions options;
    private final List<TableRequest> requests;
    private final Reports reports;
    private List<Found> tried = List.of();
    private int number;
    private int total;

    public Runner(Session session, List<TableRequest> requests) {
        this.session = session;
        this.database = session.database;
        this.options = session.options;
        this.requests = requests;
        this.reports = new Reports(session);
    }

    /** A dry run: the plan, once its checks of the rows have passed. */
    public Plan plan(Function<Schema, Draft> planner) throws SQLException {
        Draft draft = trial(look(planner));
        return reports.plan(draft, admit(draft, true));
    }

    /** The cutover if the tables are prepared, and otherwise the in-place run. */
    public Draft migration(Schema schema) {
        return PreparedPlanner.isUnderWay(schema, requests)
                ? PreparedPlanner.plan(schema, requests, options, true)
                : InPlacePlanner.plan(schema, requests, options);
    }

    public Plan migrate() throws SQLException {
        if (SchemaReader.anyPrepared(database) && PreparedPlanner.isUnderWay(session.snapshot(List.of()), requests)) {
            Optional<Plan> plan =
                    mayEndTransaction() ? outsideTransaction() : stepwise(this::migration, options.cutoverPace());
            if (plan.isPresent()) {
                return plan.get();
            }
        }
        return rewrite(schema -> InPlacePlanner.plan(schema, requests, options));
    }

    /** Flyway's transaction may be ended early while it holds nothing, since a migration that is done passes at once. */
    private boolean mayEndTransaction() throws SQLException {
        return options.is(RunOptions.Setting.OWNS_TRANSACTION)
                && database.inTransaction()
                && database.holds("SELECT pg_catalog.pg_current_xact_id_if_assigned() IS NULL");
    }

    private Optional<Plan> outsideTransaction() throws SQLException {
        Connection connection = database.connection();
        connection.commit();
        connection.setAutoCommit(true);
        try {
            return stepwise(this::migration, options.cutoverPace());
        } finally {
            if (!connection.isClosed()) {
                connection.setAutoCommit(false);
            }
        }
    }

    /** Runs a plan as one transaction, or inside the caller's. */
    public Plan rewrite(Function<Schema, Draft> planner) throws SQLException {
        if (!readCommitted() && mayEndTransaction()) {
            database.connection().commit();
            database.execute("SET TRANSACTION ISOLATION LEVEL READ COMMITTED");
        }
        return database.atomically(() -> {
            SavedSettings saved = new SavedSettings(database);
            database.execute(SessionSettings.statement(options.lockTimeout(), true));
            session.doing = "waiting for another migration";
            database.execute("SELECT pg_catalog.pg_advisory_xact_lock(1718186606, 100)");
            Draft draft = trial(look(planner));
            Plan plan = reports.plan(draft, admit(draft, false));
            if (!plan.nothingToDo()) {
                requireReadCommitted();
                requireSmallEnough(plan);
                session.doing = "locking " + String.join(", ", plan.locks());
                database.execute(String.join(";\n", draft.locks().statements()));
                // Only now can nobody add a foreign key or a view that the plan would miss.
                draft = look(planner);
                plan = reports.plan(draft, admit(draft, false));
                announce(plan);
                Executor executor = new Executor(session, options.cutoverPace(), null);
                for (PlanStep step : draft.steps()) {
                    starting(step);
                    executor.run(step, Optional::empty);
                }
            }
            saved.close();
            session.doing = "committing";
            return plan;
        });
    }

    /** Runs a plan that commits as it goes, which needs a connection of its own. */
    public Plan alone(Function<Schema, Draft> planner, Pace pace) throws SQLException {
        if (database.inTransaction()) {
            throw new Refusal(Code.CONNECTION.of(
                    "autocommit",
                    "This run commits as it goes, but the connection is in a transaction.",
                    "Turn autocommit on; under Flyway, leave flyway.group off."));
        }
        return stepwise(planner, pace).orElseThrow();
    }

    /** Empty if the work turns out to be an in-place run's, because what was prepared has been rolled back meanwhile. */
    private Optional<Plan> stepwise(Function<Schema, Draft> planner, Pace pace) throws SQLException {
        session.lockWait = pace.patience();
        session.patient = true;
        boolean joined = database.inTransaction();
        try (SavedSettings saved = new SavedSettings(database);
                RunnerLocks locks = new RunnerLocks(database)) {
            database.execute(SessionSettings.statement(pace.patience(), joined));
            Database.Work<Optional<Plan>> work = () -> {
                Draft draft = lookAlone(planner, pace, locks);
                if (draft.state() == null && !draft.stages().isEmpty()) {
                    return Optional.empty();
                }
                draft = trial(draft);
                List<Found> findings = admit(draft, true);
                Plan plan = reports.plan(draft, findings);
                if (!draft.stages().isEmpty()) {
                    requirePossibleHere(draft, joined);
                    announce(plan);
                    follow(draft, planner, pace, plan, joined);
                }
                return Optional.of(plan);
            };
            return joined ? database.atomically(work) : work.run();
        }
    }

    /** Plans once no other runner is at work on the tables. Whether there is any work is known only from a plan. */
    private Draft lookAlone(Function<Schema, Draft> planner, Pace pace, RunnerLocks locks) throws SQLException {
        Waiting waiting = new Waiting(pace);
        for (boolean first = true; ; first = false) {
            Draft seen = look(planner);
            RunState state = seen.state();
            if (state == null || seen.stages().isEmpty()) {
                return seen;
            }
            if (locks.take(new LinkedHashSet<>(
                    concat(seen.migration().named(), seen.changes().keySet(), state.tables(seen.schema()))))) {
                return look(planner);
            }
            String tables = join(seen.migration().named(), Table::label);
            if (first) {
                session.progress.note("Another runner is at work on " + tables + ". Waiting for it.");
            }
            session.doing = "waiting for another runner";
            waiting.pause("another runner worked on " + tables);
        }
    }

    /** Runs the first stage, and plans the rest again from the schema as that left it. */
    private void follow(Draft first, Function<Schema, Draft> planner, Pace pace, Plan plan, boolean joined)
            throws SQLException {
        RunState state = requireNonNull(first.state());
        Executor executor = new Executor(session, pace, state);
        Draft draft = first;
        for (int rounds = 1; ; ) {
            Draft.Stage stage = draft.stages().get(0);
            Phase phase = stage.phase();
            List<String> notes = pendingNotes(draft, plan);
            boolean finished = true;
            for (int i = 0; finished && i < stage.steps().size(); i++) {
                PlanStep step = stage.steps().get(i);
                Step shown = Reports.shown(draft, stage, step);
                starting(shown);
                if (exists(state)) {
                    database.execute(String.join(
                            ";\n", concat(notes, List.of(state.note(Map.of("activity", shown.description()))))));
                    notes = List.of();
                }
                // A look at the rows changes nothing, and neither does a transaction that the caller will roll back.
                session.committed |= !joined && !step.routine();
                finished = executor.run(step, () -> decisiveStep(planner, phase));
            }
            if (!exists(state)) {
                return;
            }
            if (finished) {
                database.execute(state.note(
                        phase == null ? Map.of("activity", "") : Map.of("phase", phase.name(), "activity", "")));
                if (draft.stages().size() == 1 && !draft.cutsOver()) {
                    return;
                }
            } else if (++rounds > ROUNDS) {
                throw new SQLException("the tables' definitions changed " + ROUNDS
                        + " times while their last step was being planned. Let the changes to the schema end first");
            }
            draft = look(planner);
            admit(draft, false);
            if (draft.stages().isEmpty()) {
                return;
            }
            requirePossibleHere(draft, joined);
            total = number + draft.steps().size();
        }
    }

    /** What the state has yet to hold: the blockers that were accepted, so that a later run need not be told again. */
    private List<String> pendingNotes(Draft draft, Plan plan) {
        RunState state = requireNonNull(draft.state());
        List<String> notes = new ArrayList<>(draft.findings().stream()
                .filter(finding ->
                        options.accepted().covers(finding) && !state.accepted().covers(finding))
                .map(finding -> state.put(RunState.ACCEPTED, finding.id(), Map.of("code", finding.code())))
                .toList());
        if (state.head().find("rows_total").isEmpty()) {
            notes.add(state.note(Map.of(
                    "rows_total",
                    plan.tables().stream().mapToLong(Plan.TableChange::rows).sum())));
        }
        return notes;
    }

    /** The last comparison: the decisive step as the schema calls for it now, if nothing else is missing. */
    private Optional<PlanStep.Locked> decisiveStep(Function<Schema, Draft> planner, @Nullable Phase phase)
            throws SQLException {
        String doing = session.doing;
        Draft draft = look(planner);
        session.doing = doing;
        Refusal.ifBlocked(accepted(draft).apply(draft.findings()));
        return draft.stages().stream()
                .limit(1)
                .filter(stage -> stage.phase() == phase)
                .flatMap(stage -> stage.steps().stream())
                .filter(step -> !step.routine())
                .limit(1)
                .flatMap(step -> step instanceof PlanStep.Locked locked && locked.decisive()
                        ? Stream.of(locked)
                        : Stream.empty())
                .findFirst();
    }

    /** Refuses the work that would hang under Flyway's lock, or keep the application out for the caller's whole transaction. */
    private void requirePossibleHere(Draft draft, boolean joined) throws SQLException {
        if (draft.cutsOver()) {
            requireReadCommitted();
            boolean complete = requireNonNull(draft.state()).reached(Phase.CONSTRAIN);
            boolean flyway = options.is(RunOptions.Setting.UNDER_FLYWAY);
            Optional<PlanStep> missing = draft.stages().stream()
                    .filter(stage -> stage.phase() != Phase.CONTRACT)
                    .flatMap(stage -> stage.steps().stream())
                    .filter(step -> !step.routine() && !(step instanceof PlanStep.Locked locked && locked.decisive()))
                    .filter(step -> joined
                            || (flyway && (!complete || (step instanceof PlanStep.BuildIndex build && !build.small()))))
                    .findFirst();
            if (missing.isPresent()) {
                String tables = join(draft.migration().named(), Table::label);
                throw new Refusal(Code.NOT_PREPARED.of(
                        tables,
                        "The preparation of " + tables
                                + (complete ? " no longer matches the schema" : " is not complete")
                                + ". It lacks the step \"" + missing.get().description()
                                + "\", which cannot be done at start-up or inside a transaction.",
                        "Run `firnid prepare` again, or roll it back."));
            }
        } else if (draft.steps().stream()
                        .anyMatch(step -> step instanceof PlanStep.BuildIndex
                                || (step instanceof PlanStep.Backfill && !step.routine()))
                && session.flywayHoldsSnapshot()) {
            throw new Refusal(
                    Code.CONNECTION.of(
                            "flyway",
                            "Flyway holds its lock in an open transaction, which would bloat the backfill and hang the index builds.",
                            "Set flyway.postgresql.transactional.lock=false (in Spring Boot, spring.flyway.postgresql.transactional-lock=false) on every instance, or run `firnid migrate --online` first."));
        }
    }

    private Draft look(Function<Schema, Draft> planner) throws SQLException {
        session.doing = "reading the database";
        return planner.apply(session.snapshot(requests)).with(tried);
    }

    /** Tries the user's SQL once, before any lock or write. Each later look keeps what that found. */
    private Draft trial(Draft draft) throws SQLException {
        if (draft.stages().isEmpty() && draft.findings().stream().noneMatch(Found::blocks)) {
            return draft;
        }
        session.doing = "trying the functions and views on the new keys";
        boolean contracts = draft.stages().stream().anyMatch(stage -> stage.phase() == Phase.CONTRACT);
        tried = Trial.before(database, draft.migration(), draft.state(), contracts, Trial.LIMIT);
        return draft.with(tried);
    }

    /**
     * The findings, or a refusal with every one that blocks. A run in place has the checks of the rows among its steps, so
     * it needs them here only to make a refusal complete.
     */
    private List<Found> admit(Draft draft, boolean checkRows) {
        List<Found> findings = new ArrayList<>(accepted(draft).apply(draft.findings()));
        for (Check check : checkRows || findings.stream().anyMatch(Found::blocks) ? draft.checks() : List.<Check>of()) {
            try {
                findings.addAll(session.reading(() -> session.examine(List.of(check))));
            } catch (SQLException e) {
                findings.add(check.code()
                        .of(check.subject(), "The data could not be checked: " + Database.reason(e) + ".", ""));
            }
        }
        Refusal.ifBlocked(findings);
        return findings;
    }

    private Acceptance accepted(Draft draft) {
        RunState state = draft.state();
        return state == null
                ? options.accepted()
                : options.accepted().plus(state.accepted().choices());
    }

    private void announce(Plan plan) {
        number = 0;
        total = plan.steps().size();
        session.progress.planned(plan);
    }

    private void starting(Step step) {
        session.doing = "in the step \"" + step.description() + "\"";
        session.progress.starting(++number, Math.max(number, total), step);
    }

    private boolean exists(RunState state) throws SQLException {
        return database.holds("SELECT pg_catalog.to_regclass(?) IS NOT NULL", state.sql());
    }

    private boolean readCommitted() throws SQLException {
        return !database.inTransaction()
                || database.text("SHOW transaction_isolation").startsWith("read ");
    }

    private void requireReadCommitted() throws SQLException {
        if (!readCommitted()) {
            throw new Refusal(Code.CONNECTION.of(
                    "isolation",
                    "The migration would run in a REPEATABLE READ or SERIALIZABLE transaction, whose snapshot hides the rows that others commit before it has its locks.",
                    "Run it under READ COMMITTED, or with autocommit on."));
        }
    }

    private void requireSmallEnough(Plan plan) {
        long rows = plan.tables().stream().mapToLong(Plan.TableChange::rows).sum();
        if (rows > options.maxRows()) {
            throw new Refusal(
                    Code.TOO_MANY_ROWS.of(
                            "rows",
                            "The run would lock and rewrite " + rows + " rows, more than the " + options.maxRows()
                                    + " allowed at start-up, where a probe could kill it.",
                            "Run `firnid prepare` with the same options first, and this migration only swaps names. Or run `firnid migrate` first, use the online mode, or override maxRows()."));
        }
    }
}
