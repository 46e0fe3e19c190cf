package io.firnid.migrations.internal.schema;

import java.util.List;
import java.util.Map;

/** What migrations have stored in the database, before its format is looked at. */
public record StoredState(List<Comment> records, List<StateRows> states) {
    /** The names of the tables that hold an online and a prepared run start with these. */
    public static final String ONLINE = "firnid_online_";

    public static final String PREPARED = "firnid_prepare_";

    /** The name of the schema that holds a run's copies is this and the run's mark. */
    public static final String COPIES = "firnid_copies_";

    /** So is the name of the function behind its triggers. */
    public static final String LOG_FUNCTION = "firnid_log_sync_";

    /** The name of a prepared run's helper column ends with this and a hash. */
    public static final String HELPER = "_firnid_";

    public static boolean isHelperColumn(String name) {
        return name.matches("(?s).*" + HELPER + "[0-9a-f]{8}");
    }

    /** The JSON in the comment of a check on a key. Objects in its arrays are under {@code references} and {@code grants}. */
    public record Comment(
            long table,
            String constraint,
            String column,
            Map<String, String> fields,
            List<Map<String, String>> references,
            List<Map<String, String>> grants) {}

    /** The details in a run's table, by kind and name. */
    public record StateRows(String schema, String name, Map<String, Map<String, Map<String, String>>> rows) {
        /** A field of the migration's own row; empty if there is none. */
        String head(String field) {
            return rows.getOrDefault("migration", Map.of())
                    .getOrDefault("", Map.of())
                    .getOrDefault(field, "");
        }

        /** The rows that name a table. */
        List<Map<String, String>> tables() {
            return rows.values().stream()
                    .flatMap(kind -> kind.values().stream())
                    .filter(fields -> fields.containsKey("schema") && fields.containsKey("table"))
                    .toList();
        }
    }
}
