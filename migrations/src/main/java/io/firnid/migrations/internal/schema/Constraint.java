package io.firnid.migrations.internal.schema;

import io.firnid.migrations.internal.sql.Definitions;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A foreign key, a check, or from PostgreSQL 18 on a NOT NULL constraint.
 *
 * @param type {@code pg_constraint.contype}
 * @param definition without {@code NOT VALID}
 * @param condition what a check or a NOT NULL requires of a row; empty for a foreign key
 * @param parent the table that a foreign key refers to, or 0
 * @param index the unique index of that table to which it is bound
 * @param inherited whether it belongs to a constraint of the table above
 * @param onDelete {@code pg_constraint.confdeltype}
 */
public record Constraint(
        long table,
        long oid,
        String name,
        String type,
        String definition,
        String condition,
        boolean valid,
        boolean inherited,
        List<String> columns,
        long parent,
        List<String> parentColumns,
        long index,
        boolean deferrable,
        boolean deferred,
        String onDelete,
        @Nullable String comment) {
    public boolean isForeignKey() {
        return type.equals("f");
    }

    public boolean isCheck() {
        return type.equals("c");
    }

    public boolean enforced() {
        return !definition.endsWith(" NOT ENFORCED");
    }

    /** What follows the columns of a foreign key: its match type, its actions and its timing. */
    public String behaviour() {
        String masked = Definitions.masked(definition);
        return definition.substring(masked.indexOf(')', masked.indexOf(" REFERENCES ")) + 1);
    }
}
