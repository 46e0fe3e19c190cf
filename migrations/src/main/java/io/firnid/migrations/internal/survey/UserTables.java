package io.firnid.migrations.internal.survey;

import static java.util.stream.Collectors.toSet;

import io.firnid.migrations.internal.schema.Column;
import io.firnid.migrations.internal.schema.Schema;
import io.firnid.migrations.internal.schema.StoredState;
import io.firnid.migrations.internal.schema.Table;
import io.firnid.migrations.internal.schema.TableColumn;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;

/** Picks the tables that belong to the user, and those of their columns that could hold keys without a foreign key. */
public final class UserTables {
    private static final Pattern TOOL_TABLE =
            Pattern.compile("(?i)flyway_schema_history|databasechangelog(?:lock)?|firnid_.*");

    private static final Pattern KEY_TYPE =
            Pattern.compile("smallint|integer|bigint|uuid|numeric|real|double precision|text|character.*");

    private UserTables() {}

    /** A partitioned table stands for its partitions. */
    public static List<Table> all(Schema schema) {
        return schema.parts().tables().stream()
                .filter(table -> table.isTable() && !table.partition() && !isToolTable(table))
                .toList();
    }

    /** Whether a table belongs to Firnid, Flyway or Liquibase. */
    public static boolean isToolTable(Table table) {
        return TOOL_TABLE.matcher(table.name()).matches();
    }

    /** The columns without a foreign key that could hold a key, outside Firnid's own tables. */
    static List<TableColumn> candidateColumns(Schema schema) {
        List<TableColumn> candidates = new ArrayList<>();
        for (Table table : all(schema)) {
            Set<String> inForeignKey = schema.family(table).stream()
                    .flatMap(member -> schema.foreignKeysFrom(member).stream())
                    .flatMap(key -> key.columns().stream())
                    .collect(toSet());
            schema.columns(table).stream()
                    .filter(column -> !column.inherited()
                            && !inForeignKey.contains(column.name())
                            && (KEY_TYPE.matcher(column.elementType()).matches() || Sampler.isDocument(column))
                            && !isOldOrNewForm(schema, table, column)
                            && !StoredState.isHelperColumn(column.name()))
                    .forEach(column -> candidates.add(new TableColumn(table, column)));
        }
        return candidates;
    }

    /** Whether it is named as the old or the new form of another column, which an unfinished migration may have added. */
    private static boolean isOldOrNewForm(Schema schema, Table table, Column column) {
        String other = column.name().replaceFirst("^legacy_|_snowflake$", "");
        return !other.equals(column.name()) && schema.column(table, other).isPresent();
    }
}
