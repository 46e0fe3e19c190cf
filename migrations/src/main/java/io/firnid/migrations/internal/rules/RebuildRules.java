package io.firnid.migrations.internal.rules;

import io.firnid.migrations.internal.finding.Code;
import io.firnid.migrations.internal.finding.Findings;
import io.firnid.migrations.internal.finding.Way;
import io.firnid.migrations.internal.model.Migration;
import io.firnid.migrations.internal.schema.Constraint;
import io.firnid.migrations.internal.schema.Definition;
import io.firnid.migrations.internal.schema.Dependents;
import io.firnid.migrations.internal.schema.Schema;
import io.firnid.migrations.internal.schema.Server;

/** What cannot be taken down and put back as it was. */
final class RebuildRules {
    private RebuildRules() {}

    static void check(Migration migration, Dependents dependents, Findings findings) {
        Schema schema = migration.schema();
        Server server = schema.server();
        dependents.problems().forEach(findings::add);
        for (Definition object : dependents.others()) {
            object.securityLabels()
                    .forEach(statement -> findings.add(
                            Code.NOT_CARRIED,
                            object.label(),
                            "The " + object.label() + " is rebuilt without its security label.",
                            "Afterwards, run: " + statement));
            if (object.refreshed()) {
                findings.add(
                        Code.MATERIALIZED_VIEW,
                        object.label(),
                        "The " + object.label() + " is refreshed, so it will show today's rows."
                                + (migration.way() == Way.PREPARED
                                        ? " That happens after the cutover has committed, and until then it cannot be read."
                                        : ""),
                        "");
            }
        }
        for (Constraint key : dependents.foreignKeys()) {
            if (!server.superuser() && schema.details().foreignKeyTriggers().containsKey(key.oid())) {
                findings.add(
                        Code.NOT_CARRIED,
                        key.name(),
                        "The foreign key " + key.name() + " of " + schema.table(key.table())
                                + " has triggers that were disabled or set for replicas. They come back plainly enabled.",
                        "Let a superuser do the run to keep that.");
            }
        }
        if (!server.mayCreateTemporary()) {
            findings.add(
                    Code.PRIVILEGE,
                    "TEMPORARY",
                    "This role may not create temporary tables.",
                    "Grant it TEMPORARY on the database.");
        }
        if (!server.oldSnapshots().isEmpty() && !migration.retyped().isEmpty()) {
            findings.add(
                    Code.OLD_SNAPSHOT,
                    "sessions",
                    "The sessions with the process IDs " + String.join(", ", server.oldSnapshots())
                            + " hold a snapshot from before the run, as a REPEATABLE READ transaction does. To them the rewritten tables will look empty.",
                    "End those transactions first.");
        }
    }
}
