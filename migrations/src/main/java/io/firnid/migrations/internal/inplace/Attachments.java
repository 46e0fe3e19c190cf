package io.firnid.migrations.internal.inplace;

import io.firnid.jdbc.internal.Sql;
import io.firnid.migrations.internal.catalog.Catalog;
import io.firnid.migrations.internal.catalog.Dependent;
import io.firnid.migrations.internal.catalog.Dependents;
import io.firnid.migrations.internal.scope.Findings;
import io.firnid.migrations.internal.sql.Text;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;

/** What hangs on a rebuilt object without being part of its definition, and so would be lost with it. */
final class Attachments {
    private static final String TRIGGER_STATES = Sql.resource(Attachments.class, "foreign-key-triggers.sql");

    private Attachments() {}

    /** The statements that give foreign keys' triggers their states back. Only a superuser may run them. */
    static List<String> triggerStates(Catalog catalog, Dependents dependents, Findings findings) throws SQLException {
        boolean superuser = catalog.database().holds("SELECT current_setting('is_superuser')::boolean");
        List<String> statements = new ArrayList<>();
        for (Dependent key : dependents.foreignKeys()) {
            List<String> commands = catalog.database().texts(TRIGGER_STATES, key.oid());
            if (superuser) {
                commands.forEach(command -> statements.add(Text.dynamic(command)));
            } else if (!commands.isEmpty()) {
                findings.warning("The " + key.label() + " has triggers that were disabled or set for replicas. They"
                        + " come back plainly enabled, unless a superuser does the run.");
            }
        }
        return statements;
    }

    /** Only its provider knows who may set a label, and whether it suits the new type. */
    static void warnOfLabels(Catalog catalog, Dependents dependents, Findings findings) throws SQLException {
        for (Dependent object : dependents.others()) {
            if (object.kind().carriesOthers()) {
                for (String statement :
                        catalog.database().texts("""
                        SELECT format('SECURITY LABEL FOR %I ON %s %s IS %L', provider,
                                      CASE WHEN objsubid > 0 THEN 'COLUMN' ELSE upper(type) END, identity, label)
                        FROM pg_seclabel, pg_identify_object(classoid, objoid, objsubid)
                        WHERE classoid = ?::regclass AND objoid = ?::oid ORDER BY objsubid, provider""", object.kind().catalog(), object.oid())) {
                    findings.warning("The " + object.label()
                            + " is rebuilt without its security label. Afterwards, run: " + statement);
                }
            }
        }
    }
}
