package io.firnid.migrations.internal.plan;

import static io.firnid.migrations.internal.sql.SqlText.concat;

import io.firnid.migrations.Phase;
import io.firnid.migrations.internal.finding.Check;
import io.firnid.migrations.internal.finding.RuleFinding;
import io.firnid.migrations.internal.finding.Way;
import io.firnid.migrations.internal.model.Migration;
import io.firnid.migrations.internal.schema.Schema;
import io.firnid.migrations.internal.schema.Table;
import io.firnid.migrations.internal.state.RunState;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A plan that may yet be refused.
 *
 * @param checks what the rows must pass before anything is written
 * @param changes for each table that is altered, what happens to it in words
 * @param state the run that commits as it goes; null if all is one transaction
 */
public record PlanDraft(
        Schema schema,
        Migration migration,
        List<RuleFinding> findings,
        List<Check> checks,
        Map<Table, List<String>> changes,
        Locks locks,
        List<Stage> stages,
        @Nullable RunState state) {
    /** The steps that are planned from one snapshot. */
    public record Stage(@Nullable Phase phase, List<PlanStep> steps) {}

    /** What a planner gives: the stages, and the locks of the one that changes the keys. */
    public record Steps(Locks locks, List<Stage> stages) {
        public static final Steps NONE = of(List.of());

        public static Steps of(List<Stage> stages) {
            return new Steps(Locks.of(List.of()), stages);
        }
    }

    /** The same, with more findings ahead of its own. */
    public PlanDraft with(List<RuleFinding> first) {
        return new PlanDraft(schema, migration, concat(first, findings), checks, changes, locks, stages, state);
    }

    public List<PlanStep> steps() {
        return stages.stream().flatMap(stage -> stage.steps().stream()).toList();
    }

    /** Whether it ends with the cutover of prepared work. */
    public boolean cutsOver() {
        return migration.way() == Way.PREPARED
                && stages.stream().anyMatch(stage -> stage.phase() == Phase.SWITCH || stage.phase() == Phase.CONTRACT);
    }
}
