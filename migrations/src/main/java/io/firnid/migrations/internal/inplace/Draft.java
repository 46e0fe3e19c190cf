package io.firnid.migrations.internal.inplace;

import io.firnid.migrations.internal.report.SqlPlan;
import io.firnid.migrations.internal.scope.Findings;
import io.firnid.migrations.report.Plan;
import java.util.List;

/**
 * A plan that may yet be refused.
 *
 * @param problems what the catalog forbids
 * @param checks the data checks that the current role can run before it holds the tables
 * @param locking the statements that take the plan's locks
 */
public record Draft(Plan plan, List<String> problems, List<String> checks, List<String> locking) {
    static Draft empty(Findings findings) {
        Plan plan = new SqlPlan(List.of(), List.of(), List.of(), 0, findings.warnings(), List.of());
        return new Draft(plan, findings.problems(), List.of(), List.of());
    }
}
