package io.firnid.migrations.internal.online;

import static io.firnid.jdbc.internal.Sql.literal;

import io.firnid.jdbc.internal.Sql;
import io.firnid.migrations.internal.catalog.Catalog;
import io.firnid.migrations.internal.catalog.ForeignKey;
import io.firnid.migrations.internal.sql.Checks;
import io.firnid.migrations.internal.sql.Text;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.Stream;

/**
 * A referencing column that changes.
 *
 * @param declared whether only the user's word makes it a reference
 */
record Link(Pair pair, Key key, boolean declared) {
    private static final String ONLY_NEW_REACHES =
            "p.<old_key> IS NULL AND t.<new> IS NOT NULL AND EXISTS (SELECT FROM <parent> q WHERE q.<new_key> = t.<new>)";

    /** SQL that is true of a row which has the old reference and lacks the new one. */
    String empty(String row) {
        return "(%1$s.%2$s IS NULL AND %1$s.%3$s IS NOT NULL)".formatted(row, pair.newSql(), pair.oldSql());
    }

    /**
     * SQL for the new key of the row that a row's old reference reaches. A declared reference may outlive its parent,
     * and then takes the key that the parent would have had.
     */
    String forward(String row) {
        String old = row + "." + pair.oldSql();
        return declared ? "coalesce(" + key.forward(old) + ", " + key.mapped(old) + ")" : key.forward(old);
    }

    /** The setting, as SQL, by which one trigger tells the next that it gave the row its old reference. */
    private String givenSetting() {
        return "'firnid.given_%08x'".formatted((pair.table().sql() + pair.oldSql()).hashCode());
    }

    /** The check that both references of each row reach the same parent. */
    String agreement() {
        return disagreeing("(t.<old> IS NULL) <> (t.<new> IS NULL) OR t.<new> <> p.<new_key>"
                + (declared ? " OR " + ONLY_NEW_REACHES : ""));
    }

    /** The check that no row needs its new reference to reach its parent. */
    String oldSuffices() {
        return disagreeing("t.<old> IS NULL AND t.<new> IS NOT NULL OR " + ONLY_NEW_REACHES);
    }

    private String disagreeing(String condition) {
        return Text.fill(
                """
                SELECT format('%s and %s do not reach the same row in %s. Correct or delete those rows.', <label>, <name>, <rows>)
                FROM (SELECT count(*) FROM <table> t LEFT JOIN <parent> p ON p.<old_key> = t.<old> WHERE\s""" + condition + ") wrong(n) WHERE n > 0",
                "label",
                literal(pair.old().toString()),
                "name",
                literal(pair.name()),
                "rows",
                Checks.rows("n"),
                "table",
                pair.table().sql(),
                "parent",
                key.table().sql(),
                "old_key",
                key.pair().oldSql(),
                "new_key",
                key.pair().newSql(),
                "old",
                pair.oldSql(),
                "new",
                pair.newSql());
    }

    /**
     * Fills a part of the trigger function for this reference. {@code <forward>} and {@code <backward>} are the new and
     * the old key of the row that {@code NEW} refers to.
     *
     * @param more the names and values of the template's other holes
     */
    String inTrigger(String template, String... more) {
        Pair parent = key.pair();
        Stream<String> own = Stream.of(
                "old",
                pair.oldSql(),
                "new",
                pair.newSql(),
                "given",
                givenSetting(),
                "forward",
                orItself(pair.oldSql(), parent.oldSql(), parent.newSql(), forward("NEW")),
                "backward",
                orItself(pair.newSql(), parent.newSql(), parent.oldSql(), key.backward("NEW." + pair.newSql())));
        return Text.fill(
                Sql.resource(Link.class, template),
                Stream.concat(own, Stream.of(more)).toArray());
    }

    /** A row that refers to itself cannot be looked up before it is written. */
    private String orItself(String reference, String from, String to, String lookup) {
        return key.table().equals(pair.table())
                ? "(CASE WHEN NEW.%1$s = NEW.%2$s AND NEW.%3$s IS NOT NULL THEN NEW.%3$s ELSE %4$s END)"
                        .formatted(reference, from, to, lookup)
                : lookup;
    }

    /** The foreign keys from the old column to the old key. */
    List<ForeignKey> foreignKeys(Catalog catalog) throws SQLException {
        return catalog.foreignKeys().stream()
                .filter(found -> found.child() == pair.table().oid()
                        && found.parent() == key.table().oid()
                        && found.childColumns()
                                .equals(List.of(pair.old().column().name()))
                        && found.parentColumns()
                                .equals(List.of(key.pair().old().column().name())))
                .toList();
    }

    /** Whether a row may be written before its parent, which then arrives by the commit. */
    boolean deferrable(Catalog catalog) throws SQLException {
        return declared
                || catalog.database()
                        .holds(
                                "SELECT bool_or(condeferrable) FROM pg_constraint WHERE oid = ANY (?::oid[])",
                                Catalog.array(foreignKeys(catalog).stream()
                                        .map(ForeignKey::oid)
                                        .toList()));
    }
}
