package io.firnid.migrations.internal.plan.live;

import static io.firnid.jdbc.internal.Sql.literal;
import static io.firnid.migrations.internal.sql.SqlText.concat;
import static io.firnid.migrations.internal.sql.SqlText.join;
import static java.util.Objects.requireNonNull;

import io.firnid.migrations.internal.finding.Check;
import io.firnid.migrations.internal.finding.Code;
import io.firnid.migrations.internal.model.HelperObjects;
import io.firnid.migrations.internal.model.KeyChange;
import io.firnid.migrations.internal.model.Numbering;
import io.firnid.migrations.internal.model.TakenKeys;
import io.firnid.migrations.internal.plan.Ddl;
import io.firnid.migrations.internal.plan.PlanStep;
import io.firnid.migrations.internal.plan.RestoredSource;
import io.firnid.migrations.internal.schema.Table;
import io.firnid.migrations.internal.sql.Definitions;
import io.firnid.migrations.internal.sql.SqlText;
import io.firnid.migrations.internal.sql.Template;
import io.firnid.migrations.internal.state.RunState;
import io.firnid.migrations.internal.state.StoredFields;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** The tables of each old key and its new one. An entry never changes once it is there. */
public record KeyMaps(HelperObjects helpers) {
    public static String definition(HelperObjects helpers, KeyChange key) {
        return Template.of("<map> (old_key <old> PRIMARY KEY, new_key <new>, millis bigint, replaced boolean)")
                .with("map", helpers.map(key))
                .with("old", key.oldType())
                .with("new", key.format().columnType())
                .fill();
    }

    /** The statement that lets a map be read by new key too, and keeps those keys apart. */
    public static String indexNewKeys(String map) {
        return "CREATE UNIQUE INDEX ON " + map + " (new_key)";
    }

    /** The unlogged table into which the rows are numbered first. */
    public static String staging(String map) {
        return SqlText.name(map, "_%08x".formatted(SqlText.hash(map)));
    }

    /** The time that it notes lies before that of any key which a trigger draws from the default. */
    public List<String> create(KeyChange key) {
        RunState state = helpers.state();
        return exists(key)
                ? List.of()
                : concat(
                        List.of(
                                "CREATE TABLE " + definition(helpers, key),
                                state.putJson(
                                        RunState.MAP,
                                        key.table().sql(),
                                        "jsonb_build_object('complete', false, 'indexed', false, 'numbered_at', now(), 'highest', "
                                                + key.highest() + ")")),
                        ownCounter(key).stream()
                                .flatMap(counter -> Stream.of(
                                        "CREATE SEQUENCE " + counter + " OWNED BY " + helpers.map(key) + ".new_key",
                                        Ddl.revokeDefaults(counter)))
                                .toList(),
                        Phases.ownTable(helpers, helpers.map(key)));
    }

    /** In a revert, what numbers the added rows. */
    public Optional<RestoredSource> restored(KeyChange key) {
        return key.restored()
                .map(old -> new RestoredSource(
                        old, helpers.map(key), ownCounter(key).orElse(old.sequence())));
    }

    /** Where the key has no sequence, the map has one, so that writers can number their rows at the same time. */
    private Optional<String> ownCounter(KeyChange key) {
        return key.restored()
                .filter(old -> old.sequence() == null && !old.areUuids())
                .map(old -> key.table()
                        .inSameSchema(
                                staging("firnid_next_" + helpers.mapName(key).orElseThrow())));
    }

    /**
     * Numbers the rows, if that is not done. After an interruption the copy into the map goes on from the staging table. If a
     * crash has emptied that, the rows that the map lacks are numbered around those that it has.
     */
    public List<PlanStep> number() {
        TakenKeys taken = new TakenKeys(helpers.migration());
        return taken.order().stream()
                .filter(helpers.maps()::containsKey)
                .flatMap(key -> number(key, taken.of(key, other -> Optional.of(helpers.map(other)))).stream())
                .toList();
    }

    /** The checks that no sibling has come to hold a table's new keys, as one could that was numbered at the same time. */
    public List<Check> checks() {
        TakenKeys taken = new TakenKeys(helpers.migration());
        List<Check> checks = new ArrayList<>();
        for (KeyChange key : helpers.maps().keySet()) {
            List<String> others = taken.of(key, other -> Optional.empty());
            if (!others.isEmpty()) {
                checks.add(Check.ofRows(
                        Code.VERIFICATION,
                        key.table(),
                        key.table()
                                + ": another migration has given the new keys of <rows> to a table that drew on the same sequence.",
                        "Roll this one back, and begin it again.",
                        "FROM " + helpers.map(key) + " WHERE new_key IN (" + String.join(" UNION ALL ", others) + ")"));
            }
        }
        return checks;
    }

    private List<PlanStep> number(KeyChange key, List<String> taken) {
        RunState state = helpers.state();
        StoredFields entry = state.entry(RunState.MAP, key.table().sql());
        String leaves = Definitions.hash(join(helpers.schema().leaves(key.table()), Table::sql));
        if (state.isNumbered(helpers.schema(), key.table())) {
            return List.of();
        }
        String map = helpers.map(key);
        String staging =
                key.table().inSameSchema(staging(requireNonNull(helpers.maps().get(key))));
        String query = Numbering.of(key)
                .map(numbering -> entry.find("staged").isPresent()
                        ? numbering.queryAround(numbering.numberable(), taken, map)
                        : numbering.query(numbering.numberable(), taken))
                .orElseGet(() -> restored(key).orElseThrow().numbering());

        String floor = key.timed().map(format -> format.floor(key.highest())).orElse("max(NULL::bigint)");
        List<String> finish = new ArrayList<>(List.of("DROP TABLE " + staging, "ANALYZE " + map));
        finish.add(state.putJson(
                RunState.MAP,
                key.table().sql(),
                Template.of("(SELECT jsonb_build_object('floor', <floor>, 'highest', <highest>) FROM <map>)")
                        .with("floor", floor)
                        .with("highest", key.highest())
                        .with("map", map)
                        .fill()));
        finish.add(state.put(RunState.MAP, key.table().sql(), Map.of("complete", true)));
        return List.of(new PlanStep.NumberRows(
                "Number the rows of " + key.table(),
                staging,
                List.of(
                        entry.text("staged").equals(leaves) && exists(key)
                                ? dropIfEmpty(staging)
                                : "DROP TABLE IF EXISTS " + staging,
                        Template.of(
                                        "CREATE UNLOGGED TABLE IF NOT EXISTS <staging> AS\nSELECT * FROM (<query>) numbered\nWHERE NOT EXISTS (SELECT FROM <map> m WHERE m.old_key = numbered.old_key)\nORDER BY old_key")
                                .with("staging", staging)
                                .with("query", query)
                                .with("map", map)
                                .fill(),
                        Ddl.revokeDefaults(staging),
                        state.put(RunState.MAP, key.table().sql(), Map.of("staged", leaves))),
                "INSERT INTO " + map + " SELECT * FROM " + staging + " t WHERE " + PlanStep.Scan.within("t.ctid")
                        + " ON CONFLICT DO NOTHING",
                finish));
    }

    private static String dropIfEmpty(String table) {
        return SqlText.block(Template.of("""
                BEGIN
                  IF to_regclass(<name>) IS NOT NULL THEN
                    IF NOT EXISTS (SELECT FROM <table>) THEN
                      DROP TABLE <table>;
                    END IF;
                  END IF;
                END""")
                .with("name", literal(table))
                .with("table", table)
                .fill());
    }

    /** One that a run without a state left behind does not count. */
    public boolean exists(KeyChange key) {
        return helpers.state().exists()
                && helpers.schema()
                        .exactly(key.table().schema(), helpers.mapName(key).orElseThrow())
                        .isPresent();
    }
}
