package io.firnid.migrations.internal.online;

import static io.firnid.jdbc.internal.Sql.identifier;
import static java.util.stream.Collectors.joining;

import io.firnid.jdbc.internal.Sql;
import io.firnid.migrations.internal.catalog.Table;
import io.firnid.migrations.internal.sql.Database;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * The SQL that fills one table. It only ever replaces NULL, so it may be repeated, and if the application changes a
 * row while the fill waits for it, what the triggers wrote stands.
 */
record Filling(Changeover change, Table table) {
    /** The bytes that a row gains. */
    int growth() {
        return Long.BYTES * change.pairs(table).size() + (change.publicId(table).isPresent() ? 2 * Long.BYTES : 0);
    }

    /** What all the lanes do together, for a plan to show. */
    String whole() {
        return update(empty(false), false, List.of());
    }

    /**
     * Columns for a lane to set to themselves. For an index whose columns an update does not name, the server searches
     * each full page for dead versions before it splits it. Rows that move only once give it little to find, and that
     * search would be a quarter of the fill. The update must be quiet, or triggers on UPDATE OF them would fire.
     */
    List<String> restatable(Database database) throws SQLException {
        return database.texts(Sql.resource(Filling.class, "restated-columns.sql"), table.oid());
    }

    /** Updates one lane. Its parameters are a {@link MapSlice}'s if the table has a key, a window's and a lane's. */
    String lane(List<String> restated, boolean skipLocked) {
        String rows = Window.ROWS + " AND (" + empty(false) + ") AND " + Lane.ROWS;
        return update(
                skipLocked
                        ? "t.ctid = ANY (ARRAY(SELECT t.ctid FROM " + table.sql() + " t WHERE " + rows
                                + " FOR NO KEY UPDATE SKIP LOCKED))"
                        : rows,
                true,
                restated);
    }

    /** Yields the identity, as SQL, of each row that is still empty: it was locked, or moved to a page already passed. */
    String stragglers(int limit) {
        return "SELECT concat_ws(', ', %s) FROM %s t WHERE %s LIMIT %s"
                .formatted(
                        identity().stream()
                                .map(column -> "quote_literal(" + column + ")")
                                .collect(joining(", ")),
                        table.sql(),
                        empty(true),
                        limit);
    }

    String straggler(String identity) {
        return update(
                "(" + String.join(", ", identity()) + ") = (" + identity + ") AND (" + empty(false) + ")",
                false,
                List.of());
    }

    private List<String> identity() {
        return table.primaryKey().isEmpty()
                ? List.of("t.ctid")
                : table.primaryKey().stream().map(column -> "t." + column.sql()).toList();
    }

    private String update(String condition, boolean sliced, List<String> restated) {
        Map<String, String> values = new LinkedHashMap<>();
        change.key(table)
                .ifPresent(key -> values.put(
                        key.pair().newSql(),
                        (sliced ? MapSlice.lookup("t." + key.pair().oldSql()) + ", " : "")
                                + key.mapped("t." + key.pair().oldSql()) + ", "
                                + change.space().columnDefault()));
        change.links(table).forEach(link -> values.put(link.pair().newSql(), link.forward("t")));
        change.publicId(table).ifPresent(name -> values.put(identifier(name), "gen_random_uuid()"));
        Stream<String> filled = values.entrySet().stream()
                .map(value -> "%1$s = coalesce(t.%1$s, %2$s)".formatted(value.getKey(), value.getValue()));
        Stream<String> unchanged = restated.stream()
                .map(Sql::identifier)
                .filter(column -> !values.containsKey(column))
                .map(column -> column + " = t." + column);
        return Stream.concat(filled, unchanged)
                .collect(joining(",\n  ", "UPDATE " + table.sql() + " t SET\n  ", "\nWHERE " + condition));
    }

    private String empty(boolean fillable) {
        List<String> conditions = new ArrayList<>();
        change.key(table).ifPresent(key -> conditions.add("t." + key.pair().newSql() + " IS NULL"));
        change.publicId(table).ifPresent(name -> conditions.add("t." + identifier(name) + " IS NULL"));
        for (Link link : change.links(table)) {
            conditions.add(link.empty("t") + (fillable ? " AND " + link.forward("t") + " IS NOT NULL" : ""));
        }
        return String.join(" OR ", conditions);
    }
}
