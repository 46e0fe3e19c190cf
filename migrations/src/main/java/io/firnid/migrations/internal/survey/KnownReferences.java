package io.firnid.migrations.internal.survey;

import static java.util.stream.Collectors.groupingBy;

import io.firnid.migrations.internal.finding.Findings;
import io.firnid.migrations.internal.finding.Way;
import io.firnid.migrations.internal.model.Reference;
import io.firnid.migrations.internal.model.ReferenceResolver;
import io.firnid.migrations.internal.schema.Column;
import io.firnid.migrations.internal.schema.Schema;
import io.firnid.migrations.internal.schema.TableColumn;
import io.firnid.migrations.internal.state.KeyRecord;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** The references without a foreign key that need not be guessed, since they are declared or a migration recorded them. */
final class KnownReferences {
    /** A reference with the key that it refers to. */
    record KnownReference(TableColumn key, Reference reference) {}

    private final Schema schema;
    private final Map<TableColumn, List<KnownReference>> byColumn;

    KnownReferences(Schema schema, List<KnownReference> declared) {
        List<KnownReference> all = new ArrayList<>(declared);
        for (KeyRecord record : KeyRecord.all(schema)) {
            new ReferenceResolver(schema, new Findings(Way.IN_PLACE))
                    .recorded(record, Set.of())
                    .forEach(reference -> all.add(new KnownReference(record.key(), reference)));
        }
        this.schema = schema;
        this.byColumn = all.stream().collect(groupingBy(each -> each.reference().tableColumn()));
    }

    /** The keys that a location is known to refer to. */
    List<TableColumn> parents(ValueLocation location) {
        return of(location.column()).stream()
                .filter(each -> each.reference().typeValue().isEmpty()
                        || (location.type().isEmpty() && !location.untyped())
                        || each.reference().typeValue().equals(location.type()))
                .map(KnownReference::key)
                .toList();
    }

    boolean isPlain(TableColumn column) {
        return of(column).stream().anyMatch(each -> !(each.reference() instanceof Reference.Polymorphic));
    }

    boolean isPolymorphic(TableColumn column) {
        return of(column).stream().anyMatch(each -> each.reference() instanceof Reference.Polymorphic);
    }

    /** The type column that is known for a column, or else the one that is named to match it. */
    Optional<Column> typeColumn(TableColumn column) {
        Optional<Column> type = Optional.empty();
        for (KnownReference each : of(column)) {
            if (each.reference() instanceof Reference.Polymorphic polymorphic) {
                type = Optional.of(polymorphic.typeColumn());
            }
        }
        return type.or(() -> TypeColumns.byName(schema, column));
    }

    private List<KnownReference> of(TableColumn column) {
        return byColumn.getOrDefault(column, List.of());
    }
}
