package io.firnid.hibernate.internal;

import io.firnid.ConfigurationException;
import java.lang.System.Logger.Level;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.hibernate.dialect.Dialect;
import org.hibernate.dialect.PostgreSQLDialect;
import org.hibernate.engine.spi.SessionFactoryImplementor;

/** Looks in PostgreSQL's catalog for what Hibernate's validation misses. A table that does not exist yet passes. */
record SchemaCheck(SessionFactoryImplementor factory, List<MappedColumn> keys, List<MappedColumn> publicIds) {
    private static final System.Logger LOG = System.getLogger(SchemaCheck.class.getName());

    private static final String MAPPED = """
            WITH mapped AS (
                SELECT a.attrelid, a.attnum
                FROM unnest(?::text[], ?::text[]) AS m (table_name, column_name)
                JOIN pg_attribute a ON a.attrelid = to_regclass(m.table_name)
                                   AND a.attname = (parse_ident(m.column_name))[1]::name
            )
            """;

    private static final String NARROW = MAPPED + """
            , holding AS (
                SELECT attrelid, attnum FROM mapped
                UNION
                SELECT c.conrelid, c.conkey[array_position(c.confkey, m.attnum)]
                FROM mapped m
                JOIN pg_constraint c ON c.contype = 'f' AND c.confrelid = m.attrelid AND m.attnum = ANY (c.confkey)
            )
            SELECT format('%s.%I is %s, too narrow for a Snowflake key. Migrate it with SnowflakeMigration, or run: '
                          || 'ALTER TABLE %1$s ALTER COLUMN %2$I TYPE bigint',
                          a.attrelid::regclass, a.attname, format_type(a.atttypid, a.atttypmod))
            FROM holding
            JOIN pg_attribute a USING (attrelid, attnum)
            JOIN pg_type t ON t.oid = a.atttypid
            CROSS JOIN LATERAL (SELECT coalesce(nullif(t.typbasetype, 0), t.oid)::regtype AS type,
                                       greatest(a.atttypmod, t.typtypmod) - 4 AS size) base
            WHERE base.type = ANY ('{int2,int4,float4,float8}'::regtype[])
               OR base.type = 'numeric'::regtype AND base.size >= 0 AND (base.size >> 16) - (base.size & 1023) < 19
            """;

    /** A partitioned table's unique index has to include the partition key, so there a leading column is enough. */
    private static final String NOT_UNIQUE = MAPPED + """
            SELECT format('%s.%I is a public ID without a unique index, so finding a row by it scans the table and '
                          || 'nothing stops a repeat. Run: CREATE UNIQUE INDEX %s',
                          a.attrelid::regclass, a.attname,
                          CASE c.relkind WHEN 'p' THEN format('ON %s (%I, <the partition key>)', c.oid::regclass, a.attname)
                                         ELSE format('CONCURRENTLY ON %s (%I)', c.oid::regclass, a.attname) END)
            FROM mapped
            JOIN pg_attribute a USING (attrelid, attnum)
            JOIN pg_class c ON c.oid = a.attrelid AND c.relkind IN ('r', 'p')
            WHERE NOT EXISTS (SELECT FROM pg_index i
                              WHERE i.indrelid = a.attrelid AND i.indkey[0] = a.attnum
                                AND i.indisunique AND i.indisvalid AND i.indpred IS NULL
                                AND (i.indnkeyatts = 1 OR c.relkind = 'p'))
            """;

    /** Refuses a narrow key, with which no insert could succeed, and warns of a missing index. */
    void run() {
        if (!(dialect() instanceof PostgreSQLDialect) || (keys.isEmpty() && publicIds.isEmpty())) {
            return;
        }
        Set<String> narrow = new TreeSet<>();
        try (Connection connection =
                new Connections(Map.of(), factory).borrowed().getConnection()) {
            narrow.addAll(ask(connection, NARROW, keys));
            ask(connection, NOT_UNIQUE, publicIds).forEach(problem -> LOG.log(Level.WARNING, problem));
        } catch (SQLException e) {
            LOG.log(Level.WARNING, "Key and public ID columns were not checked: " + e.getMessage());
        }
        if (!narrow.isEmpty()) {
            throw new ConfigurationException(String.join("\n", narrow));
        }
    }

    private List<String> ask(Connection connection, String sql, List<MappedColumn> columns) throws SQLException {
        Object[] tables = columns.stream()
                .map(mapped -> factory.getSqlStringGenerationContext()
                        .format(mapped.table().getQualifiedTableName()))
                .toArray();
        Object[] names = columns.stream()
                .map(mapped -> mapped.column().getQuotedName(dialect()))
                .toArray();
        try (PreparedStatement statement = connection.prepareStatement(sql)) {
            statement.setArray(1, connection.createArrayOf("text", tables));
            statement.setArray(2, connection.createArrayOf("text", names));
            List<String> problems = new ArrayList<>();
            try (ResultSet rows = statement.executeQuery()) {
                while (rows.next()) {
                    problems.add(rows.getString(1));
                }
            }
            return problems;
        }
    }

    private Dialect dialect() {
        return factory.getJdbcServices().getDialect();
    }
}
