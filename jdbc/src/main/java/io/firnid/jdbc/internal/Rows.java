package io.firnid.jdbc.internal;

import io.firnid.Layout;
import io.firnid.internal.lease.StoredLease;
import io.firnid.internal.lease.StoredNamespace;
import io.firnid.lease.NamespaceRecord;
import io.firnid.lease.StoreView;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;

/** Reads the rows of the {@code firnid} schema's tables. */
public final class Rows {
    private Rows() {}

    public static Layout layout(ResultSet row) throws SQLException {
        return Layout.of(
                Instant.ofEpochMilli(row.getLong("epoch")),
                row.getInt("time_bits"),
                row.getInt("datacenter_bits"),
                row.getInt("machine_bits"),
                row.getInt("sequence_bits"));
    }

    static NamespaceRecord namespace(ResultSet row) throws SQLException {
        Map<String, Integer> regions = new HashMap<>();
        for (String[] region :
                row.getArray("region_pairs").getArray() instanceof String[][] pairs ? pairs : new String[0][]) {
            regions.put(region[0], Integer.parseInt(region[1]));
        }
        return new StoredNamespace(
                row.getLong("revision"),
                layout(row),
                row.getBoolean("used"),
                regions,
                row.getString("history"),
                row.getLong("fence"),
                row.getLong("reach"));
    }

    static StoreView.Entry lease(ResultSet row) throws SQLException {
        return new StoreView.Entry(
                new StoredLease(
                        row.getInt("datacenter"),
                        row.getInt("machine"),
                        row.getString("token"),
                        row.getString("stamp"),
                        row.getLong("lease_revision"),
                        row.getLong("ceiling"),
                        row.getString("holder"),
                        row.getLong("clock_offset")),
                Duration.ofMillis(row.getLong("time_left")));
    }
}
