package io.firnid.migrations.internal.schema;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;
import static java.util.stream.Collectors.toMap;
import static java.util.stream.Collectors.toSet;

import io.firnid.migrations.internal.sql.Database;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;

/** Reads the records of finished migrations and the tables of runs under way. The server parses their JSON. */
record StoredReader(Database database) {
    private record RecordField(
            long table, String constraint, String column, String part, long number, String name, String value) {}

    private record StateField(String kind, String row, String name, String value) {}

    StoredState read(List<Table> tables, List<Column> columns) throws SQLException {
        CatalogQueries rows = new CatalogQueries(database);
        List<StoredState.Comment> records = new ArrayList<>();
        for (List<RecordField> fields : rows
                .read(
                        RecordField.class,
                        "records",
                        SchemaReader.array(tables.stream()
                                .filter(Table::isTable)
                                .map(Table::oid)
                                .toList()))
                .stream()
                .collect(groupingBy(RecordField::table, LinkedHashMap::new, toList()))
                .values()) {
            RecordField first = fields.get(0);
            records.add(new StoredState.Comment(
                    first.table(),
                    first.constraint(),
                    first.column(),
                    objects(fields, "").get(0),
                    objects(fields, "references"),
                    objects(fields, "grants")));
        }
        Set<Long> shaped = columns.stream()
                .filter(column ->
                        column.name().equals("details") && column.type().equals("jsonb"))
                .map(Column::table)
                .collect(toSet());
        List<StoredState.StateRows> states = new ArrayList<>();
        for (Table table : tables) {
            if (shaped.contains(table.oid())
                    && (table.name().startsWith(StoredState.ONLINE)
                            || table.name().startsWith(StoredState.PREPARED))) {
                state(rows, table).ifPresent(states::add);
            }
        }
        return new StoredState(List.copyOf(records), List.copyOf(states));
    }

    /** An empty one is a subscriber's stand-in for its publisher's. One that is dropped meanwhile was just finished. */
    Optional<StoredState.StateRows> state(CatalogQueries rows, Table table) throws SQLException {
        if (!database.holds(
                "SELECT has_schema_privilege(?, 'USAGE') AND has_table_privilege(?::oid, 'SELECT')",
                table.schema(),
                table.oid())) {
            return Optional.empty();
        }
        Map<String, Map<String, Map<String, String>>> kinds = new TreeMap<>();
        try {
            String query = "SELECT kind, name, key, value FROM " + table.sql()
                    + ", jsonb_each_text(details) WHERE value IS NOT NULL";
            for (StateField detail : database.leavingNoTrace(() -> rows.query(StateField.class, query))) {
                kinds.computeIfAbsent(detail.kind(), absent -> new TreeMap<>())
                        .computeIfAbsent(detail.row(), absent -> new HashMap<>())
                        .put(detail.name(), detail.value());
            }
        } catch (SQLException e) {
            if (!"42P01".equals(e.getSQLState())) {
                throw e;
            }
        }
        return kinds.isEmpty()
                ? Optional.empty()
                : Optional.of(new StoredState.StateRows(table.schema(), table.name(), kinds));
    }

    private static List<Map<String, String>> objects(List<RecordField> fields, String part) {
        return List.copyOf(fields.stream()
                .filter(field -> field.part().equals(part))
                .collect(groupingBy(
                        RecordField::number,
                        TreeMap::new,
                        toMap(RecordField::name, RecordField::value, (first, second) -> first)))
                .values());
    }
}
