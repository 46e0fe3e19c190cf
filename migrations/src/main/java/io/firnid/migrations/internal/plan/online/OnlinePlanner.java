package io.firnid.migrations.internal.plan.online;

import static io.firnid.migrations.internal.sql.SqlText.concat;

import io.firnid.migrations.Phase;
import io.firnid.migrations.internal.model.HelperObjects;
import io.firnid.migrations.internal.model.KeyChange;
import io.firnid.migrations.internal.model.Migration;
import io.firnid.migrations.internal.plan.PlanDraft;
import io.firnid.migrations.internal.plan.PlanStep;
import io.firnid.migrations.internal.plan.live.KeyMaps;
import io.firnid.migrations.internal.plan.live.Phases;
import io.firnid.migrations.internal.plan.prepared.AfterSwap;
import io.firnid.migrations.internal.plan.prepared.CopyPlanner;
import io.firnid.migrations.internal.rules.ReferenceChecks;
import io.firnid.migrations.internal.schema.Schema;
import io.firnid.migrations.internal.schema.Table;
import io.firnid.migrations.internal.spec.RunOptions;
import io.firnid.migrations.internal.state.RunState;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** Plans the phases of an online run. Until the swap at {@link Phase#CONSTRAIN}, all happens in copies. */
public final class OnlinePlanner {
    private final HelperObjects helpers;
    private final Migration migration;
    private final Schema schema;
    private final RunState state;
    private final RunOptions options;
    private final OnlineTwins twins;

    private OnlinePlanner(HelperObjects helpers, RunOptions options) {
        this.helpers = helpers;
        this.migration = helpers.migration();
        this.schema = helpers.schema();
        this.state = helpers.state();
        this.options = options;
        this.twins = new OnlineTwins(helpers);
    }

    public static PlanDraft.Steps plan(HelperObjects helpers, RunOptions options, Phase through) {
        OnlinePlanner planner = new OnlinePlanner(helpers, options);
        return PlanDraft.Steps.of(Phases.through(
                helpers.state(), through, helpers.state().swapped() ? planner::inTables : planner.inCopies()));
    }

    private Function<Phase, List<PlanStep>> inCopies() {
        CopyPlanner copies = new CopyPlanner(helpers, new AddedColumns(helpers, twins, options), options);
        // The run that swaps need not be the one that was told.
        PlanStep remember = PlanStep.of(
                "Note that triggers are to fire",
                options.is(RunOptions.Flag.FIRE_TRIGGERS) && !state.head().is("fire_triggers")
                        ? List.of(state.note(Map.of("fire_triggers", true)))
                        : List.of());
        return phase -> phase.compareTo(Phase.CONSTRAIN) > 0
                ? last(phase)
                : concat(
                        copies.remainingSteps(phase),
                        List.of(remember),
                        phase == Phase.CONSTRAIN
                                ? concat(copies.cutover(options.onlinePace()), last(phase))
                                : List.<PlanStep>of());
    }

    /** What the swap has left, and what a change of the schema has put out of date since. */
    private List<PlanStep> inTables(Phase phase) {
        List<PlanStep> steps = new ArrayList<>(
                concat(AfterSwap.steps(schema, state), twins.all().dropStale()));
        for (KeyChange key : migration.keys()) {
            state.map(schema, key.table())
                    .filter(map -> !map.uniqueColumns().contains("new_key"))
                    .ifPresent(map -> steps.add(
                            PlanStep.of("Index the key map of " + key.table(), KeyMaps.indexNewKeys(map.sql()))));
        }
        for (Table table : migration.tables()) {
            TwoWayTriggers triggers = new TwoWayTriggers(helpers, table);

            steps.add(PlanStep.locked(
                    "Keep the old and new columns of " + table + " in step",
                    List.of(table),
                    concat(triggers.ensure(), triggers.extendUserTriggers())));
        }
        return concat(steps, twins.all().build(), last(phase));
    }

    private List<PlanStep> last(Phase phase) {
        return concat(
                List.of(new PlanStep.CheckRows(
                        "Verify the references", phase == Phase.CONTRACT ? ReferenceChecks.of(helpers) : List.of())),
                twins.all().constrain(phase),
                phase == Phase.CONSTRAIN
                        ? List.<PlanStep>of()
                        : List.of(phase == Phase.SWITCH ? twins.switchPrimaryKeys() : twins.contract()));
    }
}
