package io.firnid.migrations.internal.online;

import static io.firnid.jdbc.internal.Sql.identifier;
import static java.util.stream.Collectors.joining;

import io.firnid.migrations.internal.catalog.Table;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * The SQL that fills one table. It only ever replaces NULL, so it may be repeated, and if the application changes a
 * row while the fill waits for it, what the triggers wrote stands.
 */
record Filling(Changeover change, Table table) {
    /**
     * A window of pages is updated in this many transactions, each taking every so many rows of each page. Pruning
     * frees what one lane left dead for the next to use, so most new versions stay in their page and touch no index.
     */
    static final int LANES = 16;

    /** One lane of the pages from {@code first} up to {@code end}. */
    String lane(long first, long end, int lane, boolean skipLocked) {
        // The last byte of a row's address is the low part of its place in the page.
        String rows = "t.ctid >= '(%s,0)' AND t.ctid < '(%s,0)' AND (%s) AND get_byte(tidsend(t.ctid), 5) %% %s = %s"
                .formatted(first, end, empty(false), LANES, lane);
        return update(
                skipLocked
                        ? "t.ctid = ANY (ARRAY(SELECT t.ctid FROM " + table.sql() + " t WHERE " + rows
                                + " FOR NO KEY UPDATE SKIP LOCKED))"
                        : rows);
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
        return update("(" + String.join(", ", identity()) + ") = (" + identity + ") AND (" + empty(false) + ")");
    }

    private List<String> identity() {
        return table.primaryKey().isEmpty()
                ? List.of("t.ctid")
                : table.primaryKey().stream().map(column -> "t." + column.sql()).toList();
    }

    private String update(String condition) {
        Map<String, String> values = new LinkedHashMap<>();
        change.key(table)
                .ifPresent(key -> values.put(
                        key.pair().newSql(),
                        key.mapped("t." + key.pair().oldSql()) + ", "
                                + change.space().columnDefault()));
        change.links(table)
                .forEach(link -> values.put(
                        link.pair().newSql(),
                        link.key().forward("t." + link.pair().oldSql())));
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
            conditions.add(link.empty("t")
                    + (fillable
                            ? " AND " + link.key().forward("t." + link.pair().oldSql()) + " IS NOT NULL"
                            : ""));
        }
        return String.join(" OR ", conditions);
    }
}
