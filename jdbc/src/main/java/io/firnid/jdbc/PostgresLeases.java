package io.firnid.jdbc;

import io.firnid.MachineIds;
import io.firnid.jdbc.internal.PostgresStore;
import java.util.Objects;
import javax.sql.DataSource;

/** Machine IDs leased from the {@code firnid} schema of a PostgreSQL database. */
public final class PostgresLeases {
    private PostgresLeases() {}

    /**
     * Leases from the given database, and installs the schema there if it is missing.
     *
     * <p>Lease traffic never joins a caller's transaction and never waits behind the application's work. Beside a
     * HikariCP pool, each generator opens one connection of its own with that pool's settings and current credentials.
     * From any other data source it takes one connection and keeps it until it is closed.
     *
     * <p>The connection is replaced after any failure, and connecting and each call time out after 5 seconds. Once the
     * database accepts writes again, the node has a lease within one lease duration or 10 seconds, whichever is longer,
     * unless the fence is up. Closing takes at most 20 seconds. Firnid can set the driver's own timeouts only beside
     * HikariCP or on a {@code PGSimpleDataSource}. Elsewhere, put {@code socketTimeout} and {@code loginTimeout} in the
     * URL, or an attempt that hangs keeps its thread.
     */
    public static MachineIds in(DataSource dataSource) {
        Objects.requireNonNull(dataSource, "dataSource");
        return MachineIds.leasedFrom(() -> new PostgresStore(dataSource, false));
    }

    /**
     * The same, for a server that you declare never to lose an acknowledged write when it restarts, such as Neon. No
     * restart then raises the fence. <b>Neither may a restore or a move</b>, so raise it yourself after those.
     */
    public static MachineIds inLossless(DataSource dataSource) {
        Objects.requireNonNull(dataSource, "dataSource");
        return MachineIds.leasedFrom(() -> new PostgresStore(dataSource, true));
    }
}
