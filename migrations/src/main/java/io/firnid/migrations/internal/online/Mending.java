package io.firnid.migrations.internal.online;

import static io.firnid.jdbc.internal.Sql.literal;
import static java.util.stream.Collectors.joining;

import io.firnid.jdbc.internal.Sql;
import io.firnid.migrations.internal.catalog.Catalog;
import io.firnid.migrations.internal.catalog.Table;
import io.firnid.migrations.internal.sql.Text;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * The parts of a table's trigger function that update a row after the application wrote it, because a child and its
 * parent did not arrive in that order.
 *
 * <p>Setting a new column is quiet, since to the old release nothing has changed. Setting an old column is aloud, since
 * the user's triggers have so far seen the row without it.
 */
record Mending(Catalog catalog, Changeover change, Table table) {
    private static final String THIS_ROW = "t.ctid OPERATOR(pg_catalog.=) NEW.ctid";

    /** Completes the references of a row whose parent has now arrived. */
    String earlyRow() {
        List<String> parts = new ArrayList<>();
        for (Link link : change.links(table)) {
            Pair pair = link.pair();
            parts.add(link.inTrigger(
                    "sync-mend.sql",
                    "set_new",
                    update(OwnWrite.QUIET, table, pair.newSql(), THIS_ROW),
                    "set_old",
                    update(OwnWrite.ALOUD, table, pair.oldSql(), THIS_ROW),
                    "await",
                    link.declared()
                            ? "INSERT INTO %s VALUES (NEW.%s, NEW.%s);"
                                    .formatted(vacant(change, link.key()), pair.oldSql(), pair.newSql())
                            : ""));
        }
        return String.join("\n", parts);
    }

    /** Gives an unfilled row the key that the map holds under the old key which it had. */
    String movedKey(Key key) {
        return "wanted := coalesce(%s, %s);\n%s"
                .formatted(
                        key.mapped("OLD." + key.pair().oldSql()),
                        change.space().columnDefault(),
                        update(OwnWrite.QUIET, table, key.pair().newSql(), THIS_ROW));
    }

    /** Notes each key that a row gives up, and leads the children that still hold it to the next row that takes it. */
    String vacancy(Key key) throws SQLException {
        List<Link> links = outliving(catalog, change, key);
        Pair parent = key.pair();
        return Text.fill(
                Sql.resource(Mending.class, "sync-vacancy.sql"),
                "vacant",
                vacant(change, key),
                "table",
                table.sql(),
                "old",
                parent.oldSql(),
                "new",
                parent.newSql(),
                "forward",
                key.forward("NEW." + parent.oldSql()),
                "follow_old",
                links.stream()
                        .map(Link::pair)
                        .map(child -> follow(OwnWrite.QUIET, child, child.newSql(), child.oldSql(), parent.oldSql()))
                        .collect(joining("\n")),
                "follow_new",
                links.stream()
                        .map(Link::pair)
                        .map(child -> follow(OwnWrite.ALOUD, child, child.oldSql(), child.newSql(), parent.newSql()))
                        .collect(joining("\n")));
    }

    /** The references to a key that can outlive their parent for a while: the deferrable and the declared ones. */
    static List<Link> outliving(Catalog catalog, Changeover change, Key key) throws SQLException {
        List<Link> links = new ArrayList<>();
        for (Link link : change.links()) {
            if (link.key().equals(key) && link.deferrable(catalog)) {
                links.add(link);
            }
        }
        return links;
    }

    /** The table of keys that children may hold although no row does. It spares other inserts a search for children. */
    static String vacant(Changeover change, Key key) {
        return Changeover.beside(
                key.table(), change.name(key.table(), "firnid_" + key.table().name(), "vacant"));
    }

    private String follow(OwnWrite manner, Pair child, String stale, String held, String parent) {
        return update(
                manner,
                child.table(),
                stale,
                "t.%s OPERATOR(pg_catalog.=) NEW.%s AND (t.%s OPERATOR(pg_catalog.=) wanted) IS NOT TRUE"
                        .formatted(held, parent, stale));
    }

    /**
     * The user's triggers may name tables without their schemas, so the update gets a search path. That is the
     * migration's own: the writer's could lead the tables' owner to run code of the writer's choice.
     */
    private String update(OwnWrite manner, Table target, String column, String rows) {
        String path = Stream.concat(Stream.of(target.schema()), catalog.userSchemas().stream())
                .filter(schema -> !schema.startsWith("pg_"))
                .distinct()
                .map(Sql::identifier)
                .collect(joining(", ", "pg_catalog, ", ", pg_temp"));
        return """
                PERFORM %s, set_config('search_path', %s, true);
                UPDATE %s t SET %s = wanted WHERE %s;
                PERFORM %s, pg_catalog.set_config('search_path', 'pg_catalog, pg_temp', true);""".formatted(manner.mark(), literal(path), target.sql(), column, rows, OwnWrite.set("mark"));
    }
}
