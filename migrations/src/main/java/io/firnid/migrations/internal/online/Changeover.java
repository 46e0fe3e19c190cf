package io.firnid.migrations.internal.online;

import static io.firnid.jdbc.internal.Sql.identifier;
import static java.util.stream.Collectors.joining;

import io.firnid.migrations.Phase;
import io.firnid.migrations.internal.catalog.Table;
import io.firnid.migrations.internal.request.KeySpace;
import io.firnid.migrations.internal.sql.Text;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import java.util.zip.CRC32;
import org.jspecify.annotations.Nullable;

/**
 * One online migration: which columns take the place of which. Everything else is read from the catalog when a phase
 * is planned, so a phase that was cut short plans only what is missing.
 *
 * @param publicIds the public ID columns that it adds
 * @param done the last phase that is complete
 */
record Changeover(
        StateTable state,
        KeySpace space,
        List<Table> named,
        List<Key> keys,
        List<Link> links,
        Map<Table, String> publicIds,
        @Nullable Phase done) {
    boolean reached(Phase phase) {
        return done != null && done.compareTo(phase) >= 0;
    }

    /** Every table that gets a column; those with keys come first. */
    List<Table> tables() {
        return Stream.concat(pairs().stream().map(Pair::table), publicIds.keySet().stream())
                .distinct()
                .toList();
    }

    List<Pair> pairs() {
        return Stream.concat(keys.stream().map(Key::pair), links.stream().map(Link::pair))
                .toList();
    }

    List<Pair> pairs(Table table) {
        return pairs().stream().filter(pair -> pair.table().equals(table)).toList();
    }

    List<Link> links(Table table) {
        return links.stream().filter(link -> link.pair().table().equals(table)).toList();
    }

    /** The referencing columns of a table. */
    List<Pair> references(Table table) {
        return links(table).stream().map(Link::pair).toList();
    }

    Optional<Key> key(Table table) {
        return keys.stream().filter(key -> key.table().equals(table)).findFirst();
    }

    Optional<String> publicId(Table table) {
        return Optional.ofNullable(publicIds.get(table));
    }

    /** The name of something that this migration makes. It is the same on every run, so a later run finds the thing. */
    String name(Table table, String stem, String role) {
        CRC32 hash = new CRC32();
        hash.update(String.join("\0", state.name(), table.name(), stem, role).getBytes(StandardCharsets.UTF_8));
        return Text.name(stem, "_%s_%08x".formatted(role, hash.getValue()));
    }

    /** A name in the table's schema, as SQL. */
    static String beside(Table table, String name) {
        return identifier(table.schema()) + "." + identifier(name);
    }

    static String alter(Table table, String clause) {
        return "ALTER TABLE " + table.sql() + " " + clause;
    }

    @Override
    public String toString() {
        return named.stream().map(Table::label).collect(joining(", "));
    }
}
