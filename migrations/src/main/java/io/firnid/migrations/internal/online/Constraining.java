package io.firnid.migrations.internal.online;

import static io.firnid.jdbc.internal.Sql.identifier;
import static io.firnid.jdbc.internal.Sql.literal;
import static java.util.stream.Collectors.joining;

import io.firnid.migrations.internal.catalog.Catalog;
import io.firnid.migrations.internal.catalog.ForeignKey;
import io.firnid.migrations.internal.catalog.KeyRecord;
import io.firnid.migrations.internal.catalog.Table;
import io.firnid.migrations.internal.report.SqlStep;
import io.firnid.migrations.internal.request.KeySpace;
import io.firnid.migrations.internal.sql.Checks;
import io.firnid.migrations.internal.sql.Text;
import io.firnid.migrations.internal.verify.Digest;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Plans the constrain phase. Constraints come only now: before the fill they would refuse the old release's updates. */
record Constraining(Catalog catalog, Changeover change) {
    List<Action> plan() throws SQLException {
        List<Action> actions = new ArrayList<>();
        // A transaction older than the map could not fill its rows. The index builds have outwaited all such.
        for (Table table : change.tables()) {
            Filling filling = new Filling(change, table);
            actions.add(new Action.Fill(
                    SqlStep.of("Fill what is left of " + table, filling.stragglers(1)), filling, false));
        }
        actions.add(verification());
        for (Table table : change.tables()) {
            // A row with references may still be mended, so the triggers stay quiet for that until contract.
            List<String> restore =
                    change.links(table).isEmpty() ? QuietTriggers.restore(catalog.database(), table) : List.of();
            if (!restore.isEmpty()) {
                actions.add(Action.brief("Restore the triggers of " + table, List.of(table), restore));
            }
            Optional<Key> key = change.key(table);
            if (key.isPresent()) {
                actions.addAll(proveNotNull(table, key.get().pair().name()));
                actions.add(Action.brief(
                        "Require the key of " + table,
                        List.of(table),
                        List.of(setNotNull(table, key.get().pair().name()))));
            }
            Optional<String> publicId = change.publicId(table);
            if (publicId.isPresent()) {
                actions.addAll(proveNotNull(table, publicId.get()));
                actions.add(Action.brief(
                        "Require the public ID of " + table, List.of(table), requireNotNull(table, publicId.get())));
            }
        }
        actions.addAll(foreignKeys());
        for (Key key : change.keys()) {
            actions.add(Action.patient("Record the migration of " + key.table(), record(key)));
        }
        return actions;
    }

    /**
     * Each old foreign key gets a twin, and one over both columns that refuses a row whose two references disagree.
     * Foreign keys act in the order of their creation, so the twins are made in that of the old ones.
     */
    List<Action> foreignKeys() throws SQLException {
        Map<ForeignKey, Link> links = new HashMap<>();
        for (Link link : change.links()) {
            link.foreignKeys(catalog).forEach(key -> links.put(key, link));
        }
        List<Action> actions = new ArrayList<>();
        for (ForeignKey key : catalog.foreignKeys()) {
            Link link = links.get(key);
            if (link != null) {
                Pair child = link.pair();
                Pair parent = link.key().pair();
                List<Table> locks = List.of(parent.table(), child.table());
                // SET CONSTRAINTS with the old key's name does not reach the twins, so they wait for the commit anyway.
                String behaviour = Constraint.of(catalog, key)
                        .behaviour()
                        .replaceFirst(" DEFERRABLE$", " DEFERRABLE INITIALLY DEFERRED");
                actions.addAll(Constraint.ensure(
                        catalog.database(),
                        locks,
                        child.table(),
                        change.name(child.table(), key.name(), "new"),
                        "FOREIGN KEY (%s) REFERENCES %s (%s)%s"
                                .formatted(child.newSql(), parent.table().sql(), parent.newSql(), behaviour)));
                actions.addAll(Constraint.ensure(
                        catalog.database(),
                        locks,
                        child.table(),
                        change.name(child.table(), key.name(), "both"),
                        "FOREIGN KEY (%s, %s) REFERENCES %s (%s, %s) MATCH FULL%s"
                                .formatted(
                                        child.oldSql(),
                                        child.newSql(),
                                        parent.table().sql(),
                                        parent.oldSql(),
                                        parent.newSql(),
                                        behaviour)));
            }
        }
        return actions;
    }

    /** Checks that every row has the key that it was given, and that both its references reach the same row. */
    Action verification() {
        List<String> checks = new ArrayList<>();
        for (Key key : change.keys()) {
            checks.add(Text.fill(
                    """
                    SELECT format('%s: the key of %s is missing, or is not one that the numbering gave.', <label>, <rows>)
                    FROM (SELECT count(*) FROM <table> t LEFT JOIN <map> m ON m.new_key = t.<new>
                          WHERE t.<new> IS NULL OR <backfilled> AND m.new_key IS NULL) wrong(n) WHERE n > 0""",
                    "label",
                    literal(key.table().label()),
                    "rows",
                    Checks.rows("n"),
                    "table",
                    key.table().sql(),
                    "map",
                    key.mapSql(),
                    "new",
                    key.pair().newSql(),
                    "backfilled",
                    OnlineRecords.backfilled(change.space(), "t." + key.pair().newSql())));
        }
        change.links().forEach(link -> checks.add(link.agreement()));
        return Action.patient("Verify the keys and references", Checks.raising(Checks.UNVERIFIED, checks));
    }

    /** A validated check spares SET NOT NULL its scan under the lock. */
    List<Action> proveNotNull(Table table, String column) throws SQLException {
        return Constraint.ensure(
                catalog.database(),
                List.of(table),
                table,
                proof(table, column),
                "CHECK (" + identifier(column) + " IS NOT NULL)");
    }

    /** Sets a proven column NOT NULL, and drops the proof. */
    List<String> requireNotNull(Table table, String column) {
        return List.of(setNotNull(table, column), Constraint.drop(table, proof(table, column)));
    }

    private String proof(Table table, String column) {
        return change.name(table, column, "filled");
    }

    private static String setNotNull(Table table, String column) {
        return Changeover.alter(table, "ALTER COLUMN " + identifier(column) + " SET NOT NULL");
    }

    /** The key's proof stays, and carries the same record as an in-place migration leaves. */
    private String record(Key key) {
        Map<String, Object> fields = new HashMap<>(key.record());
        KeySpace space = change.space();
        fields.putAll(Map.of(
                "mode",
                OnlineRecords.MODE,
                "layout",
                space.layout(),
                "namespace",
                space.namespace(),
                "datacenter",
                space.datacenter()));
        if (!key.kept()) {
            fields.put("legacy_index", change.name(key.table(), key.table().name(), "legacy"));
        }
        String references = change.links().stream()
                .filter(link -> link.key().equals(key))
                .map(link -> StateTable.json(Map.of(
                        "schema",
                        link.pair().table().schema(),
                        "table",
                        link.pair().table().name(),
                        "column",
                        link.pair().name(),
                        "type",
                        link.pair().old().column().baseType(),
                        "declared",
                        link.declared())))
                .collect(joining(", ", "jsonb_build_array(", ")"));
        String legacy =
                OnlineRecords.legacy(space, key.pair().newSql(), key.pair().oldSql());
        return Text.dynamic(Text.fill(
                """
                <comment> || quote_literal((
                  SELECT <fields> || jsonb_build_object('firnid', <format>, 'at', now(), 'references', <references>,
                    'rows', audit.n, 'fingerprint', audit.fingerprint, 'spill', map.spill, 'replaced', map.replaced)
                  FROM (<audit>) audit,
                       (SELECT greatest(max((new_key >> <shift>) - millis), 0) AS spill,
                               count(*) FILTER (WHERE replaced OR millis IS NULL) AS replaced FROM <map>) map))""",
                "comment",
                literal("COMMENT ON CONSTRAINT "
                        + identifier(proof(key.table(), key.pair().name())) + " ON "
                        + key.table().sql() + " IS "),
                "fields",
                StateTable.json(fields),
                "format",
                KeyRecord.FORMAT,
                "references",
                references,
                "audit",
                "SELECT count(*) AS n, %s AS fingerprint FROM %s WHERE %s IS NOT NULL"
                        .formatted(
                                Digest.ofPairs(key.pair().oldSql(), key.pair().newSql()),
                                key.table().sql(),
                                legacy),
                "shift",
                space.timeShift(),
                "map",
                key.mapSql()));
    }
}
