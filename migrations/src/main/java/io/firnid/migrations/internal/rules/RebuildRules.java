package io.firnid.migrations.internal.rules;

import io.firnid.migrations.internal.finding.Code;
import io.firnid.migrations.internal.finding.Findings;
import io.firnid.migrations.internal.finding.Way;
import io.firnid.migrations.internal.model.Migration;
import io.firnid.migrations.internal.schema.Constraint;
import io.firnid.migrations.internal.schema.Definition;
import io.firnid.migrations.internal.schema.Dependents;
import io.firnid.migrations.internal.schema.Schema;
import io.firnid.migrations.internal.schema.ServerFacts;

/** What cannot be taken down and put back as it was. */
final class RebuildRules {
    private RebuildRules() {}

    static void check(Migration migration, Dependents dependents, Findings findings) {
        Schema schema = migration.schema();
        ServerFacts server = schema.server();
        dependents.problems().forEach(findings::add);
        for (Definition object : dependents.others()) {
            object.securityLabels()
                    .forEach(statement -> findings.add(Code.NOT_CARRIED
                            .of(
                                    object.label(),
                                    "The " + object.label() + " is rebuilt without its security label.",
                                    "Afterwards, run: " + statement)
                            .blockingIf(migration.hasRows())));
            if (object.refreshed()) {
                findings.add(
                        Code.MATERIALIZED_VIEW,
                        object.label(),
                        "The " + object.label() + " is refreshed, so it will show today's rows."
                                + (migration.way() != Way.IN_PLACE
                                        ? " That happens after the cutover has committed. Until then a plain view answers in its place."
                                        : ""),
                        "");
            }
        }
        for (Constraint key : dependents.foreignKeys()) {
            if (!server.superuser() && schema.details().foreignKeyTriggers().containsKey(key.oid())) {
                findings.add(Code.NOT_CARRIED
                        .of(
                                key.name(),
                                "The foreign key " + key.name() + " of " + schema.table(key.table())
                                        + " has triggers that were disabled or set for replicas. They come back plainly enabled.",
                                "Let a superuser do the run to keep that.")
                        .blockingIf(migration.hasRows()));
            }
        }
        if (!server.mayCreateTemporary()) {
            findings.add(
                    Code.PRIVILEGE,
                    "TEMPORARY",
                    "This role may not create temporary tables.",
                    "Grant it TEMPORARY on the database.");
        }
    }
}
