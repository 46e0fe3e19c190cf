package io.firnid.migrations.internal.catalog;

import java.sql.SQLException;
import java.util.Collection;
import java.util.List;
import java.util.stream.Stream;

/**
 * Everything built on some columns, at any depth.
 *
 * @param tableIndexes the indexes on the columns, those of a partitioned table before those of its partitions
 * @param foreignKeys those from or to the columns, those of partitions first
 * @param others views, functions and what hangs on them or on the tables, each after all that it needs
 * @param problems what cannot be rebuilt, each with its remedy
 */
public record Dependents(
        List<Dependent> tableIndexes, List<Dependent> foreignKeys, List<Dependent> others, List<String> problems) {

    public static Dependents of(Catalog catalog, Collection<Place> columns) throws SQLException {
        return new DependentReader(catalog).read(columns);
    }

    public List<Dependent> all() {
        return Stream.of(tableIndexes, foreignKeys, others)
                .flatMap(List::stream)
                .toList();
    }
}
