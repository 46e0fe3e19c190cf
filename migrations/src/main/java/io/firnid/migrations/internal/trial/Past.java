package io.firnid.migrations.internal.trial;

import static io.firnid.migrations.internal.sql.Text.concat;

import io.firnid.migrations.internal.finding.Findings;
import io.firnid.migrations.internal.finding.Way;
import io.firnid.migrations.internal.model.Reference;
import io.firnid.migrations.internal.model.References;
import io.firnid.migrations.internal.schema.Place;
import io.firnid.migrations.internal.schema.Schema;
import io.firnid.migrations.internal.schema.Table;
import io.firnid.migrations.internal.spec.TableRequest;
import io.firnid.migrations.internal.state.Fields;
import io.firnid.migrations.internal.state.KeyRecord;
import io.firnid.migrations.internal.trial.Value.HeldKey;
import java.util.ArrayList;
import java.util.List;

/** Migrated tables as they are, and as they were as far as their records tell. */
public final class Past {
    final Shape now;
    final Shape then;
    final List<Place> places = new ArrayList<>();

    public Past(Schema schema) {
        this.now = new Shape(schema);
        this.then = new Shape(schema);
    }

    /** Adds a key with its references. Its old sequence is in use until the run is over. */
    public void rekeyed(KeyRecord record, TableRequest request, boolean over) {
        List<Place> references = new References(now.schema, new Findings(Way.IN_PLACE))
                .to(record, request).stream().map(Reference::place).toList();
        Place key = record.key();
        Table table = key.table();
        Fields fields = record.fields();
        for (Place place : concat(List.of(key), references)) {
            Fields recorded =
                    place.equals(key) ? fields : record.reference(place).orElse(Fields.NONE);
            String type = recorded.find("type").orElse(place.column().type());
            HeldKey held = new HeldKey(
                    place.toString(), key.column().isUuid(), !record.keptKeys(), true, place.equals(key), false);
            now.edit(place.table(), place.name(), value -> value.holding(held));
            then.edit(place.table(), place.name(), value -> value.typed(type));
            places.add(place);
            if (record.isOnline() && !recorded.values().isEmpty()) {
                then.drop(place.table(), place.name());
                if (!place.equals(key)) {
                    then.add(
                            place.table(),
                            recorded.find("old").orElse(place.name().replaceFirst("_snowflake$", "")),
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
            Place old = record.isOnline() ? record.legacyColumn(now.schema).orElse(key) : key;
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
