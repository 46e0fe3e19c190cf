package io.firnid.hibernate.internal;

import java.util.List;
import org.hibernate.mapping.Column;
import org.hibernate.mapping.PersistentClass;
import org.hibernate.mapping.Table;
import org.hibernate.mapping.UnionSubclass;
import org.hibernate.mapping.Value;

/** A column that holds a key or a public ID. */
record MappedColumn(Table table, Column column) {
    /** Where an entity stores a value, its own or inherited. An abstract table-per-class entity stores nothing. */
    static List<MappedColumn> of(PersistentClass entity, Value value) {
        Table table = entity instanceof UnionSubclass ? entity.getTable() : value.getTable();
        return table.isPhysicalTable()
                ? value.getColumns().stream()
                        .map(column -> new MappedColumn(table, column))
                        .toList()
                : List.of();
    }
}
