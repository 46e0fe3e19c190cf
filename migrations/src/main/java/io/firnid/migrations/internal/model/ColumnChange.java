package io.firnid.migrations.internal.model;

import static io.firnid.migrations.internal.sql.SqlText.join;
import static java.util.stream.Collectors.joining;

import io.firnid.migrations.internal.schema.Column;
import io.firnid.migrations.internal.schema.Table;
import io.firnid.migrations.internal.schema.TableColumn;
import io.firnid.migrations.internal.spec.Option;
import io.firnid.migrations.internal.sql.Template;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/**
 * A column that holds keys which change. A declared one may hold those of several tables.
 *
 * @param restoredType the type that a revert gives it; else null
 */
public record ColumnChange(
        TableColumn tableColumn, List<Link> links, @Nullable String restoredType) {
    /** That the column holds one table's keys. */
    public record Link(KeyChange key, Reference reference) {
        public boolean isKey() {
            return key.key().equals(reference.tableColumn());
        }

        /** What becomes of a value that reaches no row. */
        public OnMissingKey orphans() {
            return isKey() ? OnMissingKey.IMPOSSIBLE : key.orphans(reference);
        }

        /** What a lookup in the key's map must give for it. {@link #value} then sees to text and to other tables' keys. */
        public OnMissingKey missing() {
            OnMissingKey orphans = orphans();
            return !reference.otherKeys().isEmpty() || (reference.isText() && orphans == OnMissingKey.KEPT)
                    ? OnMissingKey.NULL
                    : orphans;
        }
    }

    public Table table() {
        return tableColumn.table();
    }

    public boolean isKey() {
        return links.get(0).isKey();
    }

    /** The type that it gets. A domain over that type stays. */
    public String type() {
        if (restoredType != null) {
            return restoredType;
        }
        Column column = tableColumn.column();
        if (column.isText()) {
            return links.stream()
                    .map(link -> link.key().format().columnType())
                    .filter(type -> !column.holds(type))
                    .map(Column::textLength)
                    .max(Integer::compare)
                    .map(length -> column.baseType() + "(" + length + ")")
                    .orElse(column.type());
        }
        String wanted =
                links.get(0).key().format().columnType() + (tableColumn.column().isArray() ? "[]" : "");
        return tableColumn.column().baseType().equals(wanted)
                ? tableColumn.column().type()
                : wanted;
    }

    /** The same, without a domain. */
    public String baseType() {
        return isRetyped() || !tableColumn.column().domain()
                ? type()
                : tableColumn.column().baseType();
    }

    public boolean isRetyped() {
        return !type().equals(tableColumn.column().type());
    }

    /** Whether it holds integers before and after, or UUIDs before and after. */
    public boolean keepsTypeClass() {
        return tableColumn.column().elementType().equals("uuid") == baseType().startsWith("uuid");
    }

    /** The links whose values change. */
    public List<Link> translated() {
        return links.stream().filter(link -> !link.key().keepsKeys()).toList();
    }

    public boolean changes() {
        return isRetyped() || !translated().isEmpty();
    }

    /**
     * SQL for its new value in a row.
     *
     * @param row an alias with its dot, or empty
     * @param translation gives the new value from the old one, which for an array is the whole array
     */
    public String value(String row, BiFunction<Link, String, String> translation) {
        String old = row + tableColumn.sql();
        if (translated().isEmpty()) {
            return old + "::" + baseType();
        }
        if (!links.get(0).reference().otherKeys().isEmpty()) {
            return "coalesce(" + join(translated(), link -> found(link, old, translation)) + ", " + old + ")";
        }
        if (!(links.get(0).reference() instanceof Reference.Polymorphic)) {
            return value(links.get(0), old, translation);
        }
        return translated().stream()
                .map(link -> " WHEN " + link.reference().applies(row) + " THEN " + value(link, old, translation))
                .collect(joining("", "CASE", " ELSE " + old + " END"));
    }

    private static String value(Link link, String old, BiFunction<Link, String, String> translation) {
        if (!link.reference().isText()) {
            return translation.apply(link, old);
        }
        String noKey =
                "CASE WHEN " + link.reference().read(old, link.key().oldType()) + " IS NULL THEN " + old + " END";
        return "coalesce(" + found(link, old, translation) + ", " + (link.orphans() == OnMissingKey.NULL ? noKey : old)
                + "::text)";
    }

    private static String found(Link link, String old, BiFunction<Link, String, String> translation) {
        String found =
                translation.apply(link, link.reference().read(old, link.key().oldType()));
        return link.reference().isText() ? "(" + found + ")::text" : found;
    }

    /** Whether a revert leaves the keys of deleted rows in it, so that only the rows can tell whether its old type will do. */
    public boolean keepsHistory() {
        return links.stream()
                .anyMatch(link -> !link.isKey()
                        && link.key()
                                .restored()
                                .filter(old -> old.keepsHistory(link.reference()))
                                .isPresent());
    }

    /**
     * In a revert, SQL that is true of an orphan of one link that stops the run.
     *
     * @param highest SQL for the highest number that the revert gives to a row
     */
    public Optional<String> refuses(Link link, String orphan, String highest) {
        return link.key()
                .restored()
                .filter(old -> !link.isKey() && !link.key().nullsOrphans(old, link.reference()))
                .map(old -> old.refuses(orphan, keepsOrphans(link), highest));
    }

    /** Whether a revert leaves its orphans as they are, by the user's choice or as history. */
    public boolean keepsOrphans(Link link) {
        return canKeepOrphans(link)
                && (link.key().request().has(Option.KEEP_ORPHANS)
                        || link.key().restored().orElseThrow().keepsHistory(link.reference()));
    }

    /** Whether it has room for a new key after a revert. */
    public boolean canKeepOrphans(Link link) {
        return (!isRetyped() || keepsHistory())
                && link.key()
                        .restored()
                        .filter(old -> old.takesBoth(link.reference()))
                        .isPresent();
    }

    /** In a revert, SQL that is true where a new value does not fit the type; empty if any does. */
    public Optional<String> overflows(String value) {
        if (restoredType == null || !isRetyped()) {
            return Optional.empty();
        }
        if (tableColumn.column().isText()) {
            return Column.length(restoredType).map(length -> "length(" + value + ") > " + length);
        }
        return Optional.ofNullable(Column.INTEGER_TYPES.get(restoredType.replace("[]", "")))
                .filter(limit -> limit < Long.MAX_VALUE)
                .map(limit -> tableColumn.column().isArray()
                        ? Template.of("(<limit> < ANY (<value>) OR <lowest> > ANY (<value>))")
                                .with("limit", limit)
                                .with("value", value)
                                .with("lowest", -limit - 1)
                                .fill()
                        : Template.of("<value> NOT BETWEEN <lowest> AND <limit>")
                                .with("value", "(" + value + ")")
                                .with("lowest", -limit - 1)
                                .with("limit", limit)
                                .fill());
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof ColumnChange change && change.tableColumn.equals(tableColumn);
    }

    @Override
    public int hashCode() {
        return tableColumn.hashCode();
    }
}
