package io.firnid.migrations.internal.schema;

import io.firnid.migrations.internal.sql.SqlText;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Hands out names that nothing in the schema has, and none twice. */
public final class FreeNames {
    private final Schema schema;
    private final Set<List<String>> given = new HashSet<>();

    public FreeNames(Schema schema) {
        this.schema = schema;
    }

    /** A name for a new table, index or constraint beside a table. */
    public String free(Table table, String stem, String suffix) {
        for (int i = 0; ; i++) {
            String name = SqlText.name(stem, i == 0 ? suffix : suffix + i);
            if (schema.exactly(table.schema(), name).isEmpty()
                    && schema.constraints(table).stream()
                            .noneMatch(constraint -> constraint.name().equals(name))
                    && given.add(List.of(table.schema(), name))) {
                return name;
            }
        }
    }
}
