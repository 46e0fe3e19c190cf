package io.firnid.migrations.internal.schema;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import io.firnid.migrations.internal.spec.ColumnName;
import io.firnid.migrations.internal.spec.TableRequest;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** Finds the tables that a request can touch, so that only their definitions are read and only they are locked. */
final class AffectedTables {
    private final Schema outline;
    private final Set<Table> tables = new LinkedHashSet<>();
    private final Set<List<Object>> followed = new HashSet<>();
    private final Deque<Map.Entry<Table, String>> pending = new ArrayDeque<>();

    private AffectedTables(Schema outline) {
        this.outline = outline;
    }

    static Set<Table> of(Schema outline, List<TableRequest> requests) {
        AffectedTables reach = new AffectedTables(outline);
        for (TableRequest request : requests) {
            outline.find(request.table()).ifPresent(reach::named);
            List<ColumnName> columns = new ArrayList<>(request.namedColumns());
            for (String audit : request.audits()) {
                outline.find(audit).ifPresent(reach::named);
                ColumnName.tryParse(audit).ifPresent(columns::add);
            }
            for (ColumnName name : columns) {
                outline.find(name.table()).ifPresent(table -> {
                    reach.add(table);
                    outline.findColumn(table, name.column())
                            .ifPresent(place -> reach.pending.add(Map.entry(table, place.name())));
                });
            }
        }
        reach.follow();
        if (!requests.isEmpty()) {
            Map<Boolean, List<StoredState.StateRows>> apart =
                    outline.parts().stored().states().stream().collect(Collectors.partitioningBy(reach::isApart));
            Set<String> marks = requireNonNull(apart.get(true)).stream()
                    .map(state -> state.head("mark"))
                    .collect(toSet());
            for (StoredState.StateRows state : requireNonNull(apart.get(false))) {
                reach.run(state, marks);
            }
            reach.follow();
        }
        return reach.tables;
    }

    private void named(Table table) {
        add(table);
        outline.columns(table).forEach(column -> pending.add(Map.entry(table, column.name())));
        outline.record(table).ifPresent(record -> record.references().forEach(fields -> stored(fields, "column")));
    }

    /** Whether a run has surely nothing to do with the request: each of its tables is where it was, and out of reach. */
    private boolean isApart(StoredState.StateRows state) {
        return !state.head("format").equals("1")
                && state.tables().stream()
                        .allMatch(fields -> outline.exactly(
                                        fields.getOrDefault("schema", ""), fields.getOrDefault("table", ""))
                                .filter(table -> !tables.contains(table))
                                .isPresent());
    }

    /** A run's tables, and those that have its columns under a name that it does not know. */
    private void run(StoredState.StateRows state, Set<String> marksApart) {
        Set<String> helpers = new HashSet<>();
        for (Map<String, Map<String, String>> rows : state.rows().values()) {
            for (Map<String, String> fields : rows.values()) {
                stored(fields, "old");
                outline.relation(Long.parseLong(fields.getOrDefault("oid", "0")))
                        .filter(Table::isTable)
                        .ifPresent(this::add);
                if (fields.containsKey("old")) {
                    helpers.add(fields.getOrDefault("new", ""));
                }
            }
        }
        outline.parts().tables().stream()
                .filter(table -> table.isTable() && table.name().matches("firnid_(?:copy|log)_.*"))
                .filter(table ->
                        !marksApart.contains(table.name().substring(table.name().lastIndexOf('_') + 1)))
                .forEach(this::add);
        for (Column column : outline.parts().columns()) {
            if (helpers.contains(column.name()) || StoredState.isHelperColumn(column.name())) {
                add(outline.table(column.table()));
            }
        }
    }

    private void stored(Map<String, String> fields, String column) {
        outline.exactly(fields.getOrDefault("schema", ""), fields.getOrDefault("table", ""))
                .ifPresent(table -> {
                    add(table);
                    pending.add(Map.entry(table, fields.getOrDefault(column, "")));
                });
    }

    private void follow() {
        for (Map.Entry<Table, String> next = pending.poll(); next != null; next = pending.poll()) {
            Table table = next.getKey();
            String column = next.getValue();
            if (outline.column(table, column).isPresent()
                    && followed.add(List.of(outline.origin(table, column).table(), column))) {
                for (Table member : outline.family(outline.origin(table, column).table())) {
                    for (Constraint key : outline.foreignKeysTo(member)) {
                        int at = key.parentColumns().indexOf(column);
                        if (at >= 0) {
                            add(outline.table(key.table()));
                            pending.add(Map.entry(
                                    outline.table(key.table()), key.columns().get(at)));
                        }
                    }
                }
            }
        }
    }

    private void add(Table table) {
        if (tables.add(table)) {
            table.parents().forEach(parent -> add(outline.table(parent)));
            outline.family(table).forEach(this::add);
        }
    }
}
