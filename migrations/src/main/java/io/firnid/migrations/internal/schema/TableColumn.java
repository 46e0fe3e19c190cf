package io.firnid.migrations.internal.schema;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** A column in its table. Two are equal if they are the same column. */
public record TableColumn(Table table, Column column) {
    public String name() {
        return column.name();
    }

    /** The column's name, as SQL. */
    public String sql() {
        return column.sql();
    }

    public boolean inPrimaryKey() {
        return table.primaryKey().contains(name());
    }

    /** Whether it is the whole primary key, or counts its table's rows with a sequence of its own. */
    public boolean identifiesItsRows() {
        return table.primaryKey().equals(List.of(name()))
                || !column.identity().isEmpty()
                || !column.ownedSequences().isEmpty();
    }

    public boolean isUnique() {
        return table.uniqueColumns().contains(name());
    }

    /** The same column under another name, such as that of a helper which may not exist yet. */
    public TableColumn renamed(String other) {
        Column c = column;
        return new TableColumn(
                table,
                new Column(
                        c.table(),
                        other,
                        c.number(),
                        c.type(),
                        c.collation(),
                        c.baseType(),
                        c.domain(),
                        c.plainDomain(),
                        c.notNull(),
                        c.hasDefault(),
                        c.defaultValue(),
                        c.identity(),
                        c.generated(),
                        c.inherited(),
                        c.sequence(),
                        c.ownedSequences(),
                        c.comment(),
                        c.settings(),
                        c.grants()));
    }

    /** The statement that alters the column in the table and its partitions. */
    public String alter(String clause) {
        return table.alter("ALTER COLUMN " + sql() + " " + clause);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof TableColumn tableColumn
                && tableColumn.table.equals(table)
                && tableColumn.name().equals(name());
    }

    @Override
    public int hashCode() {
        return 31 * table.hashCode() + name().hashCode();
    }

    @Override
    public String toString() {
        return table + "." + name();
    }
}
