package io.firnid.migrations.internal.online;

import static io.firnid.jdbc.internal.Sql.identifier;

import io.firnid.migrations.internal.catalog.Table;
import io.firnid.migrations.internal.report.SqlStep;
import io.firnid.migrations.internal.sql.Database;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * The indexes that one table gains. Each index over an old column gets a twin over the new one. A primary key that will
 * move gets a spare, which serves the old release and the old foreign keys afterwards. A key gets an index over both
 * its columns, for the foreign keys that hold old and new references together.
 */
final class Twins {
    private final Changeover change;
    private final Table table;
    private final List<Pair> pairs;
    private final List<Index> existing;

    Twins(Database database, Changeover change, Table table) throws SQLException {
        this.change = change;
        this.table = table;
        this.pairs = change.pairs(table);
        this.existing = Index.of(database, table);
    }

    /** The user's indexes over old columns. */
    List<Index> originals() {
        return existing.stream()
                .filter(index ->
                        index.valid() && index.usesOld(pairs) && !index.name().equals(spare()))
                .filter(index -> pairs.stream().noneMatch(pair -> Definitions.uses(index.body(), pair.name())))
                .toList();
    }

    Optional<Index> primary() {
        return existing.stream().filter(Index::primary).findFirst();
    }

    /** Whether the primary key stands on an old column, and so has yet to move. */
    boolean primaryIsOld() {
        return primary().filter(index -> index.usesOld(pairs)).isPresent();
    }

    boolean has(String name) {
        return existing.stream().anyMatch(index -> index.name().equals(name));
    }

    String twin(Index original) {
        return change.name(table, original.name(), "new");
    }

    /** A twin that is not unique, and serves until contract where a unique one could refuse an early row. */
    String standIn(Index original) {
        return change.name(table, original.name(), "for_now");
    }

    String spare() {
        return change.name(table, table.name(), "legacy");
    }

    String both() {
        return change.name(table, table.name(), "both");
    }

    String publicId() {
        return change.name(table, table.name(), "public_id");
    }

    /**
     * Builds those that are missing.
     *
     * @param early the references whose new columns may still be NULL for a moment
     */
    List<Action> build(List<Pair> early) {
        List<Action> actions = new ArrayList<>();
        for (Index index : originals()) {
            String body = Definitions.translated(index.body(), pairs);
            if (index.mayRefuseNull(early)) {
                build(actions, standIn(index), false, body);
            } else {
                build(actions, twin(index), index.unique(), body);
            }
            if (index.primary()) {
                build(actions, spare(), true, index.body());
            }
        }
        change.key(table)
                .filter(key ->
                        change.links().stream().anyMatch(link -> link.key().equals(key)))
                .ifPresent(key -> build(
                        actions,
                        both(),
                        true,
                        "(" + key.pair().oldSql() + ", " + key.pair().newSql() + ")"));
        change.publicId(table).ifPresent(name -> build(actions, publicId(), true, "(" + identifier(name) + ")"));
        return actions;
    }

    private void build(List<Action> actions, String name, boolean unique, String body) {
        if (existing.stream().anyMatch(index -> index.name().equals(name) && index.valid())) {
            return;
        }
        List<String> sql = new ArrayList<>();
        if (has(name)) {
            // A build that was cut short leaves an invalid index, which IF NOT EXISTS would take for done.
            sql.add("DROP INDEX CONCURRENTLY " + Changeover.beside(table, name));
        }
        sql.add("CREATE " + (unique ? "UNIQUE " : "") + "INDEX CONCURRENTLY " + identifier(name) + " ON " + table.sql()
                + " " + body);
        actions.add(new Action.Concurrent(new SqlStep("Build the index " + name, sql)));
    }
}
