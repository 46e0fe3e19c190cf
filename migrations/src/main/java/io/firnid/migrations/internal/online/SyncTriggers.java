package io.firnid.migrations.internal.online;

import static io.firnid.jdbc.internal.Sql.identifier;
import static java.util.stream.Collectors.joining;

import io.firnid.jdbc.internal.Sql;
import io.firnid.migrations.internal.catalog.Catalog;
import io.firnid.migrations.internal.catalog.Table;
import io.firnid.migrations.internal.sql.Database;
import io.firnid.migrations.internal.sql.Text;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;

/**
 * The triggers that keep one table's old and new references in step, whichever of the two a writer sets.
 *
 * <p>Triggers fire in the order of their names. The first derives old references from new ones, so that the user's own
 * triggers see what they always saw. The last derives new from old, and so takes in whatever those triggers changed. A
 * row that arrives before its parent is mended at the end of its statement or transaction, just ahead of the checks of
 * its foreign keys.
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
                + Text.quoted(body(links)));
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
        if (links.isEmpty()) {
            return sql;
        }
        String application = "NOT (" + QuietTriggers.FILLING + ")";
        String early = links.stream()
                .map(link -> "(NEW.%s IS NULL) <> (NEW.%s IS NULL)"
                        .formatted(link.pair().oldSql(), link.pair().newSql()))
                .collect(joining(" OR ", "(", ") AND " + application));
        sql.addAll(trigger("!firnid_to_old", "BEFORE INSERT OR UPDATE", application, "to_old", false));
        sql.addAll(trigger("~firnid_to_new", "BEFORE INSERT OR UPDATE", application, "to_new", false));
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
    String drop() {
        return "DROP FUNCTION IF EXISTS " + function() + "() CASCADE";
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

    private String body(List<Link> links) {
        String moved = change.key(table)
                .map(key -> "UPDATE %s t SET %s = coalesce(%s, %s) WHERE t.ctid = NEW.ctid;"
                        .formatted(
                                table.sql(),
                                key.pair().newSql(),
                                key.mapped("OLD." + key.pair().oldSql()),
                                change.space().columnDefault()))
                .orElse("");
        return Text.fill(
                FUNCTION,
                "key",
                moved,
                "to_old",
                each(links, "sync-to-old.sql"),
                "to_new",
                each(links, "sync-to-new.sql"),
                "mend",
                each(links, "sync-mend.sql"));
    }

    private String each(List<Link> links, String template) {
        return links.stream()
                .map(link -> fill(Sql.resource(SyncTriggers.class, template), link))
                .collect(joining("\n"));
    }

    private String fill(String template, Link link) {
        Key key = link.key();
        String old = "NEW." + link.pair().oldSql();
        String fresh = "NEW." + link.pair().newSql();
        String forward = key.forward(old);
        String backward = key.backward(fresh);
        if (key.table().equals(table)) {
            // A row that refers to itself cannot be looked up yet.
            String oldKey = "NEW." + key.pair().oldSql();
            String newKey = "NEW." + key.pair().newSql();
            forward = "(CASE WHEN %s = %s AND %s IS NOT NULL THEN %s ELSE %s END)"
                    .formatted(old, oldKey, newKey, newKey, forward);
            backward = "(CASE WHEN %s = %s THEN %s ELSE %s END)".formatted(fresh, newKey, oldKey, backward);
        }
        return Text.fill(
                template,
                "old",
                link.pair().oldSql(),
                "new",
                link.pair().newSql(),
                "forward",
                forward,
                "backward",
                backward,
                "table",
                table.sql());
    }
}
