package io.firnid.cli;

import io.firnid.ConfigurationException;
import io.firnid.Layout;
import io.firnid.jdbc.FirnidSchema;
import io.firnid.jdbc.internal.Rows;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** The leases of one namespace at one instant of the database's clock, and what is wrong with them. */
record NamespaceLeases(
        String namespace, Layout layout, Instant now, Instant fence, Duration reach, List<LeaseReport> leases) {
    private static final Duration LAYOUT_END_WARNING = Duration.ofDays(365);

    /** A machine ID's last holder. A positive offset is a clock ahead of the database's. */
    record LeaseReport(
            String namespace,
            int datacenter,
            int machine,
            String holder,
            boolean live,
            Instant expiresAt,
            long millisLeft,
            long clockOffsetMillis,
            Instant ceiling) {}

    /** Reads the tables rather than the lease store, which would install the schema and cannot run on a standby. */
    static List<NamespaceLeases> read(Connection connection) throws SQLException {
        var unused = FirnidSchema.layout(connection, "default"); // Refuses the schema of a later release.
        Map<String, NamespaceLeases> namespaces = new LinkedHashMap<>();
        try (Statement statement = connection.createStatement()) {
            statement.setQueryTimeout(30);
            try (ResultSet row = statement.executeQuery("""
                    SELECT n.*, firnid._millis(now()) AS now, firnid._millis(l.expires_at) AS expires_at,
                           l.datacenter, l.machine, l.holder, l.clock_offset, l.ceiling
                    FROM firnid.namespaces n LEFT JOIN firnid.leases l ON l.namespace = n.name
                    ORDER BY n.name, l.datacenter, l.machine""")) {
                while (row.next()) {
                    String name = row.getString("name");
                    NamespaceLeases namespaceLeases = namespaces.getOrDefault(
                            name,
                            new NamespaceLeases(
                                    name,
                                    Rows.layout(row),
                                    time(row, "now"),
                                    time(row, "fence"),
                                    Duration.ofMillis(row.getLong("reach")),
                                    new ArrayList<>()));
                    namespaces.put(name, namespaceLeases);
                    if (row.getString("holder") != null) {
                        long left = row.getLong("expires_at") - row.getLong("now");
                        namespaceLeases.leases.add(new LeaseReport(
                                name,
                                row.getInt("datacenter"),
                                row.getInt("machine"),
                                row.getString("holder"),
                                left > 0,
                                time(row, "expires_at"),
                                Math.max(0, left),
                                row.getLong("clock_offset"),
                                time(row, "ceiling")));
                    }
                }
            }
        } catch (SQLException e) {
            if (!"42P01".equals(e.getSQLState())) {
                throw e;
            }
            throw new ConfigurationException(
                    "This database has no firnid schema, so nothing is leased from it. Check --url.", e);
        }
        return List.copyOf(namespaces.values());
    }

    private static Instant time(ResultSet row, String column) throws SQLException {
        return Instant.ofEpochMilli(row.getLong(column));
    }

    List<String> troubles(Duration maxClockOffset) {
        List<String> troubles = new ArrayList<>();
        for (LeaseReport lease : leases) {
            String who = "Machine ID " + lease.machine
                    + (layout.datacenterBits() == 0 ? "" : " of datacenter " + lease.datacenter) + " (" + lease.holder
                    + ")";
            if (lease.live && Math.abs(lease.clockOffsetMillis) > maxClockOffset.toMillis()) {
                troubles.add(who + " has a clock " + Formats.count(Math.abs(lease.clockOffsetMillis)) + " ms "
                        + (lease.clockOffsetMillis > 0 ? "ahead of" : "behind")
                        + " the database's. Check NTP on both.");
            }
            if (lease.live && lease.ceiling.isBefore(now.plusMillis(lease.clockOffsetMillis))) {
                troubles.add(who + " is past its ceiling and can issue no IDs. Check its clock and its log.");
            }
            if (lease.ceiling.isAfter(now.plus(reach).plus(maxClockOffset))) {
                troubles.add(who + " cannot be claimed until " + Formats.time(lease.ceiling)
                        + ". The database's clock was ahead, or is now behind; check it.");
            }
        }
        leases.stream()
                .filter(lease -> lease.live || lease.ceiling.isAfter(now))
                .collect(Collectors.groupingBy(LeaseReport::datacenter, TreeMap::new, Collectors.counting()))
                .forEach((datacenter, taken) -> {
                    if (taken * 10 >= layout.databaseMachine() * 9L) {
                        troubles.add(taken + " of the " + layout.databaseMachine() + " machine IDs of datacenter "
                                + datacenter + " are taken. Stop nodes that are not needed.");
                    }
                });
        if (fence.isAfter(now)) {
            troubles.add("The database was failed over, restored or copied, so no new lease starts before "
                    + Formats.time(fence) + ". Wait until then.");
        }
        if (layout.end().isBefore(now.plus(LAYOUT_END_WARNING))) {
            troubles.add("The layout " + layout + " has no IDs after " + Formats.time(layout.end())
                    + ". Plan the move to another.");
        }
        return troubles.stream().map(trouble -> namespace + ": " + trouble).toList();
    }
}
