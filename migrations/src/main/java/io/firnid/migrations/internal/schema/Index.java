package io.firnid.migrations.internal.schema;

import static io.firnid.jdbc.internal.Sql.identifier;

import io.firnid.migrations.internal.sql.Definitions;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An index.
 *
 * @param backs the {@code pg_constraint.contype} of the constraint that it serves, or empty
 * @param constraint that constraint's definition
 * @param exclusion whether it enforces an exclusion, as a key WITHOUT OVERLAPS does too
 * @param parent the partitioned index that it is attached to, or 0
 * @param columns every column that it uses
 * @param computed its expressions and its predicate
 * @param statistics clauses for {@code ALTER INDEX ... ALTER COLUMN}
 */
public record Index(
        long table,
        long oid,
        String name,
        String definition,
        boolean unique,
        boolean valid,
        boolean deferrable,
        boolean deferred,
        boolean exclusion,
        boolean replicaIdentity,
        boolean clustered,
        String backs,
        @Nullable String constraint,
        long parent,
        List<String> columns,
        String computed,
        @Nullable String tablespace,
        List<String> options,
        List<String> statistics,
        @Nullable String comment,
        @Nullable String constraintComment) {
    public boolean isPrimary() {
        return backs.equals("p");
    }

    public boolean uses(Collection<String> names) {
        return !Collections.disjoint(columns, names);
    }

    /** Its definition from {@code USING} on, with its tablespace. */
    public String body() {
        String masked = Definitions.masked(definition);
        int where = masked.contains(" WHERE ") ? masked.indexOf(" WHERE ") : masked.length();
        return definition.substring(masked.indexOf(" USING ") + 1, where)
                + (tablespace == null ? "" : " TABLESPACE " + identifier(tablespace))
                + definition.substring(where);
    }

    public Index withDefinition(String other) {
        return new Index(
                table,
                oid,
                name,
                other,
                unique,
                valid,
                deferrable,
                deferred,
                exclusion,
                replicaIdentity,
                clustered,
                backs,
                constraint,
                parent,
                columns,
                computed,
                tablespace,
                options,
                statistics,
                comment,
                constraintComment);
    }

    /** One that does not exist yet. Its OID is any number that no real index has. */
    public static Index planned(
            Table table, long oid, long parent, String name, boolean unique, String body, List<String> columns) {
        String definition = "CREATE " + (unique ? "UNIQUE " : "") + "INDEX " + identifier(name) + " ON "
                + (table.isPartitioned() ? "ONLY " : "") + table.sql() + " " + body;
        return new Index(
                table.oid(),
                oid,
                name,
                definition,
                unique,
                true,
                false,
                false,
                false,
                false,
                false,
                "",
                null,
                parent,
                columns,
                "",
                null,
                List.of(),
                List.of(),
                null,
                null);
    }
}
