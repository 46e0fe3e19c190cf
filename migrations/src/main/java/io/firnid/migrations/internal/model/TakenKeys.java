package io.firnid.migrations.internal.model;

import io.firnid.migrations.internal.schema.Schema;
import io.firnid.migrations.internal.schema.Table;
import io.firnid.migrations.internal.schema.TableColumn;
import io.firnid.migrations.internal.state.KeyRecord;
import io.firnid.migrations.internal.state.RunState;
import io.firnid.migrations.internal.state.StoredFields;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/** The derived keys that a table's numbering must avoid, because tables of the same {@linkplain KeySources source} have them. */
public final class TakenKeys {
    private final Migration migration;
    private final KeySources sources;
    private final Map<Table, String> elsewhere = new HashMap<>();

    public TakenKeys(Migration migration) {
        Schema schema = migration.schema();
        this.migration = migration;
        this.sources = new KeySources(schema);
        for (KeyRecord record : KeyRecord.all(schema)) {
            if (!record.keptKeys() && record.key().column().isInteger()) {
                elsewhere.put(
                        record.table(),
                        "SELECT " + record.key().sql() + " FROM "
                                + record.table().sql());
            }
        }
        for (RunState state : RunState.all(schema)) {
            for (StoredFields entry : state.entries(RunState.KEY).values()) {
                schema.exactly(entry.text("schema"), entry.text("map"))
                        .filter(map -> schema.column(map, "new_key")
                                .filter(key -> key.column().isInteger())
                                .isPresent())
                        .ifPresent(map ->
                                entry.table(schema).ifPresent(table -> elsewhere.put(table, inMap(map.sql()))));
            }
        }
    }

    /** The run's keys in the order in which they are numbered. Which of two siblings gives way is then the same in every way. */
    public List<KeyChange> order() {
        return migration.keys().stream()
                .sorted(Comparator.comparing(
                        key -> siblings(key).isEmpty() ? "" : key.table().sql()))
                .toList();
    }

    /**
     * Queries of one column each.
     *
     * @param maps gives the map of a key of this run, if that exists by then
     */
    public List<String> of(KeyChange key, Function<KeyChange, Optional<String>> maps) {
        List<String> queries = new ArrayList<>();
        for (Table sibling : siblings(key)) {
            Optional<KeyChange> change = migration.key(sibling);
            change.filter(TakenKeys::derives)
                    .flatMap(maps)
                    .map(TakenKeys::inMap)
                    .ifPresent(queries::add);
            Optional.ofNullable(elsewhere.get(sibling))
                    .filter(query -> change.isEmpty())
                    .ifPresent(queries::add);
        }
        return queries;
    }

    public static String inMap(String map) {
        return "SELECT new_key FROM " + map;
    }

    /** Tables that one column refers to are siblings, whatever their sequences. */
    private List<Table> siblings(KeyChange key) {
        return !derives(key)
                ? List.of()
                : Stream.concat(
                                sources.siblings(key.table()).stream(),
                                key.references().stream().flatMap(reference -> reference.otherKeys().stream()))
                        .map(TableColumn::table)
                        .distinct()
                        .toList();
    }

    private static boolean derives(KeyChange key) {
        return !key.keepsKeys() && key.format() instanceof SnowflakeKeys;
    }
}
