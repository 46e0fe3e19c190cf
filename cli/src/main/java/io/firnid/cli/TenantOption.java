package io.firnid.cli;

import io.firnid.migrations.Migrator;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The option that repeats a command in many schemas. */
final class TenantOption {
    @Option(
            names = "--each-schema",
            paramLabel = "PATTERN",
            order = 0,
            description =
                    "Do the same in every schema that matches, such as 'tenant_*'. Name tables without their schema.")
    @Nullable
    String pattern;

    /** By schema. Without a pattern there is one, under the empty name. */
    Map<String, Migrator> migrators(Migrator migrator) {
        return pattern == null ? Map.of("", migrator) : migrator.eachSchema(pattern);
    }

    /** A table's name as it stands beside those of other schemas. */
    static String label(String schema, String table) {
        return schema.isEmpty() || table.startsWith(schema + ".") ? table : schema + "." + table;
    }

    static List<String> labels(String schema, List<String> tables) {
        return tables.stream().map(table -> label(schema, table)).toList();
    }
}
