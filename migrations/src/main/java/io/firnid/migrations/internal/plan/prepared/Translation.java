package io.firnid.migrations.internal.plan.prepared;

import static java.util.stream.Collectors.joining;

import io.firnid.migrations.internal.model.ColumnChange;
import io.firnid.migrations.internal.model.HelperObjects;
import io.firnid.migrations.internal.model.OnMissingKey;
import io.firnid.migrations.internal.model.Reference;
import io.firnid.migrations.internal.schema.TableColumn;
import io.firnid.migrations.internal.sql.Template;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * SQL for the new values of a row {@code t}. A key's map holds exactly the rows that its table had at the last drain, so a
 * value that the map lacks is an orphan, or its parent is newer than that. No lookup is a plain {@code EXISTS}, for which the server may hash the whole map for each window.
 */
record Translation(HelperObjects helpers) {
    String value(ColumnChange column) {
        return column.value(
                "t.",
                (link, old) -> link.reference() instanceof Reference.Array
                        ? Reference.Array.each(old, element -> lookup(link, element))
                        : lookup(link, old));
    }

    /** SQL that is true where a column holds what the user has not said how to translate. */
    Optional<String> blocked(ColumnChange column) {
        String old = "t." + column.tableColumn().sql();
        List<String> faults = new ArrayList<>();
        for (ColumnChange.Link link : column.translated()) {
            Reference reference = link.reference();
            boolean array = reference instanceof Reference.Array;
            String key = array ? "u.element" : reference.read(old, link.key().oldType());
            String own = mapped(link, key) + " IS NOT NULL";
            String others = reference.otherKeys().stream()
                    .map(other -> has(other, key))
                    .collect(joining(" OR ", "(", reference.otherKeys().isEmpty() ? "false)" : ")"));
            String orphan = key + " IS NOT NULL AND NOT (" + own + ") AND NOT " + others;
            Optional<String> refused = link.orphans() == OnMissingKey.IMPOSSIBLE
                            || (link.orphans() == OnMissingKey.NULL
                                    && column.tableColumn().column().notNull()
                                    && !array)
                    ? Optional.of("true")
                    : column.refuses(link, key, "(SELECT max(new_key) FROM " + helpers.map(link.key()) + ")");
            refused.map(condition -> orphan + " AND " + condition)
                    .ifPresent(fault -> faults.add(
                            array
                                    ? "EXISTS (SELECT FROM unnest(" + old + ") u(element) WHERE " + fault + ")"
                                    : reference.applies("t.") + " AND " + fault));
            link.key()
                    .restored()
                    .filter(keys -> link.isKey())
                    .ifPresent(keys -> faults.add(keys.of("t.") + " <> " + mapped(link, key)));
            if (array) {
                faults.add("array_ndims(" + old + ") > 1 OR array_lower(" + old + ", 1) <> 1");
            }
            if (!reference.otherKeys().isEmpty()) {
                faults.add(own + " AND " + others);
            }
        }
        overflows(column).ifPresent(faults::add);
        return faults.stream().reduce((first, second) -> first + " OR " + second);
    }

    /** In a revert, SQL that is true where the new value does not fit the old type. */
    Optional<String> overflows(ColumnChange column) {
        return column.overflows(
                column.translated().isEmpty() ? "t." + column.tableColumn().sql() : value(column));
    }

    /** Whether a row may be there while its parent is not, so that its value changes when the parent comes or goes. */
    boolean outlivesParents(ColumnChange column) {
        TableColumn own = column.tableColumn();
        return !column.isKey()
                && !column.translated().isEmpty()
                && !helpers.schema().leaves(own.table()).stream()
                        .allMatch(leaf -> helpers.schema().foreignKeysFrom(leaf).stream()
                                .anyMatch(key -> key.valid()
                                        && key.columns().equals(List.of(own.name()))
                                        && !column.links().get(0).reference().declared()
                                        && key.parent()
                                                == column.links()
                                                        .get(0)
                                                        .key()
                                                        .table()
                                                        .oid()));
    }

    /** The hidden column that keeps the old keys of such a column, as text. */
    TableCopy.CopyColumn held(ColumnChange column) {
        String old = "t." + column.tableColumn().sql();
        boolean array = column.tableColumn().column().isArray();
        return new TableCopy.CopyColumn(
                heldName(column),
                (array ? "text[]" : "text") + " COLLATE \"C\"",
                false,
                null,
                array
                        ? old + "::text[]"
                        : "coalesce("
                                + column.translated().stream()
                                        .map(link -> "("
                                                + link.reference()
                                                        .read(old, link.key().oldType()) + ")::text")
                                        .distinct()
                                        .collect(joining(", "))
                                + ")");
    }

    static String heldName(ColumnChange column) {
        return "firnid_held_" + column.tableColumn().table().oid() + "_"
                + column.tableColumn().column().number();
    }

    /** The joins that look a row's plain keys up once, for both its values and the test of whether it can be copied. */
    String joins(ColumnChange column) {
        return column.translated().stream()
                .filter(Translation::isJoined)
                .map(link -> Template.of(
                                " LEFT JOIN LATERAL (SELECT m.new_key FROM <map> m WHERE m.old_key = t.<column> OFFSET 0) <alias> ON true")
                        .with("map", helpers.map(link.key()))
                        .with("column", column.tableColumn().sql())
                        .with("alias", alias(link))
                        .fill())
                .collect(joining());
    }

    private static boolean isJoined(ColumnChange.Link link) {
        return link.orphans() == OnMissingKey.IMPOSSIBLE
                && link.reference() instanceof Reference.Single
                && !link.reference().isText();
    }

    private static String alias(ColumnChange.Link link) {
        return "map_" + link.key().table().oid() + "_"
                + link.reference().tableColumn().table().oid() + "_"
                + link.reference().tableColumn().column().number();
    }

    private String mapped(ColumnChange.Link link, String old) {
        return isJoined(link) ? alias(link) + ".new_key" : helpers.mapped(link.key(), old);
    }

    private String lookup(ColumnChange.Link link, String old) {
        String mapped = mapped(link, old);
        return link.missing() == OnMissingKey.KEPT ? "coalesce(" + mapped + ", " + old + ")" : mapped;
    }

    private String has(TableColumn key, String value) {
        return helpers.migration()
                .key(key.table())
                .filter(helpers.maps()::containsKey)
                .map(other -> helpers.mapped(other, value) + " IS NOT NULL")
                .orElse("EXISTS (SELECT FROM " + key.table().sql() + " o WHERE o." + key.sql() + " = " + value
                        + " OFFSET 0)");
    }
}
