package io.firnid.migrations.internal.trial;

import static io.firnid.migrations.internal.sql.SqlText.concat;

import io.firnid.migrations.internal.model.ColumnChange;
import io.firnid.migrations.internal.model.HelperObjects;
import io.firnid.migrations.internal.model.KeyChange;
import io.firnid.migrations.internal.model.Migration;
import io.firnid.migrations.internal.schema.Schema;
import io.firnid.migrations.internal.schema.Table;
import io.firnid.migrations.internal.schema.TableColumn;
import io.firnid.migrations.internal.trial.TracedValue.TracedKey;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** The columns that the tables have at some point of a migration. Unless it is edited, a table is as it is today. */
final class SimulatedSchema {
    /**
     * A key that no longer comes from its sequence.
     *
     * @param dropped whether the sequence is gone too
     */
    record RetiredSequence(
            Table table, String column, @Nullable String sequence, boolean dropped) {}

    final Schema schema;
    final List<RetiredSequence> retiredSequences = new ArrayList<>();
    private final Map<Table, List<TracedValue>> edited = new HashMap<>();

    SimulatedSchema(Schema schema) {
        this.schema = schema;
    }

    /** The tables with the new columns of an online run. */
    static SimulatedSchema during(Migration migration, HelperObjects helpers) {
        SimulatedSchema simulated = new SimulatedSchema(migration.schema());
        migration
                .columns()
                .forEach(column -> simulated.add(column.table(), helpers.name(column.tableColumn()), column.type()));
        migration.publicIds().forEach(publicId -> simulated.add(publicId.table(), publicId.name(), "uuid"));
        return simulated;
    }

    /** The tables once the run is over; without helpers, as a run in place leaves them. */
    static SimulatedSchema after(Migration migration, @Nullable HelperObjects helpers) {
        SimulatedSchema simulated =
                helpers == null ? new SimulatedSchema(migration.schema()) : during(migration, helpers);

        for (Table table : concat(migration.keys(), migration.repairs()).stream()
                .flatMap(key -> key.tableColumns().stream())
                .map(TableColumn::table)
                .distinct()
                .toList()) {
            for (ColumnChange column : migration.holders(table)) {
                TableColumn tableColumn = column.tableColumn();
                KeyChange key = column.links().get(0).key();
                Optional<String> legacy = key.legacyColumn().filter(name -> column.isKey() && !key.becomesPublicId());
                String newColumn = helpers == null ? tableColumn.name() : helpers.name(tableColumn);
                if (newColumn.equals(tableColumn.name())) {
                    legacy.ifPresent(name ->
                            simulated.add(table, name, tableColumn.column().baseType()));
                } else if (column.isKey()) {
                    simulated.edit(table, tableColumn.name(), old -> old.as(TracedValue.ValueKind.RETIRED));

                } else {
                    simulated.drop(table, tableColumn.name());
                }

                TracedKey tracedKey = new TracedKey(
                        table + "." + newColumn,
                        column.baseType().startsWith("uuid"),
                        !column.translated().isEmpty(),
                        key.timed().isPresent(),
                        column.isKey(),
                        false,
                        migration.reverts());
                simulated.edit(
                        table, newColumn, value -> value.typed(column.type()).holding(tracedKey));
                if (tracedKey.primary() && tracedKey.timeBased()) {
                    simulated.retiredSequences.add(new RetiredSequence(
                            table,
                            tableColumn.name(),
                            tableColumn.column().sequence(),
                            !tableColumn.column().identity().isEmpty()));
                }
            }
        }
        migration.dropped().forEach(column -> simulated.drop(column.table(), column.name()));
        migration.audits().forEach(audit -> simulated.add(audit.table(), audit.publicId(), "uuid"));
        migration.publicIds().forEach(publicId -> simulated.add(publicId.table(), publicId.name(), "uuid"));
        return simulated;
    }

    /** The tables that it edits, with their partitions and inheritance children. */
    Set<Table> tables() {
        return edited.keySet();
    }

    /** The table or view of a name in the first of these schemas that has one. */
    Optional<Table> relation(List<String> schemas, String name) {
        return schemas.stream()
                .flatMap(each -> schema.exactly(each, name).stream())
                .filter(table -> "rpfvm".contains(table.kind()))
                .findFirst();
    }

    /** Gives a view the types and keys of the row that its query yields. */
    void deriveView(Table view, List<TracedValue> row) {
        List<TracedValue> columns = editableColumns(view);
        for (int i = 0; i < Math.min(columns.size(), row.size()); i++) {
            TracedValue column = columns.get(i).holding(row.get(i).key());
            String type = row.get(i).type();
            columns.set(i, type.matches("(?:smallint|integer|bigint|uuid)(?:\\[])?") ? column.typed(type) : column);
        }
    }

    /** Whether any column has another place in a later shape. */
    boolean isReorderedIn(SimulatedSchema later) {
        return later.tables().stream().anyMatch(table -> {
            List<String> names = columns(table).stream().map(TracedValue::name).toList();
            return !later.columns(table).stream()
                    .map(TracedValue::name)
                    .limit(names.size())
                    .toList()
                    .equals(names);
        });
    }

    List<TracedValue> columns(Table table) {
        return edited.containsKey(table)
                ? edited.get(table)
                : schema.columns(table).stream()
                        .map(column -> TracedValue.of(column.name(), column.type(), table + "." + column.name()))
                        .toList();
    }

    void add(Table table, String name, String type) {
        for (Table member : schema.family(table)) {
            if (editableColumns(member).stream()
                    .noneMatch(column -> column.name().equals(name))) {
                editableColumns(member).add(TracedValue.of(name, type, member + "." + name));
            }
        }
    }

    void drop(Table table, String name) {
        schema.family(table)
                .forEach(member ->
                        editableColumns(member).removeIf(column -> column.name().equals(name)));
    }

    void edit(Table table, String name, UnaryOperator<TracedValue> change) {
        schema.family(table).forEach(member -> replace(member, name, change));
    }

    private void replace(Table member, String name, UnaryOperator<TracedValue> change) {
        editableColumns(member).replaceAll(column -> column.name().equals(name) ? change.apply(column) : column);
    }

    private List<TracedValue> editableColumns(Table member) {
        if (!edited.containsKey(member)) {
            edited.put(member, new ArrayList<>(columns(member)));
        }
        return columns(member);
    }
}
