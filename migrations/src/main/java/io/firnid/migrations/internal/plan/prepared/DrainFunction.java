package io.firnid.migrations.internal.plan.prepared;

import static io.firnid.migrations.internal.sql.Text.join;
import static io.firnid.migrations.internal.sql.Text.template;
import static java.util.stream.Collectors.joining;

import io.firnid.jdbc.internal.Sql;
import io.firnid.migrations.internal.finding.Check;
import io.firnid.migrations.internal.model.HelperObjects;
import io.firnid.migrations.internal.model.TakenKeys;
import io.firnid.migrations.internal.sql.Text;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/**
 * The body of the function that drains the log. It deletes the copies of the rows at every logged place, and copies
 * whatever is at those places now. In one snapshot, that makes the copies equal the tables as the snapshot sees them. So
 * the order of the entries does not matter, places may be reused, and unique indexes hold. A part of the log has no such
 * property, unless it is all that one transaction has written.
 */
record DrainFunction(HelperObjects helpers, List<Copy> leaves) {
    String body() {
        ChangeLog log = new ChangeLog(helpers);
        TakenKeys taken = new TakenKeys(helpers.migration());
        List<KeyUpdates> keys = taken.order().stream()
                .filter(helpers.maps()::containsKey)
                .map(key -> new KeyUpdates(helpers, key, taken))
                .toList();
        return Text.fill(
                Sql.resource(DrainFunction.class, "drain.sql"),
                Map.of(
                        "log", log.sql(),
                        "stale", log.stale(),
                        "state", Check.FAILED,
                        "variables",
                                lines(leaves, copy -> places(copy) + " tid[] := '{}';")
                                        + lines(keys, KeyUpdates::variables),
                        "remove", lines(leaves, copy -> remove(log, copy)),
                        "keys", lines(keys, KeyUpdates::update),
                        "children", lines(leaves, copy -> children(log, copy)) + lines(keys, KeyUpdates::figures),
                        "insert", lines(leaves, copy -> insert(log, copy))));
    }

    private String remove(ChangeLog log, Copy copy) {
        String entries = "FROM " + log.sql() + " l, unnest(%s) logged(value) WHERE l.rel = " + copy.table.oid()
                + " AND l.rows IS NULL AND (firnid_runner OR NOT l.stuck) AND value IS NOT NULL";
        String delete = "DELETE " + copy.copied("c." + Copy.SOURCE + " = ANY (" + places(copy) + ")");
        return template(
                "IF <oid> = ANY (firnid_tables) THEN\n  <places> := ARRAY(SELECT DISTINCT value <entries>);\n  <delete>;\nEND IF;",
                copy.table.oid(),
                places(copy),
                entries.replace("unnest(%s)", "unnest(ARRAY[l.old, l.new])"),
                copy.newKeys()
                        .map(key -> template(
                                """
                                WITH gone(key) AS (<delete> RETURNING c.<legacy>)
                                  SELECT <gone> || ARRAY(SELECT key::<type> FROM gone UNION ALL SELECT value::<type> <stuck>) INTO <gone>;
                                  <came> := <came> || ARRAY(SELECT t.<key>::<type> <rows>)""",
                                delete,
                                copy.oldKey(key),
                                KeyUpdates.gone(key),
                                key.oldType(),
                                entries.replace("unnest(%s)", "unnest(l.keys)"),
                                KeyUpdates.came(key),
                                key.key().sql(),
                                copy.rows("t.ctid = ANY (" + places(copy) + ") AND "
                                        + helpers.mapped(key, "t." + key.key().sql()) + " IS NULL")))
                        .orElse(delete));
    }

    /** The rows that hold a key which came or went are copied again, since they have become orphans or ceased to be. */
    private String children(ChangeLog log, Copy copy) {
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
                    return template(
                            "WITH gone(place) AS (DELETE <copied> RETURNING c.<source>) SELECT <places> || ARRAY(SELECT place FROM gone) INTO <places>;",
                            copy.copied("c." + Translation.heldName(column)
                                    + (column.tableColumn().column().isArray()
                                            ? " && " + keys
                                            : " = ANY (" + keys + ")")),
                            Copy.SOURCE,
                            places(copy));
                });
    }

    private static String insert(ChangeLog log, Copy copy) {
        String logged = "t.ctid = ANY (" + places(copy) + ")";
        return "IF " + places(copy) + " <> '{}' THEN\n" + copy.insert(logged) + ";\n"
                + copy.blocked()
                        .map(blocked -> template(
                                "INSERT INTO <log> (rel, new, stuck, keys) SELECT <oid>, t.ctid, true, <keys> <rows>;\n",
                                log.sql(),
                                copy.table.oid(),
                                copy.newKeys()
                                        .map(key -> "ARRAY[t." + key.key().sql() + "::text]")
                                        .orElse("NULL"),
                                copy.rows(logged + " AND " + blocked)))
                        .orElse("")
                + "\nEND IF;";
    }

    private static String places(Copy copy) {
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
