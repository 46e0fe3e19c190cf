package io.firnid.migrations.internal.model;

import io.firnid.migrations.internal.finding.Findings;
import io.firnid.migrations.internal.finding.Way;
import io.firnid.migrations.internal.schema.Schema;
import io.firnid.migrations.internal.schema.Table;
import io.firnid.migrations.internal.schema.TableColumn;
import io.firnid.migrations.internal.state.KeyRecord;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Tells which tables may have drawn their keys from one source, as those of a {@code TABLE_PER_CLASS} hierarchy do. Their
 * new keys must differ as the old ones did. An application that draws keys itself leaves no trace of its source in the
 * catalog, so the tables of a schema that have no sequence count as sharing one.
 */
public final class KeySources {
    private final Map<Table, String> sources = new HashMap<>();
    private final Map<String, List<TableColumn>> keys = new HashMap<>();

    public KeySources(Schema schema) {
        Findings ignored = new Findings(Way.IN_PLACE);
        NameLookup lookup = new NameLookup(schema, ignored);
        ReferenceResolver references = new ReferenceResolver(schema, ignored);
        for (Table table : schema.parts().tables()) {
            Optional<KeyRecord> record = KeyRecord.of(schema, table);
            Optional<TableColumn> key = record.map(KeyRecord::key)
                    .or(() -> table.isTable() && !table.name().startsWith("firnid_")
                            ? lookup.key(table)
                            : Optional.empty())
                    .filter(found -> found.column().isInteger()
                            && references.parentsOf(found).isEmpty())
                    .filter(found -> record.filter(
                                    known -> known.fields().text("type").equals("uuid"))
                            .isEmpty());
            key.ifPresent(found -> {
                // A sequence that a migrated key still owns may have been renamed since.
                String source = Optional.ofNullable(found.column().sequence())
                        .or(() -> record.flatMap(known -> known.fields().find("sequence")))
                        .or(() -> record.flatMap(known -> known.legacyColumn(schema))
                                .map(legacy -> legacy.column().sequence()))
                        .orElse(unknown(table));
                sources.put(table, source);
                keys.computeIfAbsent(source, absent -> new ArrayList<>()).add(found);
            });
        }
    }

    /** The keys of the other tables with the same source. */
    public List<TableColumn> siblings(Table table) {
        return keys.getOrDefault(sources.getOrDefault(table, ""), List.of()).stream()
                .filter(key -> !key.table().equals(table))
                .toList();
    }

    /** Whether the catalog shows the table's sequence. */
    public boolean isKnown(Table table) {
        return !sources.getOrDefault(table, unknown(table)).equals(unknown(table));
    }

    private static String unknown(Table table) {
        return "\0" + table.schema();
    }
}
