package io.firnid.migrations.internal.plan.prepared;

import static io.firnid.jdbc.internal.Sql.literal;
import static io.firnid.migrations.internal.sql.SqlText.concat;
import static java.util.stream.Collectors.joining;

import io.firnid.migrations.internal.model.HelperObjects;
import io.firnid.migrations.internal.model.KeyChange;
import io.firnid.migrations.internal.model.Numbering;
import io.firnid.migrations.internal.model.TakenKeys;
import io.firnid.migrations.internal.plan.RecordParts;
import io.firnid.migrations.internal.plan.RestoredSource;
import io.firnid.migrations.internal.plan.live.KeyMaps;
import io.firnid.migrations.internal.sql.Template;
import io.firnid.migrations.internal.state.RunState;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** The part of a drain that keeps a key's map equal to its table, and the figures of its record equal to the map. */
record KeyUpdates(HelperObjects helpers, KeyChange key, TakenKeys taken) {
    static String deletedVariable(KeyChange key) {
        return "firnid_gone_" + key.table().oid();
    }

    static String addedVariable(KeyChange key) {
        return "firnid_came_" + key.table().oid();
    }

    /** SQL for one of the figures that the state holds of a map, as text. */
    static String figure(HelperObjects helpers, KeyChange key, String name) {
        return "(" + helpers.state().details(RunState.MAP, key.table().sql()) + " ->> '" + name + "')";
    }

    /** What follows the numbering: an index by which later rows find free keys, and the first figures. */
    List<String> begin() {
        return List.of(
                KeyMaps.indexNewKeys(helpers.map(key)),
                helpers.state()
                        .putJson(
                                RunState.MAP,
                                key.table().sql(),
                                Template.of("""
                        (SELECT to_jsonb(counted) || to_jsonb(spilt) || '{"indexed": true}'
                         FROM (SELECT count(*) AS rows, <fingerprint> AS fingerprint FROM <map> WHERE <counted>) counted, (SELECT <spill> FROM <map>) spilt)""")
                                        .with("fingerprint", fingerprint())
                                        .with("map", helpers.map(key))
                                        .with("counted", counted())
                                        .with(
                                                "spill",
                                                key.timed()
                                                        .map(RecordParts::spill)
                                                        .orElse("count(*) AS entries"))
                                        .fill()));
    }

    String variables() {
        return Template.of("<gone> <type>[] := '{}';\n<came> <type>[] := '{}';")
                .with("gone", deletedVariable(key))
                .with("type", key.oldType())
                .with("came", addedVariable(key))
                .fill();
    }

    /**
     * A new row gets the key of its own time. It gets that of the default if its time is unusable, or if others may be
     * numbering rows at the same moment: writers that are in step, or the run of a table that shares its sequence.
     */
    String update() {

        Optional<String> numbered = Numbering.of(key)
                .filter(numbering -> taken.of(key, other -> Optional.empty()).isEmpty())
                .map(numbering -> numbering.above(
                        key.key().column().isUuid() ? key.highest() : figure(helpers, key, "floor") + "::bigint - 1"))
                .map(numbering -> numbering.query(
                        "key = ANY (" + addedVariable(key) + ") AND " + numbering.numberable(),
                        concat(
                                taken.of(key, other -> Optional.of(helpers.map(other))),
                                List.of(TakenKeys.inMap(helpers.map(key))))));

        return Template.of("""
                IF firnid_whole THEN
                  <all>;
                ELSIF <gone> <> '{}' THEN
                  <some>;
                END IF;
                IF <came> <> '{}' THEN
                  IF firnid_runner THEN
                    <numbered>;
                  END IF;
                  <defaulted>;
                END IF;""")
                .with("all", logged(vanished("true"), "-"))
                .with("gone", deletedVariable(key))
                .with("some", logged(vanished("m.old_key = ANY (" + deletedVariable(key) + ")"), "-"))
                .with("came", addedVariable(key))
                .with(
                        "numbered",
                        numbered.map(query ->
                                        logged(added("SELECT * FROM (" + query + ") numbered"), "") + ";\n" + spill())
                                .orElse("NULL"))
                .with(
                        "defaulted",
                        new KeyMaps(helpers)
                                .restored(key)
                                .map(this::restore)
                                .orElseGet(() -> logged(
                                        added("SELECT key, " + helpers.columnDefault(key)
                                                + " FROM (SELECT DISTINCT key FROM unnest(" + addedVariable(key)
                                                + ") key WHERE "
                                                + helpers.mapped(key, "key") + " IS NULL ORDER BY 1) rest"),
                                        "")))
                .fill();
    }

    /** In a revert a new row gets its old key, unless another row has been given that; and if it has none, the next number. */
    private String restore(RestoredSource source) {
        String own = "t." + key.key().sql();
        Function<String, String> number = rows -> logged(
                "INSERT INTO " + helpers.map(key) + " SELECT * FROM ("
                        + source.keys()
                                .query(
                                        own + " = ANY (" + addedVariable(key) + ") AND " + helpers.mapped(key, own)
                                                + " IS NULL AND "
                                                + source.keys().of("t.") + rows,
                                        "nextval(" + literal(String.valueOf(source.counter())) + ")")
                        + ") numbered ON CONFLICT DO NOTHING",
                "");
        return number.apply(" IS NOT NULL") + ";\n"
                + source.rewind(true).stream()
                        .map(query -> "PERFORM " + query + ";\n")
                        .collect(joining())
                + number.apply(" IS NULL");
    }

    /** Adds what the log says of the map to the figures. */
    String figures() {
        return Template.of("""
                UPDATE <state> s SET details = s.details || jsonb_build_object(
                    'rows', (s.details ->> 'rows')::bigint + changed.rows, 'fingerprint', (s.details ->> 'fingerprint')::numeric + changed.fingerprint)
                FROM (SELECT sum(l.rows), sum(l.fingerprint) FROM <log> l WHERE l.rel = <oid> AND l.rows IS NOT NULL HAVING count(*) > 0) changed(rows, fingerprint)
                WHERE s.kind = <kind> AND s.name = <name>;""")
                .with("state", helpers.state().sql())
                .with("log", new ChangeLog(helpers).sql())
                .with("oid", key.table().oid())
                .with("kind", literal(RunState.MAP))
                .with("name", literal(key.table().sql()))
                .fill();
    }

    private String vanished(String condition) {
        return "DELETE FROM " + helpers.map(key) + " m WHERE " + condition + " AND NOT EXISTS (SELECT FROM "
                + key.table().sql() + " t WHERE t." + key.key().sql() + " = m.old_key)";
    }

    private String added(String query) {
        return "INSERT INTO " + helpers.map(key) + " " + query + " ON CONFLICT (old_key) DO NOTHING";
    }

    private String logged(String change, String sign) {
        return Template.of("""
                WITH changed AS (<change> RETURNING old_key, new_key)
                INSERT INTO <log> (rel, keys, rows, fingerprint)
                SELECT <oid>, ARRAY(SELECT old_key::text FROM changed), <sign>count(*), <sign><fingerprint> FROM changed WHERE <counted>
                HAVING EXISTS (SELECT FROM changed)""")
                .with("change", change)
                .with("log", new ChangeLog(helpers).sql())
                .with("oid", key.table().oid())
                .with("sign", sign)
                .with("fingerprint", fingerprint())
                .with("counted", counted())
                .fill();
    }

    private String spill() {
        return helpers.state()
                .putJson(
                        RunState.MAP,
                        key.table().sql(),
                        Template.of("""
                (SELECT jsonb_build_object('spill', greatest(<before>::bigint, spill), 'replaced', <replaced>::bigint + replaced)
                 FROM (SELECT <spill> FROM <map> WHERE old_key = ANY (<came>)) spilt)""")
                                .with("before", figure(helpers, key, "spill"))
                                .with("replaced", figure(helpers, key, "replaced"))
                                .with("spill", RecordParts.spill(key.timed().orElseThrow()))
                                .with("map", helpers.map(key))
                                .with("came", addedVariable(key))
                                .fill());
    }

    private String fingerprint() {
        return new Numbering.KeyPair(
                        "old_key", key.oldType(), "new_key", key.format().columnType())
                .fingerprint();
    }

    /** True of the entries that a later verification can tell from those of new rows. */
    private String counted() {
        return key.timed()
                .map(format -> format.derivedBy("new_key", figure(helpers, key, "numbered_at") + "::timestamptz"))
                .orElse("true");
    }
}
