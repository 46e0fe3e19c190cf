package io.firnid.migrations.internal.plan.prepared;

import static io.firnid.migrations.internal.sql.SqlText.join;
import static java.util.stream.Collectors.joining;

import io.firnid.jdbc.internal.Sql;
import io.firnid.migrations.internal.finding.Check;
import io.firnid.migrations.internal.model.HelperObjects;
import io.firnid.migrations.internal.model.TakenKeys;
import io.firnid.migrations.internal.sql.Template;
import java.util.List;
import java.util.function.Function;

/**
 * The body of the function that drains the log. It deletes the copies of the rows at every logged place, and copies
 * whatever is at those places now. In one snapshot, that makes the copies equal the tables as the snapshot sees them. So
 * the order of the entries does not matter, places may be reused, and unique indexes hold. A part of the log has no such
 * property, unless it is all that one transaction has written.
 */
record DrainFunction(HelperObjects helpers, List<TableCopy> leaves) {
    String body() {
        ChangeLog log = new ChangeLog(helpers);
        TakenKeys taken = new TakenKeys(helpers.migration());
        List<KeyUpdates> keys = taken.order().stream()
                .filter(helpers.maps()::containsKey)
                .map(key -> new KeyUpdates(helpers, key, taken))
                .toList();
        return Template.of(Sql.resource(DrainFunction.class, "drain.sql"))
                .with("log", log.sql())
                .with("stale", log.stale())
                .with("state", Check.FAILED)
                .with(
                        "variables",
                        lines(leaves, copy -> places(copy) + " tid[] := '{}';") + lines(keys, KeyUpdates::variables))
                .with("remove", lines(leaves, copy -> remove(log, copy)))
                .with("keys", lines(keys, KeyUpdates::update))
                .with("children", lines(leaves, copy -> children(log, copy)) + lines(keys, KeyUpdates::figures))
                .with("insert", lines(leaves, copy -> insert(log, copy)))
                .fill();
    }

    private String remove(ChangeLog log, TableCopy copy) {
        String entries = "FROM " + log.sql() + " l, unnest(%s) logged(value) WHERE l.rel = " + copy.table.oid()
                + " AND l.rows IS NULL AND (firnid_runner OR NOT l.stuck) AND value IS NOT NULL";
        String delete = "DELETE " + copy.copied("c." + TableCopy.SOURCE + " = ANY (" + places(copy) + ")");
        return Template.of(
                        "IF <oid> = ANY (firnid_tables) THEN\n  <places> := ARRAY(SELECT DISTINCT value <entries>);\n  <delete>;\nEND IF;")
                .with("oid", copy.table.oid())
                .with("places", places(copy))
                .with("entries", entries.replace("unnest(%s)", "unnest(ARRAY[l.old, l.new])"))
                .with(
                        "delete",
                        copy.newKeys()
                                .map(key -> Template.of("""
                                WITH gone(key) AS (<delete> RETURNING c.<legacy>)
                                  SELECT <gone> || ARRAY(SELECT key::<type> FROM gone UNION ALL SELECT value::<type> <stuck>) INTO <gone>;
                                  <came> := <came> || ARRAY(SELECT t.<key>::<type> <rows>)""")
                                        .with("delete", delete)
                                        .with("legacy", copy.oldKey(key))
                                        .with("gone", KeyUpdates.deletedVariable(key))
                                        .with("type", key.oldType())
                                        .with("stuck", entries.replace("unnest(%s)", "unnest(l.keys)"))
                                        .with("came", KeyUpdates.addedVariable(key))
                                        .with("key", key.key().sql())
                                        .with(
                                                "rows",
                                                copy.rows("t.ctid = ANY (" + places(copy) + ") AND "
                                                        + helpers.mapped(
                                                                key,
                                                                "t." + key.key().sql()) + " IS NULL"))
                                        .fill())
                                .orElse(delete))
                .fill();
    }

    /** The rows that hold a key which came or went are copied again, since they have become orphans or ceased to be. */
    private String children(ChangeLog log, TableCopy copy) {
        return lines(
                copy.schemaOrder().stream()
                        .filter(new Translation(helpers)::outlivesParents)
                        .toList(),
                column -> {
                    String keys = "ARRAY(SELECT unnest(l.keys) FROM " + log.sql()
                            + " l WHERE l.rows IS NOT NULL AND l.rel IN ("
                            + join(
                                    column.translated(),
                                    link -> String.valueOf(link.key().table().oid())) + "))";
                    return Template.of(
                                    "WITH gone(place) AS (DELETE <copied> RETURNING c.<source>) SELECT <places> || ARRAY(SELECT place FROM gone) INTO <places>;")
                            .with(
                                    "copied",
                                    copy.copied("c." + Translation.heldName(column)
                                            + (column.tableColumn().column().isArray()
                                                    ? " && " + keys
                                                    : " = ANY (" + keys + ")")))
                            .with("source", TableCopy.SOURCE)
                            .with("places", places(copy))
                            .fill();
                });
    }

    private static String insert(ChangeLog log, TableCopy copy) {
        String logged = "t.ctid = ANY (" + places(copy) + ")";
        return "IF " + places(copy) + " <> '{}' THEN\n" + copy.insert(logged) + ";\n"
                + copy.blocked()
                        .map(blocked -> Template.of(
                                        "INSERT INTO <log> (rel, new, stuck, keys) SELECT <oid>, t.ctid, true, <keys> <rows>;\n")
                                .with("log", log.sql())
                                .with("oid", copy.table.oid())
                                .with(
                                        "keys",
                                        copy.newKeys()
                                                .map(key ->
                                                        "ARRAY[t." + key.key().sql() + "::text]")
                                                .orElse("NULL"))
                                .with("rows", copy.rows(logged + " AND " + blocked))
                                .fill())
                        .orElse("")
                + "\nEND IF;";
    }

    private static String places(TableCopy copy) {
        return "firnid_places_" + copy.table.oid();
    }

    private static <T> String lines(List<T> items, Function<T, String> line) {
        return items.stream()
                .map(line)
                .filter(text -> !text.isEmpty())
                .map(text -> text + "\n")
                .collect(joining());
    }
}
