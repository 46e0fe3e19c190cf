package io.firnid.jdbc;

import io.firnid.PublicId;
import io.firnid.Snowflake;
import io.firnid.jdbc.internal.Insert;
import io.firnid.jdbc.internal.Sql;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/**
 * Inserts rows with a key and a public ID made in the process, for applications without an ORM. Immutable.
 *
 * <p>It works on the connection that it is given, inside the caller's transaction. Names are used exactly as they are
 * spelt, so give them in lower case unless they were created in quotes. Values go to the driver's {@code setObject}; an
 * {@link Instant} and a {@link PublicId} work too.
 */
public final class KeyedTable {
    private final Snowflake ids;
    private final @Nullable String schema;
    private final String table;
    private final String keyColumn;
    private final String publicIdColumn;
    private final List<String> columns;
    private final String target;
    private final Insert insert;
    private final String find;

    private KeyedTable(
            Snowflake ids,
            @Nullable String schema,
            String table,
            String keyColumn,
            String publicIdColumn,
            List<String> columns) {
        this.ids = ids;
        this.schema = schema;
        this.table = table;
        this.keyColumn = keyColumn;
        this.publicIdColumn = publicIdColumn;
        this.columns = columns;
        target = (schema == null ? "" : Sql.identifier(schema) + ".") + Sql.identifier(table);
        insert = new Insert(target, List.of(keyColumn, publicIdColumn), columns);
        find = "SELECT " + Sql.identifier(keyColumn) + " FROM " + target + " WHERE " + Sql.identifier(publicIdColumn)
                + " = ?";
    }

    /** A table on the search path, with the columns {@code id} and {@code public_id}, and these for the caller to fill. */
    public static KeyedTable of(Snowflake ids, String table, String... columns) {
        return new KeyedTable(ids, null, table, "id", "public_id", List.of(columns));
    }

    /** The same table in the given schema. */
    public KeyedTable inSchema(String name) {
        return new KeyedTable(ids, name, table, keyColumn, publicIdColumn, columns);
    }

    /** The same table with another name for its key column. */
    public KeyedTable keyColumn(String name) {
        return new KeyedTable(ids, schema, table, name, publicIdColumn, columns);
    }

    /** The same table with another name for its public ID column. */
    public KeyedTable publicIdColumn(String name) {
        return new KeyedTable(ids, schema, table, keyColumn, name, columns);
    }

    /** The same table, if it has no public ID column. Call this last. */
    public KeysOnly withoutPublicId() {
        return new KeysOnly(ids, new Insert(target, List.of(keyColumn), columns));
    }

    /** Inserts one row, given a value for each column. */
    public RowIds insert(Connection connection, @Nullable Object... values) throws SQLException {
        RowIds row = new RowIds(ids.nextId(), PublicId.random());
        insert.one(connection, columnsOf(row), values);
        return row;
    }

    /**
     * Inserts rows in batches and returns their IDs in the same order, with rising keys. On a connection in autocommit
     * mode, all rows are inserted or none.
     */
    public List<RowIds> insertAll(Connection connection, List<? extends @Nullable Object[]> rows) throws SQLException {
        long[] keys = new long[rows.size()];
        ids.nextIds(keys);
        List<RowIds> inserted = Arrays.stream(keys)
                .mapToObj(key -> new RowIds(key, PublicId.random()))
                .toList();
        insert.all(connection, row -> columnsOf(inserted.get(row)), rows);
        return inserted;
    }

    /** The key of the row with this public ID, if there is one. Check that the caller may see the row. */
    public OptionalLong findKey(Connection connection, PublicId publicId) throws SQLException {
        try (PreparedStatement query = connection.prepareStatement(find)) {
            query.setObject(1, publicId.uuid());
            try (ResultSet row = query.executeQuery()) {
                return row.next() ? OptionalLong.of(row.getLong(1)) : OptionalLong.empty();
            }
        }
    }

    private static List<?> columnsOf(RowIds row) {
        return List.of(row.key(), row.publicId());
    }

    /** A table that has a key and no public ID. Immutable. */
    public static final class KeysOnly {
        private final Snowflake ids;
        private final Insert insert;

        private KeysOnly(Snowflake ids, Insert insert) {
            this.ids = ids;
            this.insert = insert;
        }

        /** Inserts one row, given a value for each column, and returns its key. */
        public long insert(Connection connection, @Nullable Object... values) throws SQLException {
            long key = ids.nextId();
            insert.one(connection, List.of(key), values);
            return key;
        }

        /** Inserts rows as {@link KeyedTable#insertAll} does, and returns their keys in the same order. */
        public long[] insertAll(Connection connection, List<? extends @Nullable Object[]> rows) throws SQLException {
            long[] keys = new long[rows.size()];
            ids.nextIds(keys);
            insert.all(connection, row -> List.of(keys[row]), rows);
            return keys;
        }
    }
}
