package io.firnid.migrations.internal.catalog;

import static io.firnid.jdbc.internal.Sql.identifier;
import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A table, a partition, or whatever else a name led to. Two are equal if they are the same relation.
 *
 * @param label its name in messages: qualified only where the search path does not find it
 * @param kind {@code pg_class.relkind}
 * @param parents the tables that it inherits from, or is a partition of
 * @param obstacles what forbids a rewrite, each with its remedy
 */
public record Table(
        long oid,
        String schema,
        String name,
        String label,
        String kind,
        boolean forcesRowSecurity,
        List<Long> parents,
        List<Long> children,
        List<Column> columns,
        List<String> obstacles) {

    public String sql() {
        return identifier(schema) + "." + identifier(name);
    }

    public boolean isTable() {
        return kind.equals("r") || isPartitioned();
    }

    public boolean isPartitioned() {
        return kind.equals("p");
    }

    /** The column of exactly this name. */
    public Optional<Column> column(String exactName) {
        return columns.stream().filter(c -> c.name().equals(exactName)).findFirst();
    }

    /** The column that a user means: by its exact name, or else by SQL's rules for quotes and case. */
    public Optional<Column> find(String spelling) {
        return column(spelling).or(() -> column(Spelling.unquote(spelling)));
    }

    public List<Column> primaryKey() {
        return columns.stream().filter(Column::primaryKey).toList();
    }

    /** The sentence for a column that is not there. */
    public String lacks(String column) {
        return label + " has no column " + column + ". Its columns are: "
                + columns.stream().map(Column::name).collect(joining(", ")) + ".";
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
