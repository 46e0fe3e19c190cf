package io.firnid.jdbc.internal;

import io.firnid.Layout;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Tells a first installation from a copy of the application's tables. Both have no leases, but only the copy holds keys
 * that a node has made lately. It reads one end of each index that starts with a {@code bigint}, as far as the role may.
 */
final class ExistingKeys {
    private static final Duration LATELY = Duration.ofDays(1);

    /** Under a recent epoch, a serial key would pass for one of the layout's first. */
    private static final long ABOVE_SERIAL_KEYS = 1L << 32;

    private static final int COLUMNS_PER_QUERY = 50;
    private static final Set<String> TIMEOUTS = Set.of("55P03", "57014");

    private static final String COLUMNS = """
            SELECT ARRAY(
                SELECT DISTINCT pg_catalog.format('SELECT %I FROM %I.%I', a.attname, n.nspname, c.relname)
                FROM pg_catalog.pg_index i
                JOIN pg_catalog.pg_class c ON c.oid = i.indrelid
                JOIN pg_catalog.pg_namespace n ON n.oid = c.relnamespace
                JOIN pg_catalog.pg_attribute a ON a.attrelid = c.oid AND a.attnum = i.indkey[0]
                JOIN pg_catalog.pg_opclass o ON o.oid = i.indclass[0]
                JOIN pg_catalog.pg_am m ON m.oid = o.opcmethod
                WHERE m.amname = 'btree' AND o.opcname = 'int8_ops' AND i.indisvalid AND i.indpred IS NULL
                  AND c.relkind IN ('r', 'p') AND c.relpersistence <> 't' AND n.nspname <> 'firnid'
                  AND pg_catalog.has_schema_privilege(n.oid, 'USAGE')
                  AND pg_catalog.has_column_privilege(c.oid, a.attnum, 'SELECT')
                  AND NOT pg_catalog.row_security_active(c.oid)
                  AND NOT EXISTS (SELECT FROM firnid.leases))""";

    private static final String NEWEST =
            "(SELECT k::bigint FROM (%s) t (k) WHERE k BETWEEN %s AND %s ORDER BY t.k DESC LIMIT 1000)";

    /** One statement, so that it cannot see the keys of a node that starts meanwhile without that node's lease. */
    private static final String ANY_FROM_A_NODE = """
            SET LOCAL lock_timeout = '2s';
            SELECT NOT EXISTS (SELECT FROM firnid.leases)
               AND EXISTS (SELECT FROM (%s) newest (k) WHERE (k >> %s) & %s < %s)""";

    private ExistingKeys() {}

    /** Whether a database that has never leased a machine ID holds such keys, or a table could not be read in time. */
    static boolean showACopy(Connection connection, Layout layout, Instant now) throws SQLException {
        Instant last = layout.end().minusMillis(1);
        Instant from = now.minus(LATELY);
        Instant to = now.plus(LATELY);
        if (from.isAfter(last) || to.isBefore(layout.epoch())) {
            return false;
        }
        long lowest = Math.max(ABOVE_SERIAL_KEYS, from.isBefore(layout.epoch()) ? 0 : layout.lowestId(from));
        long highest = layout.highestId(to.isAfter(last) ? last : to);
        try {
            List<String> columns = PostgresStore.transact(
                    connection,
                    COLUMNS,
                    row -> List.of((String[]) row.getArray(1).getArray()),
                    new Object[0]);
            for (int i = 0; i < columns.size(); i += COLUMNS_PER_QUERY) {
                String keys = columns.subList(i, Math.min(columns.size(), i + COLUMNS_PER_QUERY)).stream()
                        .map(column -> NEWEST.formatted(column, lowest, highest))
                        .collect(Collectors.joining(" UNION ALL "));
                String query = ANY_FROM_A_NODE.formatted(
                        keys, layout.sequenceBits(), (1 << layout.machineBits()) - 1, layout.databaseMachine());
                if (PostgresStore.transact(connection, query, row -> row.getBoolean(1), new Object[0])) {
                    return true;
                }
            }
            return false;
        } catch (SQLException e) {
            if (!TIMEOUTS.contains(String.valueOf(e.getSQLState()))) {
                throw e;
            }
            PgJdbc.rollBack(connection);
            return true;
        }
    }
}
