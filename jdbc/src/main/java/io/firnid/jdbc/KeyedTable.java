package io.firnid.jdbc;

import io.firnid.ConfigurationException;
import io.firnid.PublicId;
import io.firnid.Snowflake;
import io.firnid.jdbc.internal.Sql;
import io.firnid.jdbc.internal.TransactionScope;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.OptionalLong;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Inserts rows with a key and a public ID made in the process, for applications without an ORM. Immutable.
 *
 * <p>It works on the connection that it is given, inside the caller's transaction. Names are used exactly as they are
 * spelt, so give them in lower case unless they were created in quotes. Values go to the driver's {@code setObject}; an
 * {@link Instant} and a {@link PublicId} work too.
 */
public final class KeyedTable {
    private static final int ROWS_PER_ROUND_TRIP = 1000;

    private final Snowflake ids;
    private final @Nullable String schema;
    private final String table;
    private final String keyColumn;
    private final String publicIdColumn;
    private final List<String> columns;
    private final String insert;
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
        String target = (schema == null ? "" : Sql.identifier(schema) + ".") + Sql.identifier(table);
        String names = Stream.concat(Stream.of(keyColumn, publicIdColumn), columns.stream())
                .map(Sql::identifier)
                .collect(Collectors.joining(", "));
        insert = "INSERT INTO " + target + " (" + names + ") VALUES (?, ?" + ", ?".repeat(columns.size()) + ")";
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

    /** Inserts one row, given a value for each column. */
    public RowIds insert(Connection connection, @Nullable Object... values) throws SQLException {
        requireWidth(values, 1);
        RowIds row = new RowIds(ids.nextId(), PublicId.random());
        try (PreparedStatement statement = connection.prepareStatement(insert)) {
            bind(statement, row, values);
            statement.executeUpdate();
        }
        return row;
    }

    /**
     * Inserts rows in batches and returns their IDs in the same order, with rising keys. On a connection in autocommit
     * mode, all rows are inserted or none.
     */
    public List<RowIds> insertAll(Connection connection, List<? extends @Nullable Object[]> rows) throws SQLException {
        int number = 0;
        for (@Nullable Object[] values : rows) {
            requireWidth(values, ++number);
        }
        long[] keys = new long[rows.size()];
        ids.nextIds(keys);
        // In the caller's transaction a savepoint would only cost round trips: a failure aborts that transaction
        // anyway.
        if (!connection.getAutoCommit()) {
            return insertBatches(connection, rows, keys);
        }
        try (TransactionScope transaction = new TransactionScope(connection)) {
            List<RowIds> inserted = insertBatches(connection, rows, keys);
            transaction.keep();
            return inserted;
        }
    }

    private List<RowIds> insertBatches(Connection connection, List<? extends @Nullable Object[]> rows, long[] keys)
            throws SQLException {
        List<RowIds> inserted = new ArrayList<>(keys.length);
        try (PreparedStatement statement = connection.prepareStatement(insert)) {
            for (@Nullable Object[] values : rows) {
                RowIds row = new RowIds(keys[inserted.size()], PublicId.random());
                bind(statement, row, values);
                statement.addBatch();
                inserted.add(row);
                if (inserted.size() % ROWS_PER_ROUND_TRIP == 0 || inserted.size() == keys.length) {
                    statement.executeBatch();
                }
            }
        }
        return Collections.unmodifiableList(inserted);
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

    private void requireWidth(@Nullable Object[] values, int rowNumber) {
        if (values.length != columns.size()) {
            throw new ConfigurationException(
                    "Row " + rowNumber + " for " + Sql.identifier(table) + " has " + values.length
                            + " values. Give one for each of the columns " + columns + ". Nothing was inserted.");
        }
    }

    private static void bind(PreparedStatement statement, RowIds row, @Nullable Object[] values) throws SQLException {
        statement.setLong(1, row.key());
        statement.setObject(2, row.publicId().uuid());
        for (int i = 0; i < values.length; i++) {
            Object value = values[i];
            if (value instanceof Instant instant) {
                value = instant.atOffset(ZoneOffset.UTC);
            } else if (value instanceof PublicId publicId) {
                value = publicId.uuid();
            }
            statement.setObject(i + 3, value);
        }
    }
}
