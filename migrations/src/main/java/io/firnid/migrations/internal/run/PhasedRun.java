package io.firnid.migrations.internal.run;

import static io.firnid.migrations.internal.sql.SqlText.concat;
import static io.firnid.migrations.internal.sql.SqlText.join;
import static java.util.Objects.requireNonNull;

import io.firnid.migrations.Phase;
import io.firnid.migrations.internal.finding.BlockedException;
import io.firnid.migrations.internal.finding.Code;
import io.firnid.migrations.internal.finding.RuleFinding;
import io.firnid.migrations.internal.plan.PlanDraft;
import io.firnid.migrations.internal.plan.PlanStep;
import io.firnid.migrations.internal.plan.SessionSettings;
import io.firnid.migrations.internal.schema.Schema;
import io.firnid.migrations.internal.schema.Table;
import io.firnid.migrations.internal.spec.Pace;
import io.firnid.migrations.internal.spec.RunOptions;
import io.firnid.migrations.internal.sql.Database;
import io.firnid.migrations.internal.state.RunState;
import io.firnid.migrations.report.Plan;
import io.firnid.migrations.report.Step;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A run that commits as it goes. It runs one phase, and plans the rest again from the schema as that left it. */
final class PhasedRun {

    /** How often a phase is planned anew before the run gives up on a schema that keeps changing. */
    private static final int ROUNDS = 5;

    private final Session session;
    private final Database database;
    private final RunOptions options;
    private final CheckedPlanning planning;
    private final Reports reports;
    private final Function<Schema, PlanDraft> planner;
    private final Pace pace;

    PhasedRun(
            Session session,
            CheckedPlanning planning,
            Reports reports,
            Function<Schema, PlanDraft> planner,
            Pace pace) {
        this.session = session;
        this.database = session.database;
        this.options = session.options;
        this.planning = planning;
        this.reports = reports;
        this.planner = planner;
        this.pace = pace;
    }

    /** Empty if the work turns out to be an in-place run's, because what was prepared has been rolled back meanwhile. */
    Optional<Plan> run() throws SQLException {
        session.lockWait = pace.patience();
        session.patient = true;
        boolean joined = database.inTransaction();
        try (SavedSettings saved = new SavedSettings(database);
                RunnerLocks locks = session.locks.open()) {
            database.execute(SessionSettings.statement(pace.patience(), joined));
            Database.SqlWork<Optional<Plan>> work = () -> {
                PlanDraft draft = planExclusively(locks);
                if (draft.state() == null && !draft.stages().isEmpty()) {
                    return Optional.empty();
                }
                draft = planning.trial(draft);
                List<RuleFinding> findings = planning.refuseIfBlocked(
                        draft, draft.state() == null || !draft.state().reached(Phase.EXPAND));
                Plan plan = reports.plan(draft, findings);
                if (!draft.stages().isEmpty()) {
                    requirePossibleHere(draft, joined);
                    if (options.is(RunOptions.Flag.AT_STARTUP)) {
                        saved.keepIdleTimeout();
                    }
                    session.announce(plan);
                    follow(draft, plan, joined);
                } else if (draft.state() != null
                        && locks.take(RunnerLocks.of(draft.schema(), draft.state(), List.of()))
                        && exists(draft.state())) {
                    // The work is done, so an earlier runner's failure or death is no trouble any more.
                    session.notes.claim(draft);
                }
                return Optional.of(plan);
            };
            try {
                return joined ? database.atomically(work) : work.run();
            } catch (SQLException | RuntimeException e) {
                session.notes.failed(e);
                throw e;
            }
        }
    }

    /** Runs the routine steps of a plan, unless another runner is at work. If the plan is stale, the next one will show it. */
    @SuppressWarnings("try") // the settings are only held
    void drain(PlanDraft draft) throws SQLException {
        RunState state = requireNonNull(draft.state());
        try (SavedSettings unused = new SavedSettings(database);
                RunnerLocks locks = session.locks.open()) {
            database.execute(SessionSettings.statement(pace.patience(), false));
            session.doing = "draining the log";
            List<Long> tables = RunnerLocks.of(draft.schema(), state, List.of());
            // One lock is enough to be seen, and the run's own table is the last.
            locks.follow(tables.get(tables.size() - 1));
            if (state.entry(RunState.SETTINGS, "").is("paused") || !locks.take(tables) || !exists(state)) {
                return;
            }
            for (PlanStep step : draft.steps()) {
                new Executor(session, pace, state).run(step, Optional::empty);
            }
            session.notes.followed(state);
        }
    }

    /** Plans once no other runner is at work on the tables. Whether there is any work is known only from a plan. */
    private PlanDraft planExclusively(RunnerLocks locks) throws SQLException {
        Backoff backoff = new Backoff(pace);
        for (boolean first = true; ; first = false) {
            PlanDraft seen = planning.plan(planner);
            RunState state = seen.state();
            if (state == null || seen.stages().isEmpty()) {
                return seen;
            }
            List<Long> wanted = RunnerLocks.of(
                    seen.schema(),
                    state,
                    concat(seen.migration().named(), seen.changes().keySet()));
            if (locks.take(wanted)) {
                PlanDraft draft = planning.plan(planner);
                // The runner before may have made the run's table, or swapped the others, since the first look.
                if (draft.state() == null || locks.take(RunnerLocks.of(draft.schema(), draft.state(), List.of()))) {
                    return draft;
                }
            }
            String tables = join(seen.migration().named(), Table::label);
            if (first) {
                session.progress.note("Another runner is at work on " + tables + ". Waiting for it."
                        + RunnerLocks.holder(database, wanted)
                                .map(pid ->
                                        " It has the process ID " + pid + ", and `firnid status` shows what it does.")
                                .orElse(""));
            }
            session.doing = "waiting for another runner";
            backoff.pause("another runner worked on " + tables);
        }
    }

    private void follow(PlanDraft first, Plan plan, boolean joined) throws SQLException {
        RunState state = requireNonNull(first.state());
        Executor executor = new Executor(session, pace, state);
        PlanDraft draft = first;
        if (exists(state)) {
            session.notes.claim(draft);
        }
        for (int rounds = 1; ; ) {
            PlanDraft.Stage stage = draft.stages().get(0);
            Phase phase = stage.phase();
            List<String> notes = pendingNotes(draft, plan);
            boolean finished = true;
            boolean decided = false;
            boolean swaps = stage.steps().stream()
                    .anyMatch(step -> step instanceof PlanStep.Locked locked && locked.decisive());
            for (int i = 0; finished && !decided && i < stage.steps().size(); i++) {
                PlanStep step = stage.steps().get(i);
                if (phase == Phase.CONTRACT
                        && draft.cutsOver()
                        && step.slow()
                        && options.is(RunOptions.Flag.AT_STARTUP)) {
                    session.progress.note("The cutover has committed. Its step \"" + step.description()
                            + "\" would delay the start. To finish, run the command that `firnid status` shows.");
                    database.execute(state.note(Map.of("activity", "")));
                    return;
                }
                Step shown = Reports.shown(draft, stage, step);
                boolean stored = exists(state);
                // Within a cutover the writers may be in step, which must not last.
                if (stored && (i == 0 || !swaps)) {
                    session.notes.awaitUnpaused(pace);
                }
                session.starting(shown);
                if (stored) {
                    database.execute(String.join(
                            ";\n",
                            concat(
                                    notes,
                                    List.of(state.moved(Map.of(
                                            "activity",
                                            shown.description(),
                                            "step",
                                            session.position(),
                                            "part",
                                            ""))))));
                    notes = List.of();
                }
                // A look at the rows changes nothing, and neither does a transaction that the caller will roll back.
                session.committed |= !joined && !step.routine();
                finished = (stored || !(step instanceof PlanStep.Statements))
                        ? executor.run(step, () -> finalLockedStep(phase))
                        : begin(executor, step, draft);
                decided = finished && step instanceof PlanStep.Locked locked && locked.decisive();
            }
            if (!exists(state)) {
                session.notes.release();
                return;
            }
            if (finished && !decided) {
                database.execute(state.moved(
                        phase == null ? Map.of("activity", "") : Map.of("phase", phase.name(), "activity", "")));
                if (draft.stages().size() == 1 && !draft.cutsOver()) {
                    return;
                }
            } else if (!finished && ++rounds > ROUNDS) {
                throw new SQLException(
                        "it was tried " + ROUNDS + " times. The last time, "
                                + Database.reason(requireNonNull(executor.staleness())),
                        Backoff.UNSETTLED);
            }
            draft = planning.plan(planner);
            planning.refuseIfBlocked(draft, false);
            if (draft.stages().isEmpty()) {
                return;
            }
            requirePossibleHere(draft, joined);
            session.remaining(draft.steps().size());
        }
    }

    /** A step that makes the run's table commits together with the claim, so that no stored run lacks its options or looks dead. */
    private boolean begin(Executor executor, PlanStep step, PlanDraft draft) throws SQLException {
        boolean joined = database.inTransaction();
        RunState state = requireNonNull(draft.state());
        boolean finished = database.atomically(() -> {
            boolean done = executor.run(step, Optional::empty);
            if (exists(state)) {
                session.notes.claim(draft);
            }
            return done;
        });
        if (!joined && exists(state)) {
            session.locks.take(List.of(database.number("SELECT ?::regclass::oid", state.sql())));
        }
        return finished;
    }

    /** What the state has yet to hold: the blockers that were accepted, so that a later run need not be told again. */
    private List<String> pendingNotes(PlanDraft draft, Plan plan) {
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
    private Optional<PlanStep.Locked> finalLockedStep(@Nullable Phase phase) throws SQLException {
        String doing = session.doing;
        PlanDraft draft = planning.plan(planner);
        session.doing = doing;
        BlockedException.ifBlocked(planning.accepted(draft).apply(draft.findings()));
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
    void requirePossibleHere(PlanDraft draft, boolean joined) throws SQLException {
        if (draft.cutsOver()) {
            session.requireReadCommitted();
            boolean complete = requireNonNull(draft.state()).reached(Phase.CONSTRAIN);
            boolean flyway = options.is(RunOptions.Flag.AT_STARTUP);
            Optional<PlanStep> missing = draft.stages().stream()
                    .filter(stage -> stage.phase() != Phase.CONTRACT)
                    .flatMap(stage -> stage.steps().stream())
                    .filter(step -> !step.routine() && !(step instanceof PlanStep.Locked locked && locked.decisive()))
                    .filter(step -> joined || (flyway && (!complete || step.slow())))
                    .findFirst();
            if (missing.isPresent()) {
                String tables = join(draft.migration().named(), Table::label);
                throw new BlockedException(Code.NOT_PREPARED.of(
                        tables,
                        "The preparation of " + tables
                                + (complete ? " no longer matches the schema" : " is not complete")
                                + ". It lacks the step \"" + missing.get().description()
                                + "\", which cannot be done at start-up or inside a transaction.",
                        "Run `firnid prepare` again, or roll it back."));
            }
        } else if (draft.steps().stream().anyMatch(PlanStep.BuildIndex.class::isInstance)
                && session.flywayHoldsSnapshot()) {
            throw new BlockedException(
                    Code.CONNECTION.of(
                            "flyway",
                            "Flyway holds its lock in an open transaction, which would hang the build of an index that is missing.",
                            "Set flyway.postgresql.transactional.lock=false (in Spring Boot, spring.flyway.postgresql.transactional-lock=false) on every instance, or run `firnid migrate --online` first."));
        }
    }

    private boolean exists(RunState state) throws SQLException {
        return database.holds("SELECT pg_catalog.to_regclass(?) IS NOT NULL", state.sql());
    }
}
