package io.firnid.jdbc.internal;

import io.firnid.ConfigurationException;
import io.firnid.PublicId;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** An {@code INSERT} whose first columns take IDs made in the process, and whose others take the caller's values. */
public final class Insert {
    private static final int ROWS_PER_ROUND_TRIP = 1000;

    private final String table;
    private final List<String> columns;
    private final String sql;

    /** The table's name is already quoted. */
    public Insert(String table, List<String> idColumns, List<String> columns) {
        this.table = table;
        this.columns = columns;
        String names = Stream.concat(idColumns.stream(), columns.stream())
                .map(Sql::identifier)
                .collect(Collectors.joining(", "));
        sql = "INSERT INTO " + table + " (" + names + ") VALUES (?"
                + ", ?".repeat(idColumns.size() + columns.size() - 1) + ")";
    }

    public void one(Connection connection, List<?> ids, @Nullable Object[] values) throws SQLException {
        requireWidth(values, 1);
        try (PreparedStatement statement = connection.prepareStatement(sql)) {
            bind(statement, ids, values);
            statement.executeUpdate();
        }
    }

    /** Inserts all the rows or, in autocommit mode, none. */
    public void all(Connection connection, IntFunction<List<?>> idsOfRow, List<? extends @Nullable Object[]> rows)
            throws SQLException {
        int number = 0;
        for (@Nullable Object[] values : rows) {
            requireWidth(values, ++number);
        }
        // In the caller's transaction a savepoint would only cost round trips: a failure aborts it anyway.
        if (!connection.getAutoCommit()) {
            sendBatches(connection, idsOfRow, rows);
            return;
        }
        try (TransactionScope transaction = new TransactionScope(connection)) {
            sendBatches(connection, idsOfRow, rows);
            transaction.keep();
        }
    }

    private void sendBatches(
            Connection connection, IntFunction<List<?>> idsOfRow, List<? extends @Nullable Object[]> rows)
            throws SQLException {
        try (PreparedStatement statement = connection.prepareStatement(sql)) {
            int added = 0;
            for (@Nullable Object[] values : rows) {
                bind(statement, idsOfRow.apply(added++), values);
                statement.addBatch();
                if (added % ROWS_PER_ROUND_TRIP == 0 || added == rows.size()) {
                    statement.executeBatch();
                }
            }
        }
    }

    private void requireWidth(@Nullable Object[] values, int rowNumber) {
        if (values.length != columns.size()) {
            throw new ConfigurationException("Row " + rowNumber + " for " + table + " has " + values.length
                    + " values. Give one for each of the columns " + columns + ". Nothing was inserted.");
        }
    }

    private static void bind(PreparedStatement statement, List<?> ids, @Nullable Object[] values) throws SQLException {
        int index = 0;
        for (Object id : ids) {
            statement.setObject(++index, forDriver(id));
        }
        for (Object value : values) {
            statement.setObject(++index, forDriver(value));
        }
    }

    private static @Nullable Object forDriver(@Nullable Object value) {
        if (value instanceof Instant instant) {
            return instant.atOffset(ZoneOffset.UTC);
        }
        return value instanceof PublicId publicId ? publicId.uuid() : value;
    }
}
