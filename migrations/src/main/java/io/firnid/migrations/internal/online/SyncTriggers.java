package io.firnid.migrations.internal.online;

import static io.firnid.jdbc.internal.Sql.identifier;
import static io.firnid.jdbc.internal.Sql.literal;
import static java.util.stream.Collectors.joining;

import io.firnid.jdbc.internal.Sql;
import io.firnid.migrations.internal.catalog.Catalog;
import io.firnid.migrations.internal.catalog.Table;
import io.firnid.migrations.internal.sql.Database;
import io.firnid.migrations.internal.sql.Text;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * The triggers that keep one table's old and new references in step, whichever of the two a writer sets.
 *
 * <p>Triggers fire in the order of their names. The first derives old references from new ones, so that the user's own
 * triggers see what they always saw. The last derives new from old, and so takes in whatever those triggers changed. A
 * row that arrives before its parent is mended at the end of its statement or transaction, just ahead of the checks of
 * its foreign keys; see {@link Mending}.
 */
record SyncTriggers(Changeover change, Table table) {
    private static final String FUNCTION = Sql.resource(SyncTriggers.class, "sync-function.sql");

    String function() {
        return Changeover.beside(table, change.name(table, "firnid_" + table.name(), "sync"));
    }

    boolean exist(Database database) throws SQLException {
        return database.holds("SELECT to_regprocedure(?) IS NOT NULL", function() + "()");
    }

    List<String> create(Catalog catalog) throws SQLException {
        List<Link> links = change.links(table);
        List<String> sql = new ArrayList<>();
        // It runs as its owner, since a writer may not be allowed to read the parent or the map.
        sql.add("CREATE FUNCTION " + function()
                + "() RETURNS trigger LANGUAGE plpgsql\nSECURITY DEFINER SET search_path = pg_catalog, pg_temp SET row_security = off AS "
                + Text.quoted(body(catalog)));
        sql.add("REVOKE ALL ON FUNCTION " + function() + "() FROM PUBLIC");
        // Without references a table gets no BEFORE trigger, whose mere presence makes every update lock its row first.
        change.key(table)
                .map(Key::pair)
                .ifPresent(key -> sql.addAll(trigger(
                        "!firnid_key",
                        "AFTER UPDATE OF " + key.oldSql(),
                        "NEW.%1$s IS NULL AND NEW.%2$s <> OLD.%2$s".formatted(key.newSql(), key.oldSql()),
                        "key",
                        false)));
        Optional<Key> vacated = vacated(catalog);
        if (vacated.isPresent()) {
            String events = "AFTER INSERT OR DELETE OR UPDATE OF "
                    + vacated.get().pair().oldSql();
            sql.addAll(trigger("!firnid_vacancy", events, "true", "vacancy", false));
            sql.add("CREATE TRIGGER \"!firnid_truncate\" BEFORE TRUNCATE ON " + table.sql() + " EXECUTE FUNCTION "
                    + function() + "('vacancy')");
        }
        if (links.isEmpty()) {
            return sql;
        }
        String heard = "NOT " + OwnWrite.QUIET.marked();
        String application = heard + " AND NOT " + OwnWrite.ALOUD.marked();
        String early = links.stream()
                .map(link -> "(NEW.%s IS NULL) <> (NEW.%s IS NULL)"
                        .formatted(link.pair().oldSql(), link.pair().newSql()))
                .collect(joining(" OR "));
        sql.addAll(trigger("!firnid_to_old", "BEFORE INSERT OR UPDATE", application, "to_old", false));
        sql.addAll(trigger("~firnid_to_new", "BEFORE INSERT OR UPDATE", heard, "to_new", false));
        sql.addAll(trigger("!firnid_mend", "AFTER INSERT OR UPDATE", early, "mend", false));
        for (Link link : links) {
            if (link.deferrable(catalog)) {
                sql.addAll(trigger("!firnid_mend_at_commit", "AFTER INSERT OR UPDATE", early, "mend", true));
                break;
            }
        }
        return sql;
    }

    /** The triggers go with their function. */
    List<String> drop() {
        List<String> sql = new ArrayList<>(List.of("DROP FUNCTION IF EXISTS " + function() + "() CASCADE"));
        change.key(table).ifPresent(key -> sql.add("DROP TABLE IF EXISTS " + Mending.vacant(change, key)));
        return sql;
    }

    /** The table's key, if children can hold it while no row does. */
    private Optional<Key> vacated(Catalog catalog) throws SQLException {
        Optional<Key> key = change.key(table);
        return key.isEmpty() || Mending.outliving(catalog, change, key.get()).isEmpty() ? Optional.empty() : key;
    }

    private List<String> trigger(String name, String events, String condition, String job, boolean deferred) {
        return List.of(
                "CREATE %sTRIGGER %s %s ON %s%s\nFOR EACH ROW WHEN (%s) EXECUTE FUNCTION %s('%s')"
                        .formatted(
                                deferred ? "CONSTRAINT " : "",
                                identifier(name),
                                events,
                                table.sql(),
                                deferred ? " INITIALLY DEFERRED" : "",
                                condition,
                                function(),
                                job),
                Changeover.alter(table, "ENABLE ALWAYS TRIGGER " + identifier(name)));
    }

    private String body(Catalog catalog) throws SQLException {
        Mending mending = new Mending(catalog, change, table);
        Optional<Key> vacated = vacated(catalog);
        return Text.fill(
                FUNCTION,
                "to_old",
                each("sync-to-old.sql"),
                "to_new",
                each("sync-to-new.sql"),
                "mark",
                OwnWrite.CURRENT,
                "mend",
                mending.earlyRow(),
                "key",
                change.key(table).map(mending::movedKey).orElse(""),
                "vacancy",
                vacated.isPresent() ? mending.vacancy(vacated.get()) : "");
    }

    private String each(String template) {
        return change.links(table).stream()
                .map(link -> link.inTrigger(
                        template,
                        "frozen",
                        literal("A trigger keeps " + link.pair().old()
                                + " NULL, so this row cannot follow its parent. Write the parent first.")))
                .collect(joining("\n"));
    }
}
