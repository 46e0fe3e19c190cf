package io.firnid.migrations.internal.trial;

import static io.firnid.migrations.internal.sql.Text.concat;

import io.firnid.migrations.internal.finding.Findings;
import io.firnid.migrations.internal.finding.Way;
import io.firnid.migrations.internal.model.Reference;
import io.firnid.migrations.internal.model.References;
import io.firnid.migrations.internal.schema.Schema;
import io.firnid.migrations.internal.schema.Table;
import io.firnid.migrations.internal.schema.TableColumn;
import io.firnid.migrations.internal.spec.TableRequest;
import io.firnid.migrations.internal.state.Fields;
import io.firnid.migrations.internal.state.KeyRecord;
import io.firnid.migrations.internal.trial.TracedValue.HeldKey;
import java.util.ArrayList;
import java.util.List;

/** Migrated tables as they are, and as they were as far as their records tell. */
public final class MigratedShapes {
    final Shape now;
    final Shape then;
    final List<TableColumn> tableColumns = new ArrayList<>();

    public MigratedShapes(Schema schema) {
        this.now = new Shape(schema);
        this.then = new Shape(schema);
    }

    /** Adds a key with its references. Its old sequence is in use until the run is over. */
    public void rekeyed(KeyRecord record, TableRequest request, boolean over) {
        List<TableColumn> references = new References(now.schema, new Findings(Way.IN_PLACE))
                .to(record, request).stream().map(Reference::tableColumn).toList();
        TableColumn key = record.key();
        Table table = key.table();
        Fields fields = record.fields();
        for (TableColumn tableColumn : concat(List.of(key), references)) {
            Fields recorded = tableColumn.equals(key)
                    ? fields
                    : record.reference(tableColumn).orElse(Fields.NONE);
            String type = recorded.find("type").orElse(tableColumn.column().type());
            HeldKey held = new HeldKey(
                    tableColumn.toString(),
                    key.column().isUuid(),
                    !record.keptKeys(),
                    true,
                    tableColumn.equals(key),
                    false,
                    false);
            now.edit(tableColumn.table(), tableColumn.name(), value -> value.holding(held));
            then.edit(tableColumn.table(), tableColumn.name(), value -> value.typed(type));
            tableColumns.add(tableColumn);
            if (record.isOnline() && !recorded.values().isEmpty()) {
                then.drop(tableColumn.table(), tableColumn.name());
                if (!tableColumn.equals(key)) {
                    then.add(
                            tableColumn.table(),
                            recorded.find("old").orElse(tableColumn.name().replaceFirst("_snowflake$", "")),
                            type);
                }
            }
        }
        if (!record.isOnline()) {
            record.legacyColumn(now.schema).ifPresent(legacy -> then.drop(table, legacy.name()));
        }
        if (record.isOnline() || fields.is("public_id_added")) {
            then.drop(table, fields.text("public_id"));
        }
        if (over) {
            TableColumn old =
                    record.isOnline() ? record.legacyColumn(now.schema).orElse(key) : key;
            now.spent.add(new Shape.Spent(
                    table,
                    old.name(),
                    fields.find("sequence")
                            .orElse(old.column().ownedSequences().stream()
                                    .findFirst()
                                    .orElse(null)),
                    fields.find("identity").isPresent()));
        }
    }

    /** A public ID that was added alone leaves no record. */
    public void added(Table table, String column) {
        now.edit(table, column, value -> value);
        then.drop(table, column);
    }
}
