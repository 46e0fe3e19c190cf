package io.firnid.migrations.internal.online;

import static io.firnid.jdbc.internal.Sql.identifier;
import static java.util.stream.Collectors.joining;

import io.firnid.migrations.internal.catalog.Table;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The SQL that fills one table. It only ever replaces NULL, so it may be repeated, and if the application changes a
 * row while the fill waits for it, what the triggers wrote stands.
 */
record Filling(Changeover change, Table table) {
    /** SQL that is true of the rows {@code t} in the pages from {@code first} up to {@code end}. */
    static String window(long first, long end) {
        return "t.ctid >= '(%s,0)' AND t.ctid < '(%s,0)'".formatted(first, end);
    }

    /** The bytes that a row gains. */
    int growth() {
        return Long.BYTES * change.pairs(table).size() + (change.publicId(table).isPresent() ? 2 * Long.BYTES : 0);
    }

    /** One of the statements, for a plan to show. */
    String sample() {
        return lane(window(0, 1), new Lane(0, 0), null, false);
    }

    /** One lane of a window. With a slice, the statement takes that as its parameter. */
    String lane(String window, Lane lane, @Nullable MapSlice slice, boolean skipLocked) {
        String rows = window + " AND (" + empty(false) + ") AND " + lane.holds("t");
        return update(
                skipLocked
                        ? "t.ctid = ANY (ARRAY(SELECT t.ctid FROM " + table.sql() + " t WHERE " + rows
                                + " FOR NO KEY UPDATE SKIP LOCKED))"
                        : rows,
                slice);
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
        return update("(" + String.join(", ", identity()) + ") = (" + identity + ") AND (" + empty(false) + ")", null);
    }

    private List<String> identity() {
        return table.primaryKey().isEmpty()
                ? List.of("t.ctid")
                : table.primaryKey().stream().map(column -> "t." + column.sql()).toList();
    }

    private String update(String condition, @Nullable MapSlice slice) {
        Map<String, String> values = new LinkedHashMap<>();
        change.key(table)
                .ifPresent(key -> values.put(
                        key.pair().newSql(),
                        (slice == null ? "" : slice.lookup("t." + key.pair().oldSql()) + ", ")
                                + key.mapped("t." + key.pair().oldSql()) + ", "
                                + change.space().columnDefault()));
        change.links(table).forEach(link -> values.put(link.pair().newSql(), link.forward("t")));
        change.publicId(table).ifPresent(name -> values.put(identifier(name), "gen_random_uuid()"));
        return values.entrySet().stream()
                .map(value -> "%1$s = coalesce(t.%1$s, %2$s)".formatted(value.getKey(), value.getValue()))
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
