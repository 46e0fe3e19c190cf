package io.firnid.migrations.report;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A table whose primary key is one integer column. Immutable.
 *
 * @param rows counted, or estimated for a very large table
 * @param keyUsed the share of the key's range that is spent, from 0 to 1: its highest value or its sequence's,
 *     against the narrowest column that holds it
 * @param timeColumn the column most likely to hold a row's time of creation, if any
 * @param timeType that column's type
 * @param migrated whether Firnid has migrated it
 * @param obstacles why a migration of its key would be refused, whatever its times
 */
public record Candidate(
        String table,
        long rows,
        String keyColumn,
        String keyType,
        long highestKey,
        double keyUsed,
        @Nullable String timeColumn,
        @Nullable String timeType,
        boolean migrated,
        List<String> obstacles) {
    public Candidate {
        obstacles = List.copyOf(obstacles);
    }
}
