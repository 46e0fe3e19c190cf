package io.firnid.migrations.internal.trial;

import static io.firnid.migrations.internal.sql.SqlText.concat;

import io.firnid.migrations.internal.finding.Findings;
import io.firnid.migrations.internal.finding.Way;
import io.firnid.migrations.internal.model.Reference;
import io.firnid.migrations.internal.model.ReferenceResolver;
import io.firnid.migrations.internal.schema.Schema;
import io.firnid.migrations.internal.schema.Table;
import io.firnid.migrations.internal.schema.TableColumn;
import io.firnid.migrations.internal.spec.TableRequest;
import io.firnid.migrations.internal.state.KeyRecord;
import io.firnid.migrations.internal.state.StoredFields;
import io.firnid.migrations.internal.trial.TracedValue.TracedKey;
import java.util.ArrayList;
import java.util.List;

/** Migrated tables as they are now, and as they were before, as far as their records tell. */
public final class MigratedSchemas {
    final SimulatedSchema current;
    final SimulatedSchema original;
    final List<TableColumn> tableColumns = new ArrayList<>();

    public MigratedSchemas(Schema schema) {
        this.current = new SimulatedSchema(schema);
        this.original = new SimulatedSchema(schema);
    }

    /** Adds a key with its references. Its old sequence is in use until the run is over. */
    public void rekeyed(KeyRecord record, TableRequest request, boolean runFinished) {
        List<TableColumn> references = new ReferenceResolver(current.schema, new Findings(Way.IN_PLACE))
                .to(record, request).stream().map(Reference::tableColumn).toList();
        TableColumn key = record.key();
        Table table = key.table();
        StoredFields fields = record.fields();
        for (TableColumn tableColumn : concat(List.of(key), references)) {
            StoredFields recorded = tableColumn.equals(key)
                    ? fields
                    : record.reference(tableColumn).orElse(StoredFields.NONE);
            String type = recorded.find("type").orElse(tableColumn.column().type());
            TracedKey tracedKey = new TracedKey(
                    tableColumn.toString(),
                    key.column().isUuid(),
                    !record.keptKeys(),
                    true,
                    tableColumn.equals(key),
                    false,
                    false);
            current.edit(tableColumn.table(), tableColumn.name(), value -> value.holding(tracedKey));
            original.edit(tableColumn.table(), tableColumn.name(), value -> value.typed(type));
            tableColumns.add(tableColumn);
            if (record.isOnline() && !recorded.values().isEmpty()) {
                original.drop(tableColumn.table(), tableColumn.name());
                if (!tableColumn.equals(key)) {
                    original.add(
                            tableColumn.table(),
                            recorded.find("old").orElse(tableColumn.name().replaceFirst("_snowflake$", "")),
                            type);
                }
            }
        }
        if (!record.isOnline()) {
            record.legacyColumn(current.schema).ifPresent(legacy -> original.drop(table, legacy.name()));
        }
        if (record.isOnline() || fields.is("public_id_added")) {
            original.drop(table, fields.text("public_id"));
        }
        if (runFinished) {
            TableColumn old =
                    record.isOnline() ? record.legacyColumn(current.schema).orElse(key) : key;
            current.retiredSequences.add(new SimulatedSchema.RetiredSequence(
                    table,
                    old.name(),
                    fields.find("sequence")
                            .orElse(old.column().ownedSequences().stream()
                                    .findFirst()
                                    .orElse(null)),
                    fields.find("identity").isPresent()));
        }
    }

    /** Adds a public ID that was added without new keys, and so has no record. */
    public void added(Table table, String column) {
        current.edit(table, column, value -> value);
        original.drop(table, column);
    }
}
