package io.firnid.migrations.internal.schema;

import static io.firnid.migrations.internal.sql.SqlText.join;

import io.firnid.jdbc.internal.Sql;
import io.firnid.migrations.internal.sql.Definitions;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A trigger of the user's, or one that keeps a migration's columns in step.
 *
 * @param state {@code pg_trigger.tgenabled}
 * @param parent the partitioned table's trigger that it is a copy of, or 0
 * @param columns those after {@code UPDATE OF}
 */
public record Trigger(
        long table,
        long oid,
        String name,
        String definition,
        String state,
        long parent,
        long function,
        String functionName,
        boolean beforeRow,
        boolean onUpdate,
        List<String> columns,
        @Nullable String comment) {
    private static final Pattern SYNC = Pattern.compile("firnid_.*_sync_[0-9a-f]{8}", Pattern.DOTALL);

    public boolean isFirnids() {
        return SYNC.matcher(functionName).matches();
    }

    /** Its definition with other columns after {@code UPDATE OF}. */
    public String definition(List<String> others) {
        String masked = Definitions.masked(definition);
        int from = masked.indexOf(" UPDATE OF ") + " UPDATE OF ".length();
        int to = Stream.of(" OR TRUNCATE ", " ON ")
                .mapToInt(word -> masked.indexOf(word, from))
                .filter(at -> at > 0)
                .min()
                .orElseThrow();
        return definition.substring(0, from) + join(others, Sql::identifier) + definition.substring(to);
    }

    /** The words of {@code ALTER TABLE} that give a trigger or a rule a state. */
    public static String enabling(String state) {
        return switch (state) {
            case "D" -> "DISABLE";
            case "R" -> "ENABLE REPLICA";
            case "A" -> "ENABLE ALWAYS";
            default -> "ENABLE";
        };
    }
}
