package io.firnid.migrations.internal.report;

import io.firnid.migrations.report.Plan;
import java.util.List;

public record ChangedTable(String table, long rows, long bytes, List<String> changes) implements Plan.TableChange {
    public ChangedTable {
        changes = List.copyOf(changes);
    }
}
