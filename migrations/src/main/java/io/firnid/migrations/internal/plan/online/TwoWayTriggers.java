package io.firnid.migrations.internal.plan.online;

import static io.firnid.jdbc.internal.Sql.literal;
import static io.firnid.migrations.internal.sql.Text.template;
import static java.util.stream.Collectors.joining;

import io.firnid.jdbc.internal.Sql;
import io.firnid.migrations.internal.model.ColumnChange;
import io.firnid.migrations.internal.model.HelperObjects;
import io.firnid.migrations.internal.model.KeyChange;
import io.firnid.migrations.internal.model.Reference;
import io.firnid.migrations.internal.plan.live.OwnWriteMarker;
import io.firnid.migrations.internal.plan.live.ReferenceChecks;
import io.firnid.migrations.internal.plan.live.SyncFunction;
import io.firnid.migrations.internal.schema.Schema;
import io.firnid.migrations.internal.schema.Table;
import io.firnid.migrations.internal.schema.TableColumn;
import io.firnid.migrations.internal.sql.Text;
import io.firnid.migrations.internal.sql.Token;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The triggers that keep one table's old and new references in step, whichever of the two a writer sets.
 *
 * <p>The first derives old references from new ones, so that the user's own triggers see what they always saw. The last
 * derives new from old, and so takes in whatever those triggers changed. A row that arrives before its parent is
 * completed by a second update at the end of its statement or transaction, just ahead of the checks of its foreign
 * keys. Setting a new column in that way is quiet, since to the old release nothing has changed. Setting an old column
 * is aloud, since the user's triggers have so far seen the row without it.
 */
record TwoWayTriggers(HelperObjects helpers, Table table) {
    private static final String THIS_ROW = "t.ctid OPERATOR(pg_catalog.=) NEW.ctid";

    List<String> ensure() {
        Schema schema = helpers.schema();
        Optional<KeyChange> key = helpers.migration().key(table);
        List<ColumnChange.Link> links = links();
        List<SyncFunction.Call> calls = new ArrayList<>();
        // Without references a table gets no BEFORE trigger, whose mere presence makes every update lock its row first.
        key.ifPresent(own -> calls.add(SyncFunction.Call.of(
                "!firnid_key",
                "AFTER UPDATE OF " + own.key().sql(),
                template(
                        "NEW.<new> IS NULL AND NEW.<old> <> OLD.<old>",
                        helpers.sql(own.key()),
                        own.key().sql()),
                "key")));
        Optional<KeyChange> vacated = key.filter(own -> !outliving(helpers, own).isEmpty());
        vacated.ifPresent(own -> {
            calls.add(SyncFunction.Call.of(
                    "!firnid_vacancy",
                    "AFTER INSERT OR DELETE OR UPDATE OF " + own.key().sql(),
                    "",
                    "vacancy"));
            calls.add(new SyncFunction.Call("!firnid_truncate", "BEFORE TRUNCATE", "", "vacancy"));
        });
        if (!links.isEmpty()) {
            String heard = "NOT " + OwnWriteMarker.QUIET.marked();
            String early = links.stream()
                    .map(link -> link.reference().tableColumn())
                    .map(tableColumn ->
                            "(NEW." + tableColumn.sql() + " IS NULL) <> (NEW." + helpers.sql(tableColumn) + " IS NULL)")
                    .collect(joining(" OR "));
            calls.add(SyncFunction.Call.of(
                    SyncFunction.first(schema, table, "firnid_to_old"),
                    "BEFORE INSERT OR UPDATE",
                    heard + " AND NOT " + OwnWriteMarker.ALOUD.marked(),
                    "to_old"));
            calls.add(SyncFunction.Call.of(
                    SyncFunction.last(schema, table, "firnid_to_new"), "BEFORE INSERT OR UPDATE", heard, "to_new"));
            calls.add(SyncFunction.Call.of("!firnid_mend", "AFTER INSERT OR UPDATE", early, "mend"));
            if (links.stream()
                    .anyMatch(link ->
                            helpers.mayLackParent(link.key(), link.reference().tableColumn()))) {
                calls.add(new SyncFunction.Call(
                        "!firnid_mend_at_commit",
                        "AFTER INSERT OR UPDATE",
                        "INITIALLY DEFERRED FOR EACH ROW WHEN (" + early + ")",
                        "mend"));
            }
        }
        String body = fill(
                "sync-function.sql",
                Map.of(
                        "to_old",
                        each("sync-to-old.sql"),
                        "to_new",
                        each("sync-to-new.sql"),
                        "mark",
                        OwnWriteMarker.CURRENT,
                        "mend",
                        each("sync-mend.sql"),
                        "key",
                        key.map(this::movedKey).orElse(""),
                        "vacancy",
                        vacated.map(this::vacancy).orElse("")));
        return calls.isEmpty() ? List.of() : new SyncFunction(helpers, table, true, body, calls).ensure();
    }

    /** The references to a key that can outlive their parent for a while. */
    static List<Reference> outliving(HelperObjects helpers, KeyChange key) {
        return key.references().stream()
                .filter(reference -> helpers.mayLackParent(key, reference.tableColumn()))
                .sorted(Comparator.comparing(reference -> HelperObjects.entry(reference.tableColumn())))
                .toList();
    }

    /** The table of keys that children may hold although no row does. It spares other inserts a search for children. */
    static String vacant(HelperObjects helpers, KeyChange key) {
        return helpers.fixedName(key.table(), "firnid_" + key.table().name(), "vacant");
    }

    /**
     * SQL for the new key of the row that an old reference reaches. One that no foreign key guards may outlive its
     * parent, and then takes the key that the parent would have had.
     */
    static String forward(HelperObjects helpers, ColumnChange.Link link, String old) {
        String found = forward(helpers, link.key(), old);
        return ReferenceChecks.unguarded(helpers, link.key(), link.reference())
                ? "coalesce(" + found + ", " + helpers.mapped(link.key(), old) + ")"
                : found;
    }

    /** The same, or NULL if there is no such row: the map also knows rows that have been deleted since. */
    private static String forward(HelperObjects helpers, KeyChange key, String old) {
        return template(
                "(SELECT coalesce(p.<new>, <mapped>) FROM <table> p WHERE p.<key> = <old>)",
                helpers.sql(key.key()),
                helpers.mapped(key, "p." + key.key().sql()),
                key.table().sql(),
                key.key().sql(),
                old);
    }

    /** In the order in which the state lists them, so that the function's text stays the same. */
    private List<ColumnChange.Link> links() {
        return helpers.migration().columns(table).stream()
                .filter(column -> !column.isKey())
                .sorted(Comparator.comparing(column -> column.tableColumn().sql()))
                .map(column -> column.links().get(0))
                .toList();
    }

    private String each(String template) {
        return links().stream()
                .map(link -> {
                    TableColumn tableColumn = link.reference().tableColumn();
                    KeyChange key = link.key();
                    String old = tableColumn.sql();
                    String fresh = helpers.sql(tableColumn);
                    String oldKey = key.key().sql();
                    String newKey = helpers.sql(key.key());
                    return fill(
                            template,
                            Map.of(
                                    "old", old,
                                    "new", fresh,
                                    // The setting by which one trigger tells the next that it gave the row its old
                                    // reference.
                                    "given", "'firnid.given_%08x'".formatted((table.sql() + old).hashCode()),
                                    "forward", orItself(key, old, oldKey, newKey, forward(helpers, link, "NEW." + old)),
                                    "backward",
                                            orItself(
                                                    key,
                                                    fresh,
                                                    newKey,
                                                    oldKey,
                                                    template(
                                                            "(SELECT p.<old> FROM <table> p WHERE p.<new> = NEW.<reference>)",
                                                            oldKey,
                                                            key.table().sql(),
                                                            newKey,
                                                            fresh)),
                                    "frozen",
                                            literal(
                                                    "A trigger keeps " + table.name() + "." + tableColumn.name()
                                                            + " NULL, so this row cannot follow its parent. Write the parent first."),
                                    "set_new", update(OwnWriteMarker.QUIET, table, fresh, THIS_ROW),
                                    "set_old", update(OwnWriteMarker.ALOUD, table, old, THIS_ROW),
                                    "await",
                                            ReferenceChecks.unguarded(helpers, key, link.reference())
                                                    ? "INSERT INTO "
                                                            + key.table().beside(vacant(helpers, key)) + " VALUES (NEW."
                                                            + old + ", NEW." + fresh + ");"
                                                    : ""));
                })
                .collect(joining("\n"));
    }

    /** A row that refers to itself cannot be looked up before it is written. */
    private String orItself(KeyChange key, String reference, String from, String to, String lookup) {
        return key.table().equals(table)
                ? template(
                        "(CASE WHEN NEW.<reference> = NEW.<from> AND NEW.<to> IS NOT NULL THEN NEW.<to> ELSE <lookup> END)",
                        reference,
                        from,
                        to,
                        lookup)
                : lookup;
    }

    /** Gives an unfilled row the key that the map holds under the old key which it had. */
    private String movedKey(KeyChange key) {
        return "wanted := coalesce(" + helpers.mapped(key, "OLD." + key.key().sql()) + ", " + helpers.columnDefault(key)
                + ");\n" + update(OwnWriteMarker.QUIET, table, helpers.sql(key.key()), THIS_ROW);
    }

    /** Notes each key that a row gives up, and leads the children that still hold it to the next row that takes it. */
    private String vacancy(KeyChange key) {
        List<TableColumn> children =
                outliving(helpers, key).stream().map(Reference::tableColumn).toList();
        String old = key.key().sql();
        String fresh = helpers.sql(key.key());
        return fill(
                "sync-vacancy.sql",
                Map.of(
                        "vacant",
                        table.beside(vacant(helpers, key)),
                        "table",
                        table.sql(),
                        "old",
                        old,
                        "new",
                        fresh,
                        "forward",
                        forward(helpers, key, "NEW." + old),
                        "follow_old",
                        children.stream()
                                .map(child -> follow(OwnWriteMarker.QUIET, child, helpers.sql(child), child.sql(), old))
                                .collect(joining("\n")),
                        "follow_new",
                        children.stream()
                                .map(child ->
                                        follow(OwnWriteMarker.ALOUD, child, child.sql(), helpers.sql(child), fresh))
                                .collect(joining("\n"))));
    }

    private String follow(OwnWriteMarker manner, TableColumn child, String stale, String held, String parent) {
        return update(
                manner,
                child.table(),
                stale,
                template(
                        "t.<held> OPERATOR(pg_catalog.=) NEW.<parent> AND (t.<stale> OPERATOR(pg_catalog.=) wanted) IS NOT TRUE",
                        held,
                        parent,
                        stale));
    }

    /**
     * The user's triggers may name tables without their schemas, so the update gets a search path. That is the one with
     * which the run began: the writer's could lead the tables' owner to run code of the writer's choice.
     */
    private String update(OwnWriteMarker manner, Table target, String column, String rows) {
        Stream<String> schemas = helpers.state()
                .head()
                .find("search_path")
                .map(path -> Token.of(path).stream().map(Token::name).filter(name -> !name.isEmpty()))
                .orElse(helpers.schema().server().searchPath().stream());
        String path = Stream.concat(Stream.of(target.schema()), schemas)
                .filter(schema -> !schema.startsWith("pg_"))
                .distinct()
                .map(Sql::identifier)
                .collect(joining(", ", "pg_catalog, ", ", pg_temp"));
        return template("""
                PERFORM <mark>, set_config('search_path', <path>, true);
                UPDATE <table> t SET <column> = wanted WHERE <rows>;
                PERFORM <unmark>, pg_catalog.set_config('search_path', 'pg_catalog, pg_temp', true);""", manner.mark(), literal(path), target.sql(), column, rows, OwnWriteMarker.set("mark"));
    }

    private static String fill(String resource, Map<String, String> values) {
        return Text.fill(Sql.resource(TwoWayTriggers.class, resource), values);
    }
}
