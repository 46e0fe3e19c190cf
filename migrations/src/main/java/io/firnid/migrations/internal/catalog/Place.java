package io.firnid.migrations.internal.catalog;

/** A column in its table. */
public record Place(Table table, Column column) {
    @Override
    public String toString() {
        return table + "." + column.name();
    }
}
