package io.firnid.migrations.internal.online;

import io.firnid.jdbc.internal.Sql;
import io.firnid.migrations.internal.catalog.Catalog;
import io.firnid.migrations.internal.catalog.Column;
import io.firnid.migrations.internal.catalog.ForeignKey;
import io.firnid.migrations.internal.catalog.Table;
import io.firnid.migrations.internal.sql.Database;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/** What the user must change before a late phase. Until a run is to reach that phase, these are warnings. */
record Blockers(Catalog catalog, Changeover change) {
    private static final String COLUMN_USERS = Sql.resource(Blockers.class, "column-users.sql");
    private static final String KEY_USERS = """
            SELECT DISTINCT pg_describe_object(d.classid, d.objid, 0) FROM pg_depend d JOIN pg_constraint k ON k.oid = d.refobjid
            WHERE d.refclassid = 'pg_constraint'::regclass AND d.deptype = 'n' AND k.conrelid = ?::oid AND k.contype = 'p'""";
    private static final String TRIGGER_BODIES = """
            SELECT tgname, prosrc FROM pg_trigger JOIN pg_proc p ON p.oid = tgfoid
            WHERE tgrelid = ?::oid AND NOT tgisinternal AND tgname !~ '^[!~]firnid_' ORDER BY tgname""";

    /** The names of the user's triggers on a table whose functions hold a pattern. */
    static List<String> triggersWith(Database database, Table table, String pattern) throws SQLException {
        Pattern wanted = Pattern.compile(pattern, Pattern.CASE_INSENSITIVE);
        return database.list(TRIGGER_BODIES, row -> Map.entry(row.getString(1), row.getString(2)), table.oid()).stream()
                .filter(trigger -> wanted.matcher(trigger.getValue()).find())
                .map(Map.Entry::getKey)
                .toList();
    }

    List<String> ofSwitch() throws SQLException {
        List<String> sentences = new ArrayList<>();
        for (Table table : change.tables()) {
            if (new Twins(catalog.database(), change, table).primaryIsOld()) {
                catalog.database()
                        .texts(KEY_USERS, table.oid())
                        .forEach(
                                user -> sentences.add(
                                        "The " + user.replace("rule _RETURN on ", "") + " relies on the primary key of "
                                                + table
                                                + " in its GROUP BY. Before switch, group it by every column that it selects."));
            }
        }
        return sentences;
    }

    List<String> ofContract() throws SQLException {
        List<String> sentences = new ArrayList<>();
        for (Link link : change.links()) {
            Pair pair = link.pair();
            users(pair)
                    .forEach(user -> sentences.add("The " + user + " uses " + pair.old()
                            + ". Before contract, move it to " + pair.name() + "."));
        }
        Set<ForeignKey> known = new HashSet<>();
        for (Link link : change.links()) {
            known.addAll(link.foreignKeys(catalog));
        }
        for (Key key : change.keys()) {
            for (ForeignKey found : catalog.foreignKeys()) {
                if (found.parent() == key.table().oid()
                        && found.parentColumns()
                                .contains(key.pair().old().column().name())
                        && !found.parentColumns().contains(key.pair().name())
                        && !known.contains(found)) {
                    sentences.add("The foreign key " + found.name() + " of " + catalog.table(found.child())
                            + " refers to " + key.pair().old()
                            + ", which new rows will lack. Before contract, make it refer to "
                            + key.pair().name() + ".");
                }
            }
        }
        return sentences;
    }

    /** What has come to need a new column, and would keep it from being dropped. */
    List<String> ofRollback() throws SQLException {
        List<String> sentences = new ArrayList<>();
        for (Pair pair : change.pairs()) {
            Optional<Column> added = pair.table().column(pair.name());
            if (added.isPresent()) {
                users(pair.table(), added.get())
                        .forEach(user -> sentences.add("The " + user + " uses " + pair.table() + "." + pair.name()
                                + ". Before the rollback, move it back to "
                                + pair.old().column().name() + "."));
            }
        }
        for (Key key : change.keys()) {
            for (ForeignKey found : catalog.foreignKeys()) {
                if (found.parent() == key.table().oid()
                        && found.parentColumns().contains(key.pair().name())) {
                    Table child = catalog.table(found.child());
                    if (change.references(child).stream()
                            .noneMatch(pair -> found.childColumns().contains(pair.name()))) {
                        sentences.add("The foreign key " + found.name() + " of " + child + " refers to " + key.table()
                                + "." + key.pair().name() + ". Before the rollback, make it refer to "
                                + key.pair().old().column().name() + ".");
                    }
                }
            }
        }
        return sentences;
    }

    /** What keeps working after contract, but sees NULL for new rows. */
    List<String> usersOfOldKeys() throws SQLException {
        List<String> sentences = new ArrayList<>();
        for (Key key : change.keys()) {
            Pair pair = key.pair();
            users(pair)
                    .forEach(user -> sentences.add("The " + user + " uses " + pair.old()
                            + ", which is NULL in rows added after contract. Move it to " + pair.name() + "."));
        }
        return sentences;
    }

    private List<String> users(Pair pair) throws SQLException {
        return users(pair.table(), pair.old().column());
    }

    private List<String> users(Table table, Column column) throws SQLException {
        List<String> users = new ArrayList<>(catalog.database().texts(COLUMN_USERS, table.oid(), column.number()));
        triggersWith(catalog.database(), table, "\\b(?:new|old)\\.\"?" + Pattern.quote(column.name()) + "(?!\\w)")
                .forEach(trigger -> users.add("function of the trigger " + trigger));
        return users;
    }
}
