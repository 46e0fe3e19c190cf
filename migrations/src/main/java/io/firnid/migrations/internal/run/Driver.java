package io.firnid.migrations.internal.run;

import static java.util.stream.Collectors.toMap;

import io.firnid.migrations.Phase;
import io.firnid.migrations.internal.finding.BlockedException;
import io.firnid.migrations.internal.finding.Check;
import io.firnid.migrations.internal.finding.Findings;
import io.firnid.migrations.internal.finding.Way;
import io.firnid.migrations.internal.model.AddedObjects;
import io.firnid.migrations.internal.model.HelperObjects;
import io.firnid.migrations.internal.model.Migration;
import io.firnid.migrations.internal.model.NameLookup;
import io.firnid.migrations.internal.model.OnlineResolver;
import io.firnid.migrations.internal.model.Resolver;
import io.firnid.migrations.internal.model.RevertResolver;
import io.firnid.migrations.internal.plan.ChangeDescriptions;
import io.firnid.migrations.internal.plan.PlanDraft;
import io.firnid.migrations.internal.plan.inplace.InPlacePlanner;
import io.firnid.migrations.internal.plan.online.OnlinePlanner;
import io.firnid.migrations.internal.plan.online.RollbackPlanner;
import io.firnid.migrations.internal.plan.prepared.AfterSwap;
import io.firnid.migrations.internal.plan.prepared.CopyPlanner;
import io.firnid.migrations.internal.plan.prepared.SubscriberSql;
import io.firnid.migrations.internal.rules.ReferenceChecks;
import io.firnid.migrations.internal.rules.RowChecks;
import io.firnid.migrations.internal.rules.Rules;
import io.firnid.migrations.internal.rules.RunRules;
import io.firnid.migrations.internal.schema.FreeNames;
import io.firnid.migrations.internal.schema.Schema;
import io.firnid.migrations.internal.schema.Table;
import io.firnid.migrations.internal.spec.RunOptions;
import io.firnid.migrations.internal.spec.TableRequest;
import io.firnid.migrations.internal.sql.SqlText;
import io.firnid.migrations.internal.state.RunState;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Takes a request from a snapshot to its plan, in any way: it resolves the names, runs the rules, and asks the planner. It needs no server. */
public record Driver(Schema schema, List<TableRequest> requests, RunOptions options) {
    /** The unfinished run of a way for which one of the tables was named. */
    public Optional<RunState> underWay(Way way) {
        List<Table> tables = requests.stream()
                .flatMap(request -> schema.find(request.table()).stream())
                .toList();
        return RunState.all(schema).stream()
                .filter(state -> state.way() == way && tables.stream().anyMatch(state::names))
                .findFirst();
    }

    public PlanDraft inPlace() {
        return plan(Way.IN_PLACE, Phase.CONTRACT);
    }

    /** The plan up to a phase. That of a prepared run is {@link Phase#CONSTRAIN}, or {@link Phase#SWITCH} for its cutover */
    public PlanDraft plan(Way way, Phase through) {
        Findings findings = new Findings(way);
        Map<Table, TableRequest> named = new NameLookup(schema, findings).tables(requests);
        Migration nothing = new Migration(schema, way, named, List.of(), List.of());
        Optional<RunState> found = underWay(way);
        Rules.requireNamesKept(schema, named.keySet(), findings);
        found.ifPresent(state -> RunRules.requireSame(schema, state, named, options, findings));
        if (options.is(RunOptions.Flag.FOLLOW)
                && found.filter(state -> !state.swapped()).isEmpty()) {
            return draft(nothing, new Findings(way), null, List.of(), PlanDraft.Steps.NONE);
        }
        if (found.filter(RunState::committed).isPresent()) {
            return draft(
                    nothing,
                    findings,
                    found.get(),
                    List.of(),
                    PlanDraft.Steps.of(
                            List.of(new PlanDraft.Stage(Phase.CONTRACT, AfterSwap.steps(schema, found.get())))));
        }
        if (way == Way.PREPARED && found.filter(RunState::hasHelperColumns).isPresent()) {
            return rollback(true);
        }
        Migration migration = resolve(way, named, found, findings);
        if (way != Way.IN_PLACE
                && ((migration.isEmpty() && (way == Way.ONLINE || found.isEmpty())) || isPast(found, through))) {
            return draft(migration, findings, null, List.of(), PlanDraft.Steps.NONE);
        }
        HelperObjects helpers = way == Way.IN_PLACE ? null : helpers(migration, found, findings);
        RunState state = helpers == null ? null : helpers.state();
        Rules.check(migration, helpers, through, findings);
        List<Check> checks = checks(migration, state);
        List<Check> early = helpers == null && !Rules.withRowSecurity(migration).isEmpty() ? List.of() : checks;
        if (findings.hasErrors() || (helpers == null && migration.isEmpty())) {
            return draft(migration, findings, state, early, PlanDraft.Steps.NONE);
        }
        PlanDraft.Steps steps;
        if (helpers == null) {
            steps = InPlacePlanner.plan(migration, options, checks);
        } else if (helpers.state().hasHelperColumns()) {
            steps = RollbackPlanner.restart(checked(helpers.state(), true, findings));
        } else {
            steps = helpers.online()
                    ? OnlinePlanner.plan(helpers, options, through)
                    : CopyPlanner.prepared(helpers, options, through);
        }
        return new PlanDraft(
                schema,
                migration,
                findings.all(),
                early,
                ChangeDescriptions.of(migration, column -> helpers == null ? column.name() : helpers.name(column)),
                steps.locks(),
                steps.stages(),
                state);
    }

    /** Whether the run has gone beyond a phase. One of format 1 is left as it is until it must go further. */
    private static boolean isPast(Optional<RunState> found, Phase through) {
        return found.filter(state ->
                        state.reached(through) && (state.done().orElseThrow() != through || state.hasHelperColumns()))
                .isPresent();
    }

    /** The work that is still to do, before any rule is asked. */
    Migration resolve(Way way) {
        Findings ignored = new Findings(way);
        return resolve(way, new NameLookup(schema, ignored).tables(requests), underWay(way), ignored);
    }

    private Migration resolve(Way way, Map<Table, TableRequest> named, Optional<RunState> found, Findings findings) {
        if (options.is(RunOptions.Flag.REVERT)) {
            return new RevertResolver(schema, findings, way, options)
                    .resolve(
                            named,
                            found.map(state -> state.entries(RunState.WIDE).keySet())
                                    .orElse(Set.of()));
        }
        return found.filter(state -> way == Way.ONLINE)
                .map(state -> new OnlineResolver(schema, findings, state).resolve(named))
                .orElseGet(() -> new Resolver(schema, findings, options.space(), way).resolve(named));
    }

    private HelperObjects helpers(Migration migration, Optional<RunState> found, Findings findings) {
        return new HelperObjects(
                migration,
                found.orElseGet(
                        () -> RunState.fresh(migration.way(), migration.tables().get(0), new FreeNames(schema))),
                findings);
    }

    private List<Check> checks(Migration migration, @Nullable RunState state) {
        if (state != null && state.reached(Phase.EXPAND)) {
            return state.swapped() ? List.of() : RowChecks.references(migration);
        }
        return RowChecks.before(migration).stream()
                .filter(check -> !options.accepted().covers(check.code(), check.subject()))
                .toList();
    }

    /** The script that each logical subscriber needs before the run. */
    public String subscriberSql() {
        Findings findings = new Findings(Way.PREPARED);
        Map<Table, TableRequest> named = new NameLookup(schema, findings).tables(requests);
        Optional<RunState> found = underWay(Way.PREPARED);
        found.ifPresent(state -> RunRules.requireSame(schema, state, named, options, findings));
        Migration migration = resolve(Way.PREPARED, named, found, findings);
        BlockedException.ifBlocked(findings.all());
        return migration.tables().stream()
                        .allMatch(table -> migration.publications(table).isEmpty())
                ? SqlText.comment("No table that this migration changes is published, so no subscriber needs anything.")
                : SubscriberSql.of(helpers(migration, found, findings));
    }

    /**
     * The rollback of the first unfinished run for which one of the tables was named.
     *
     * @param restart whether a preparation is to begin again
     */
    public PlanDraft rollback(boolean restart) {
        Findings findings = new Findings(Way.ONLINE);
        List<RunState> all = RunState.all(schema);
        // A named table may have been dropped since.
        Map<Table, TableRequest> named = new NameLookup(schema, findings)
                .tables(requests.stream()
                        .filter(request -> all.stream().noneMatch(state -> state.lost(schema, request.table())))
                        .toList());
        Migration nothing = new Migration(schema, Way.ONLINE, named, List.of(), List.of());
        List<RunState> states = all.stream()
                .filter(state -> !state.committed()
                        && (requests.stream().anyMatch(request -> state.lost(schema, request.table()))
                                || !Collections.disjoint(state.named(schema), named.keySet())))
                .toList();
        named.keySet().stream()
                .filter(table ->
                        states.stream().noneMatch(state -> state.named(schema).contains(table)))
                .forEach(table -> RunRules.nothingToRollBack(schema, table, findings));
        RunState state = states.stream()
                .findFirst()
                .or(() -> RunState.abandoned(schema, named.keySet()))
                .orElse(null);
        if (state == null) {
            return draft(nothing, findings, null, List.of(), PlanDraft.Steps.NONE);
        }
        AddedObjects rollback = checked(state, restart, findings);
        PlanDraft.Steps steps = RollbackPlanner.plan(
                rollback,
                state.swapped()
                        ? ReferenceChecks.oldReferencesSuffice(new HelperObjects(
                                new OnlineResolver(schema, new Findings(Way.ONLINE), state).resolve(Map.of()),
                                state,
                                findings))
                        : List.of());
        return new PlanDraft(
                schema,
                nothing,
                findings.all(),
                List.of(),
                steps.locks().tables().stream().collect(toMap(table -> table, table -> List.of())),
                steps.locks(),
                steps.stages(),
                state);
    }

    private AddedObjects checked(RunState state, boolean restart, Findings findings) {
        AddedObjects rollback = AddedObjects.of(schema, state, options.is(RunOptions.Flag.DROP_PUBLIC_IDS), restart);
        RunRules.check(rollback, findings);
        return rollback;
    }

    /** A plan that changes no table's columns. */
    private PlanDraft draft(
            Migration migration,
            Findings findings,
            @Nullable RunState state,
            List<Check> checks,
            PlanDraft.Steps steps) {
        return new PlanDraft(schema, migration, findings.all(), checks, Map.of(), steps.locks(), steps.stages(), state);
    }
}
