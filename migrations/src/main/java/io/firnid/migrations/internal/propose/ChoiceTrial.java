package io.firnid.migrations.internal.propose;

import io.firnid.migrations.Phase;
import io.firnid.migrations.internal.finding.Code;
import io.firnid.migrations.internal.finding.RuleFinding;
import io.firnid.migrations.internal.finding.Way;
import io.firnid.migrations.internal.plan.PlanDraft;
import io.firnid.migrations.internal.run.Driver;
import io.firnid.migrations.internal.run.Session;
import io.firnid.migrations.internal.schema.Schema;
import io.firnid.migrations.internal.spec.TableRequest;
import io.firnid.migrations.internal.trial.Trial;
import io.firnid.migrations.report.Finding;
import java.sql.SQLException;
import java.util.List;
import java.util.Set;

/** Asks the planner about the proposed tables, and reduces the proposal for each table that it refuses. */
final class ChoiceTrial {
    /** These concern the role or the moment, and say nothing of what suits a table. */
    private static final Set<Code> IRRELEVANT =
            Set.of(Code.PRIVILEGE, Code.LAYOUT, Code.RUN_UNDER_WAY, Code.DIFFERENT_REQUEST);

    /** What PostgreSQL cannot change in place, though a copy may get round it. */
    private static final Set<Code> NOT_IN_PLACE = Set.of(Code.PARTITION_KEY, Code.GENERATED_COLUMN);

    private final Session session;
    private final Schema schema;
    private final Set<String> cautions;

    /** @param cautions takes the warnings for the whole file */
    ChoiceTrial(Session session, Schema schema, Set<String> cautions) {
        this.session = session;
        this.schema = schema;
        this.cautions = cautions;
    }

    PlanDraft planInPlace(List<TableChoice> group) {
        return new Driver(schema, requests(group), session.options).inPlace();
    }

    /** Downgrades the tables that the planner refuses, until it accepts them. Bisection finds them with few plans. */
    void downgradeUntilAccepted(List<TableChoice> group, boolean prepared) throws SQLException {
        List<RuleFinding> errors = group.isEmpty() ? List.of() : errors(group, prepared);
        if (errors.isEmpty()) {
            return;
        }
        if (group.size() > 1) {
            downgradeUntilAccepted(group.subList(0, group.size() / 2), prepared);
            downgradeUntilAccepted(group.subList(group.size() / 2, group.size()), prepared);
            return;
        }
        TableChoice choice = group.get(0);
        if (!prepared && errors.stream().allMatch(error -> NOT_IN_PLACE.contains(error.kind()))) {
            errors = errors(group, true);
            choice.needsPrepare = errors.isEmpty();
        }
        if (!errors.isEmpty()) {
            choice.downgrade(errors.get(0).text());
            downgradeUntilAccepted(choice.options.isEmpty() ? List.of() : group, prepared);
        }
    }

    private List<RuleFinding> errors(List<TableChoice> group, boolean prepared) throws SQLException {
        PlanDraft draft = prepared
                ? new Driver(schema, requests(group), session.options).plan(Way.PREPARED, Phase.SWITCH)
                : planInPlace(group);
        List<RuleFinding> findings = draft.findings();
        if (findings.stream().noneMatch(ChoiceTrial::rulesOut)) {
            findings = Trial.ofRebuilt(session.database, draft.migration());
            if (findings.stream().anyMatch(found -> found.kind() == Code.NOT_CHECKED)) {
                cautions.add(
                        "Some views, checks or indexes could not be tried on the new keys. A dry run as the tables' owner says more.");
            }
        }
        return findings.stream().filter(ChoiceTrial::rulesOut).toList();
    }

    /** A check that names a key by its number could be accepted, but the new keys would then break it. */
    private static boolean rulesOut(RuleFinding finding) {
        return (finding.severity() == Finding.Severity.ERROR && !IRRELEVANT.contains(finding.kind()))
                || (finding.kind() == Code.KEY_LITERAL && finding.blocks());
    }

    private static List<TableRequest> requests(List<TableChoice> group) {
        return group.stream().map(TableChoice::request).toList();
    }
}
