package io.firnid.jdbc.internal;

import io.firnid.ConfigurationException;
import io.firnid.Layout;
import io.firnid.LeaseException;
import io.firnid.Witness;
import io.firnid.jdbc.FirnidSchema;
import io.firnid.lease.LeaseRecord;
import io.firnid.lease.LeaseStore;
import io.firnid.lease.NamespaceRecord;
import io.firnid.lease.StoreView;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/**
 * Lease records in the {@code firnid} schema.
 *
 * <p>Each call is one whole transaction sent in one message. So a paused node never holds a lock, the session's
 * isolation level and commit mode do not matter, and a pooler in transaction mode finds no session state.
 */
public final class PostgresStore implements LeaseStore {
    static final String PRODUCT = "PostgreSQL";
    static final String ALTERNATIVES =
            "firnid.machine-id to a number that no other node has, or firnid.zookeeper.servers, or firnid.etcd.endpoints.";

    private static final String TRANSACTION = """
            BEGIN ISOLATION LEVEL READ COMMITTED;
            SET LOCAL statement_timeout = '4s';
            SET LOCAL synchronous_commit = on;
            %s;
            COMMIT""";

    private static final String READ = """
            SELECT firnid._millis(s.now) AS now, h.history AS current_history, firnid._millis(h.branched_by) AS branched_by,
                   NOT EXISTS (SELECT FROM firnid.schema_version) AS lacks_rows,
                   n.*, ARRAY(SELECT ARRAY[key, value] FROM pg_catalog.jsonb_each_text(n.regions)) AS region_pairs,
                   l.datacenter, l.machine, l.token, l.stamp, l.revision AS lease_revision, l.ceiling, l.holder,
                   l.clock_offset, firnid._millis(l.expires_at) - firnid._millis(s.now) AS time_left
            FROM (SELECT pg_catalog.clock_timestamp() AS now, ?::text AS namespace) s
            CROSS JOIN firnid._history() h
            LEFT JOIN firnid.namespaces n ON n.name = s.namespace
            LEFT JOIN firnid.leases l ON l.namespace = s.namespace""";

    private static final String WRITE_NAMESPACE = """
            SELECT firnid._write_namespace(?::text, ?::bigint, ROW(
                ?::text, ?::bigint, ?::bigint, ?::integer, ?::integer, ?::integer, ?::integer, ?::boolean,
                (SELECT coalesce(pg_catalog.jsonb_object_agg(name, number), '{}')
                 FROM ROWS FROM (pg_catalog.unnest(?::text[]), pg_catalog.unnest(?::integer[])) AS region (name, number)),
                ?::text, ?::bigint, ?::bigint)::firnid.namespaces)""";

    private static final String WRITE_LEASE = """
            SELECT firnid._write_lease(?::text, ?::text, ?::text, ?::bigint, ?::text, ?::integer, ?::integer,
                                       ?::text, ?::text, ?::bigint, ?::bigint, ?::text, ?::bigint)""";

    private static final System.Logger LOG = System.getLogger("io.firnid.jdbc.PostgresLeases");
    private static final int READS_PER_RESTART = 5;

    private final LeaseConnection link;
    private final boolean lossless;

    /** Proves to the database that a lowered ceiling is this store's own. Only a hash of it is kept there. */
    private final String secret = UUID.randomUUID().toString();

    private @Nullable StoreView seen;
    private @Nullable Witnesses witnesses;
    private boolean installed;

    /** When this store found that the application's tables came from elsewhere. */
    private @Nullable Instant copiedBy;

    /** With {@code lossless}, the server is declared to lose no acknowledged write when it restarts. */
    public PostgresStore(DataSource dataSource, boolean lossless) {
        this.lossless = lossless;
        link = new LeaseConnection(dataSource);
    }

    @Override
    public StoreView read(String namespace) {
        return read(namespace, READ, new Object[] {namespace});
    }

    @Override
    public StoreView read(String namespace, int datacenter, int machine) {
        return read(namespace, READ + " AND l.datacenter = ? AND l.machine = ?", new Object[] {
            namespace, datacenter, machine
        });
    }

    private StoreView read(String namespace, String query, Object[] parameters) {
        StoreView view = query(query, parameters);
        for (int read = 0; read < READS_PER_RESTART; read++) {
            NamespaceRecord carriedOver = Restarts.carriedOver(view);
            if (carriedOver == null) {
                break;
            } else if (!lossless) {
                LOG.log(
                        System.Logger.Level.WARNING,
                        "PostgreSQL has restarted in a way that looks the same as a failover. If this server never loses"
                                + " an acknowledged write, as on Neon, set " + Restarts.SETTING + " to skip the wait.");
                break;
            }
            var unused = write(namespace, view.namespace(), carriedOver);
            view = query(query, parameters);
        }
        return view;
    }

    private StoreView query(String query, Object[] parameters) {
        return use(connection -> {
            StoreView view = transact(connection, query, this::view, parameters);
            // Another role may upgrade the schema at any time, and that does not change the history.
            if (!view.history().equals(history()) || onOldRevision()) {
                witnesses = Witnesses.of(connection);
            }
            seen = view;
            return view;
        });
    }

    private StoreView view(ResultSet rows) throws SQLException {
        Instant now = Instant.ofEpochMilli(rows.getLong("now"));
        String current = rows.getString("current_history");
        Instant branchedBy = branchedBy(rows, now);
        NamespaceRecord namespace = rows.getString("name") == null ? null : Rows.namespace(rows);
        List<StoreView.Entry> leases = new ArrayList<>();
        if (rows.getString("token") != null) {
            do {
                leases.add(Rows.lease(rows));
            } while (rows.next());
        }
        return new StoreView(now, current, branchedBy, namespace, leases);
    }

    private @Nullable Instant branchedBy(ResultSet row, Instant now) throws SQLException {
        // Revision 1 cannot record when a copy of the schema without its rows came into use.
        if (onRevision1() && row.getBoolean("lacks_rows")) {
            return now;
        }
        Long told = row.getObject("branched_by", Long.class);
        return told == null || (copiedBy != null && copiedBy.toEpochMilli() > told)
                ? copiedBy
                : Instant.ofEpochMilli(told);
    }

    private boolean onOldRevision() {
        return witnesses != null && witnesses.revision() < SchemaRevision.LATEST;
    }

    private boolean onRevision1() {
        return witnesses != null && witnesses.revision() == 1;
    }

    private @Nullable String history() {
        return seen == null ? null : seen.history();
    }

    @Override
    public List<Witness> witnesses() {
        return witnesses == null ? List.of() : witnesses.list(lossless);
    }

    @Override
    public boolean write(String namespace, @Nullable NamespaceRecord expected, NamespaceRecord next) {
        Layout layout = next.layout();
        // A namespace's first record is the first sight of a layout by which to judge the keys in the tables.
        Instant now = seen == null ? null : seen.time();
        if ((expected == null || expected.history().isEmpty())
                && now != null
                && copiedBy == null
                && use(connection -> ExistingKeys.showACopy(connection, layout, now))) {
            copiedBy = now;
            return false;
        }
        return compareAndSet(
                WRITE_NAMESPACE,
                history(),
                expected == null ? null : expected.revision(),
                namespace,
                next.revision(),
                layout.epoch().toEpochMilli(),
                layout.timeBits(),
                layout.datacenterBits(),
                layout.machineBits(),
                layout.sequenceBits(),
                next.used(),
                next.regions().keySet().toArray(String[]::new),
                next.regions().values().toArray(Integer[]::new),
                next.history(),
                next.fence(),
                next.reach());
    }

    @Override
    public boolean write(String namespace, @Nullable LeaseRecord expected, LeaseRecord next, Duration timeToLive) {
        return compareAndSet(
                WRITE_LEASE,
                history(),
                expected == null ? null : expected.stamp(),
                secret,
                timeToLive.toMillis(),
                namespace,
                next.datacenter(),
                next.machine(),
                next.token(),
                next.stamp(),
                next.revision(),
                next.ceiling(),
                next.holder(),
                next.clockOffset());
    }

    interface Reader<T> {
        T read(ResultSet firstRow) throws SQLException;
    }

    private boolean compareAndSet(String query, @Nullable Object... parameters) {
        return use(connection -> transact(connection, query, row -> row.getBoolean(1), parameters));
    }

    private <T> T use(LeaseConnection.ConnectionCallback<T> work) {
        try {
            return link.use(connection -> {
                if (!installed) {
                    install(connection);
                }
                return work.on(connection);
            });
        } catch (SQLException e) {
            // The schema may have been dropped, or this may now be another server.
            installed = false;
            if ("22023".equals(e.getSQLState())) {
                throw new ConfigurationException(
                        PgJdbc.reason(e) + " Set firnid.layout."
                                + (onOldRevision()
                                        ? " If it is right, and sequences were copied or moved on, run `firnid install` as the owner of the schema."
                                        : ""),
                        e);
            }
            String remedy = "25006".equals(e.getSQLState())
                    ? "Lease from the primary; or, if this application only reads, set firnid.read-only=true."
                    : "Check that the database is up and that this role can reach it.";
            throw new LeaseException("PostgreSQL did not serve the lease: " + firstLine(e) + " " + remedy, e);
        }
    }

    private void install(Connection connection) throws SQLException {
        String product = connection.getMetaData().getDatabaseProductName();
        if (!PRODUCT.equals(product)) {
            throw new ConfigurationException("Machine IDs are leased from PostgreSQL by default, but this database is "
                    + product + ". Set " + ALTERNATIVES);
        }
        FirnidSchema.install(connection);
        witnesses = Witnesses.of(connection);
        installed = true;
    }

    static <T> T transact(Connection connection, String query, Reader<T> reader, @Nullable Object[] parameters)
            throws SQLException {
        try (PreparedStatement statement = connection.prepareStatement(TRANSACTION.formatted(query))) {
            PgJdbc.neverPrepare(statement);
            for (int i = 0; i < parameters.length; i++) {
                statement.setObject(i + 1, parameters[i]);
            }
            boolean rows = statement.execute();
            while (!rows && statement.getUpdateCount() != -1) {
                rows = statement.getMoreResults();
            }
            try (ResultSet result = statement.getResultSet()) {
                result.next();
                return reader.read(result);
            }
        }
    }

    static String firstLine(SQLException e) {
        Throwable root = e.getCause() instanceof SQLException cause ? cause : e;
        String line = String.valueOf(root.getMessage()).lines().findFirst().orElse("");
        return line.endsWith(".") ? line : line + ".";
    }

    @Override
    public void close() {
        link.close();
    }
}
