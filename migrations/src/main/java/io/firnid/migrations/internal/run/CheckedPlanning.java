package io.firnid.migrations.internal.run;

import static io.firnid.migrations.internal.sql.SqlText.concat;

import io.firnid.migrations.Phase;
import io.firnid.migrations.internal.finding.Acceptance;
import io.firnid.migrations.internal.finding.BlockedException;
import io.firnid.migrations.internal.finding.Check;
import io.firnid.migrations.internal.finding.RuleFinding;
import io.firnid.migrations.internal.plan.PlanDraft;
import io.firnid.migrations.internal.schema.Schema;
import io.firnid.migrations.internal.spec.RunOptions;
import io.firnid.migrations.internal.spec.TableRequest;
import io.firnid.migrations.internal.sql.Database;
import io.firnid.migrations.internal.state.RunState;
import io.firnid.migrations.internal.survey.UndeclaredReferences;
import io.firnid.migrations.internal.trial.Trial;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/** Plans a request from a new snapshot, and refuses it for whatever blocks. */
final class CheckedPlanning {

    private final Session session;
    private final Database database;
    private final RunOptions options;
    private final List<TableRequest> requests;
    private List<RuleFinding> tried = List.of();

    CheckedPlanning(Session session, List<TableRequest> requests) {
        this.session = session;
        this.database = session.database;
        this.options = session.options;
        this.requests = requests;
    }

    PlanDraft plan(Function<Schema, PlanDraft> planner) throws SQLException {
        session.doing = "reading the database";
        return planner.apply(session.snapshot(requests)).with(tried);
    }

    /** Tries the user's SQL and looks for undeclared references once, before any lock or write. Each later look keeps what that found. */
    PlanDraft trial(PlanDraft draft) throws SQLException {
        if (draft.stages().isEmpty() && draft.findings().stream().noneMatch(RuleFinding::blocks)) {
            return draft;
        }
        session.doing = "trying the functions and views on the new keys";
        boolean contracts = draft.stages().stream().anyMatch(stage -> stage.phase() == Phase.CONTRACT);
        List<RuleFinding> broken = Trial.before(database, draft.migration(), draft.state(), contracts, Trial.LIMIT);
        session.doing = "looking for columns that hold the keys";
        tried = concat(
                broken, session.reading(() -> UndeclaredReferences.before(database, draft.migration(), draft.state())));
        return draft.with(tried);
    }

    /**
     * The findings, or a refusal with every one that blocks. A run in place has the checks of the rows among its steps, so
     * it needs them here only to make a refusal complete.
     */
    List<RuleFinding> refuseIfBlocked(PlanDraft draft, boolean checkRows) {
        List<RuleFinding> findings = new ArrayList<>(accepted(draft).apply(draft.findings()));
        for (Check check :
                checkRows || findings.stream().anyMatch(RuleFinding::blocks) ? draft.checks() : List.<Check>of()) {
            try {
                findings.addAll(session.reading(() -> session.examine(List.of(check))));
            } catch (SQLException e) {
                findings.add(check.code()
                        .of(check.subject(), "The data could not be checked: " + Database.reason(e) + ".", ""));
            }
        }
        BlockedException.ifBlocked(findings);
        return findings;
    }

    Acceptance accepted(PlanDraft draft) {
        RunState state = draft.state();
        return state == null
                ? options.accepted()
                : options.accepted().plus(state.accepted().choices());
    }
}
