package io.firnid.migrations.internal.scope;

import io.firnid.jdbc.FirnidSchema;
import io.firnid.migrations.internal.catalog.Catalog;
import java.sql.SQLException;

/** The {@code firnid} schema, which a migrated key's default needs. */
public final class Installation {
    private Installation() {}

    /** The script that installs or upgrades it, as one statement of a plan. */
    public static String statement() {
        return FirnidSchema.sql().stripTrailing().replaceFirst(";$", "");
    }

    /** Reports a role that would fail at that. */
    public static void requirePossible(Catalog catalog, Findings findings) throws SQLException {
        String possible =
                "SELECT to_regnamespace('firnid') IS NOT NULL OR has_database_privilege(current_database(), 'CREATE')";
        if (!catalog.database().holds(possible)) {
            findings.problem("The firnid schema is missing, and this role may not create it. Let a role that may run"
                    + " `firnid install`, or grant this one CREATE on the database.");
        }
    }
}
