package io.firnid.cli;

import io.firnid.migrations.internal.engine.MigrationEngine;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The option that repeats a command in many schemas. */
final class TenantOption {
    /** What a command does in one schema. */
    interface SchemaWork {
        void doIn(String schema, MigrationEngine engine) throws SQLException;
    }

    @Option(
            names = "--each-schema",
            paramLabel = "PATTERN",
            description = "Repeat in every matching schema, such as 'tenant_*'. Name tables without their schema.")
    @Nullable
    String pattern;

    /** By schema. Without a pattern there is one, under the empty name. */
    Map<String, MigrationEngine> engines(MigrationEngine engine) {
        return pattern == null ? Map.of("", engine) : engine.eachSchema(pattern);
    }

    /** Does the work in one schema after another, and tells the progress, if any, whose turn it is. */
    void forEach(MigrationEngine engine, @Nullable ProgressLines progress, SchemaWork work) throws SQLException {
        Map<String, MigrationEngine> engines = engines(engine);
        int number = 0;
        for (Map.Entry<String, MigrationEngine> tenant : engines.entrySet()) {
            if (pattern != null && progress != null) {
                progress.inSchema(tenant.getKey(), ++number, engines.size());
            }
            work.doIn(tenant.getKey(), tenant.getValue());
        }
    }

    /** A table's name as it stands beside those of other schemas. */
    static String label(String schema, String table) {
        return schema.isEmpty() || table.startsWith(schema + ".") ? table : schema + "." + table;
    }

    static List<String> labels(String schema, List<String> tables) {
        return tables.stream().map(table -> label(schema, table)).toList();
    }
}
