package io.firnid.migrations.internal.plan.prepared;

import static io.firnid.jdbc.internal.Sql.literal;
import static io.firnid.migrations.internal.sql.Text.concat;
import static io.firnid.migrations.internal.sql.Text.template;
import static java.util.stream.Collectors.joining;

import io.firnid.migrations.internal.model.HelperObjects;
import io.firnid.migrations.internal.model.KeyChange;
import io.firnid.migrations.internal.model.Numbering;
import io.firnid.migrations.internal.model.TakenKeys;
import io.firnid.migrations.internal.plan.RecordParts;
import io.firnid.migrations.internal.plan.RestoredSource;
import io.firnid.migrations.internal.plan.live.KeyMaps;
import io.firnid.migrations.internal.state.RunState;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** The part of a drain that keeps a key's map equal to its table, and the figures of its record equal to the map. */
record KeyUpdates(HelperObjects helpers, KeyChange key, TakenKeys taken) {
    static String gone(KeyChange key) {
        return "firnid_gone_" + key.table().oid();
    }

    static String came(KeyChange key) {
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
                                template(
                                        """
                        (SELECT to_jsonb(counted) || to_jsonb(spilt) || '{"indexed": true}'
                         FROM (SELECT count(*) AS rows, <fingerprint> AS fingerprint FROM <map> WHERE <counted>) counted, (SELECT <spill> FROM <map>) spilt)""",
                                        fingerprint(),
                                        helpers.map(key),
                                        counted(),
                                        key.timed().map(RecordParts::spill).orElse("count(*) AS entries"))));
    }

    String variables() {
        return template("<gone> <type>[] := '{}';\n<came> <type>[] := '{}';", gone(key), key.oldType(), came(key));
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
                        "key = ANY (" + came(key) + ") AND " + numbering.numberable(),
                        concat(
                                taken.of(key, other -> Optional.of(helpers.map(other))),
                                List.of(TakenKeys.inMap(helpers.map(key))))));

        return template(
                """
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
                END IF;""",
                logged(vanished("true"), "-"),
                gone(key),
                logged(vanished("m.old_key = ANY (" + gone(key) + ")"), "-"),
                came(key),
                numbered.map(query -> logged(added("SELECT * FROM (" + query + ") numbered"), "") + ";\n" + spill())
                        .orElse("NULL"),
                new KeyMaps(helpers)
                        .restored(key)
                        .map(this::restore)
                        .orElseGet(() -> logged(
                                added("SELECT key, " + helpers.columnDefault(key)
                                        + " FROM (SELECT DISTINCT key FROM unnest(" + came(key) + ") key WHERE "
                                        + helpers.mapped(key, "key") + " IS NULL ORDER BY 1) rest"),
                                "")));
    }

    /** In a revert a new row gets its old key, unless another row has been given that; and if it has none, the next number. */
    private String restore(RestoredSource source) {
        String own = "t." + key.key().sql();
        Function<String, String> number = rows -> logged(
                "INSERT INTO " + helpers.map(key) + " SELECT * FROM ("
                        + source.keys()
                                .query(
                                        own + " = ANY (" + came(key) + ") AND " + helpers.mapped(key, own)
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
        return template(
                """
                UPDATE <state> s SET details = s.details || jsonb_build_object(
                    'rows', (s.details ->> 'rows')::bigint + changed.rows, 'fingerprint', (s.details ->> 'fingerprint')::numeric + changed.fingerprint)
                FROM (SELECT sum(l.rows), sum(l.fingerprint) FROM <log> l WHERE l.rel = <oid> AND l.rows IS NOT NULL HAVING count(*) > 0) changed(rows, fingerprint)
                WHERE s.kind = <kind> AND s.name = <name>;""",
                helpers.state().sql(),
                new ChangeLog(helpers).sql(),
                key.table().oid(),
                literal(RunState.MAP),
                literal(key.table().sql()));
    }

    private String vanished(String condition) {
        return "DELETE FROM " + helpers.map(key) + " m WHERE " + condition + " AND NOT EXISTS (SELECT FROM "
                + key.table().sql() + " t WHERE t." + key.key().sql() + " = m.old_key)";
    }

    private String added(String query) {
        return "INSERT INTO " + helpers.map(key) + " " + query + " ON CONFLICT (old_key) DO NOTHING";
    }

    private String logged(String change, String sign) {
        return template("""
                WITH changed AS (<change> RETURNING old_key, new_key)
                INSERT INTO <log> (rel, keys, rows, fingerprint)
                SELECT <oid>, ARRAY(SELECT old_key::text FROM changed), <sign>count(*), <sign><fingerprint> FROM changed WHERE <counted>
                HAVING EXISTS (SELECT FROM changed)""", change, new ChangeLog(helpers).sql(), key.table().oid(), sign, fingerprint(), counted());
    }

    private String spill() {
        return helpers.state()
                .putJson(
                        RunState.MAP,
                        key.table().sql(),
                        template(
                                """
                (SELECT jsonb_build_object('spill', greatest(<before>::bigint, spill), 'replaced', <replaced>::bigint + replaced)
                 FROM (SELECT <spill> FROM <map> WHERE old_key = ANY (<came>)) spilt)""",
                                figure(helpers, key, "spill"),
                                figure(helpers, key, "replaced"),
                                RecordParts.spill(key.timed().orElseThrow()),
                                helpers.map(key),
                                came(key)));
    }

    private String fingerprint() {
        return new Numbering.Pair(
                        "old_key", key.oldType(), "new_key", key.format().columnType())
                .fingerprint();
    }

    /** True of the entries that a later verification can tell from those of new rows. */
    private String counted() {
        return key.timed()
                .map(format -> format.predates("new_key", figure(helpers, key, "numbered_at") + "::timestamptz"))
                .orElse("true");
    }
}
