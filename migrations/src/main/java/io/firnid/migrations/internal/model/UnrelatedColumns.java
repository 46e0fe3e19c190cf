package io.firnid.migrations.internal.model;

import static io.firnid.migrations.internal.sql.SqlText.concat;

import io.firnid.migrations.internal.finding.Findings;
import io.firnid.migrations.internal.finding.Way;
import io.firnid.migrations.internal.schema.Schema;
import io.firnid.migrations.internal.schema.TableColumn;
import io.firnid.migrations.internal.spec.TableRequest;
import io.firnid.migrations.internal.state.StoredFields;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/** The columns, and the types of polymorphic ones, that the user has said hold none of a table's keys. */
public record UnrelatedColumns(Set<String> entries) {
    /** The field of a record that holds them, one on each line. */
    public static final String FIELD = "unrelated";

    /** What a request says. A column that is not there may have been dropped, and is passed over. */
    public static UnrelatedColumns of(Schema schema, TableRequest request) {
        NameLookup lookup = new NameLookup(schema, new Findings(Way.IN_PLACE));
        Set<String> entries = new TreeSet<>();
        request.unrelated().forEach(name -> lookup.column(name).ifPresent(column -> entries.add(entry(column, ""))));
        request.unrelatedTypes()
                .forEach(typed ->
                        lookup.column(typed.column()).ifPresent(column -> entries.add(entry(column, typed.value()))));
        return new UnrelatedColumns(entries);
    }

    /** The same, with what was recorded earlier. */
    public UnrelatedColumns plus(StoredFields recorded) {
        return new UnrelatedColumns(
                new TreeSet<>(concat(entries, recorded.text(FIELD).lines().toList())));
    }

    /** Whether the column is disowned, as a whole or in its rows of this type. */
    public boolean covers(TableColumn column, String type) {
        return entries.contains(entry(column, "")) || entries.contains(entry(column, type));
    }

    /** Whether a record lacks any of them. */
    public boolean addsTo(StoredFields recorded) {
        return !recorded.text(FIELD).lines().toList().containsAll(entries);
    }

    public Map<String, Object> fields() {
        return entries.isEmpty() ? Map.of() : Map.of(FIELD, String.join("\n", entries));
    }

    private static String entry(TableColumn column, String type) {
        return (column.table().sql() + "." + column.sql() + (type.isEmpty() ? "" : "=" + type)).replaceAll("\\R", " ");
    }
}
