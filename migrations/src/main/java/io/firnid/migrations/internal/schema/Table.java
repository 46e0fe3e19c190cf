package io.firnid.migrations.internal.schema;

import static io.firnid.jdbc.internal.Sql.identifier;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A table, a partition, a view, or whatever else a name led to. Two are equal if they are the same relation.
 *
 * @param label its name in messages: qualified only where the search path does not find it first
 * @param kind {@code pg_class.relkind}
 * @param parents the tables that it inherits from, or is a partition of
 * @param uniqueColumns those that a valid, immediate, whole-table unique index holds alone
 * @param partitionColumns those by which it is itself partitioned
 */
public record Table(
        long oid,
        String schema,
        String name,
        String label,
        String kind,
        boolean partition,
        List<Long> parents,
        List<String> primaryKey,
        List<String> uniqueColumns,
        List<String> partitionColumns) {
    public String sql() {
        return inSameSchema(name);
    }

    /** A name in the table's schema, as SQL. */
    public String inSameSchema(String other) {
        return identifier(schema) + "." + identifier(other);
    }

    public String alter(String clause) {
        return "ALTER TABLE " + sql() + " " + clause;
    }

    /** The same, leaving its partitions and heirs alone. */
    public String alterOnly(String clause) {
        return "ALTER TABLE ONLY " + sql() + " " + clause;
    }

    public boolean isTable() {
        return kind.equals("r") || isPartitioned();
    }

    public boolean isPartitioned() {
        return kind.equals("p");
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Table table && table.oid == oid;
    }

    @Override
    public int hashCode() {
        return Long.hashCode(oid);
    }

    @Override
    public String toString() {
        return label;
    }
}
