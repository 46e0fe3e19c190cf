package io.firnid.hibernate.internal;

import io.firnid.jdbc.internal.Sql;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What PostgreSQL's catalog says of a column, with its names as SQL spells them.
 *
 * @param type null if the table has no such column
 * @param narrow whether some 64-bit number would not fit
 * @param constrained whether it is part of a foreign key
 * @param unique whether a unique index serves it, or the relation can have none
 * @param migratable whether the table has the kind of primary key that a {@code Rekey} needs
 * @param migrated whether a migration has given the table its Snowflake key
 */
record StoredColumn(
        String table,
        String name,
        @Nullable String type,
        boolean narrow,
        boolean constrained,
        boolean unique,
        boolean partitioned,
        boolean migratable,
        boolean migrated) {
    private static final String QUERY = Sql.resource(StoredColumn.class, "stored-columns.sql");

    /**
     * The answer to one query.
     *
     * @param named the columns that were asked for, unless their tables do not exist
     * @param referrers for each of those, the narrow columns that have a foreign key to it
     */
    record Catalog(
            Map<RequiredColumn.Name, StoredColumn> named, Map<RequiredColumn.Name, List<StoredColumn>> referrers) {}

    static Catalog read(Connection connection, List<RequiredColumn.Name> names) throws SQLException {
        Catalog catalog = new Catalog(new HashMap<>(), new HashMap<>());
        try (PreparedStatement query = connection.prepareStatement(QUERY)) {
            Object[] tables = names.stream().map(RequiredColumn.Name::table).toArray();
            Object[] columns = names.stream().map(RequiredColumn.Name::column).toArray();
            query.setArray(1, connection.createArrayOf("text", tables));
            query.setArray(2, connection.createArrayOf("text", columns));
            try (ResultSet row = query.executeQuery()) {
                while (row.next()) {
                    RequiredColumn.Name name = names.get(row.getInt("position") - 1);
                    StoredColumn column = of(row);
                    if (!row.getBoolean("referrer")) {
                        catalog.named.put(name, column);
                    } else if (column.narrow) {
                        catalog.referrers
                                .computeIfAbsent(name, unused -> new ArrayList<>())
                                .add(column);
                    }
                }
            }
        }
        return catalog;
    }

    private static StoredColumn of(ResultSet row) throws SQLException {
        return new StoredColumn(
                row.getString("table_name"),
                row.getString("column_name"),
                row.getString("type"),
                row.getBoolean("narrow"),
                row.getBoolean("constrained"),
                row.getBoolean("is_unique"),
                row.getBoolean("partitioned"),
                row.getBoolean("migratable"),
                row.getBoolean("migrated"));
    }

    boolean missing() {
        return type == null;
    }

    String qualified() {
        return table + "." + name;
    }
}
