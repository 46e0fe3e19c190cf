package io.firnid.migrations.internal.report;

import io.firnid.migrations.report.Candidate;
import java.util.List;
import java.util.Optional;

public record InspectedTable(
        String table,
        long rows,
        String keyColumn,
        String keyType,
        long highestKey,
        double keyUsed,
        Optional<String> timeColumn,
        Optional<String> timeType,
        boolean migrated,
        boolean narrow,
        List<String> obstacles)
        implements Candidate {
    public InspectedTable {
        obstacles = List.copyOf(obstacles);
    }
}
