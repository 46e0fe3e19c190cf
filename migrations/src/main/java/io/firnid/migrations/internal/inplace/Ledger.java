package io.firnid.migrations.internal.inplace;

import static io.firnid.jdbc.internal.Sql.identifier;
import static io.firnid.jdbc.internal.Sql.literal;
import static java.util.stream.Collectors.joining;

import io.firnid.migrations.internal.catalog.Catalog;
import io.firnid.migrations.internal.catalog.Column;
import io.firnid.migrations.internal.catalog.Dependents;
import io.firnid.migrations.internal.catalog.KeyRecord;
import io.firnid.migrations.internal.catalog.Table;
import io.firnid.migrations.internal.numbering.Numbering;
import io.firnid.migrations.internal.numbering.Orphans;
import io.firnid.migrations.internal.request.KeySpace;
import io.firnid.migrations.internal.request.Option;
import io.firnid.migrations.internal.scope.KeyChange;
import io.firnid.migrations.internal.scope.RowTimes;
import io.firnid.migrations.internal.sql.Checks;
import io.firnid.migrations.internal.sql.Text;
import io.firnid.migrations.internal.verify.Digest;
import io.firnid.migrations.internal.verify.KeyAudit;
import java.sql.SQLException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The figures of one key's migration. They are gathered in a temporary table of one row, checked against the result,
 * and written as its {@link KeyRecord}.
 */
final class Ledger {
    private final KeySpace space;
    private final KeyChange change;
    private final String table;
    private final Map<String, String> fields = new LinkedHashMap<>();

    Ledger(KeySpace space, KeyChange change, int number) {
        this.space = space;
        this.change = change;
        this.table = "pg_temp.firnid_figures_" + number;
    }

    String table() {
        return table;
    }

    void legacyKey(String column, String index) {
        put("legacy", column);
        put("legacy_index", index);
    }

    /**
     * The floor is the lowest key that the table takes from now on. It lies as far above the old keys as the new ones
     * allow, so that a writer which still draws from the old sequence fails.
     */
    String ofMap(KeyMap map) {
        return Text.fill(
                """
                CREATE TABLE <table> AS
                SELECT count(*) AS rows, <highest> AS highest, <drawn> AS drawn,
                       least(min(new_key), greatest(2147483648, 2 * <highest>::numeric))::bigint AS floor,
                       coalesce(max((new_key >> <shift>) - millis), 0) AS spill, count(*) FILTER (WHERE replaced) AS replaced,
                       <fingerprint> AS fingerprint
                FROM <map>""",
                "table",
                table,
                "highest",
                Numbering.highest(change),
                "drawn",
                drawn(),
                "shift",
                space.timeShift(),
                "fingerprint",
                Digest.ofPairs("old_key", "new_key"),
                "map",
                map.table());
    }

    /** With kept keys, the floor only tells a revert which rows have Snowflake keys. */
    String ofKeptKeys() {
        return Text.fill(
                """
                CREATE TABLE <table> AS
                SELECT <highest> AS highest, <drawn> AS drawn, greatest(<highest> + 1, (<now> / 2) << <shift>) AS floor""",
                "table",
                table,
                "highest",
                Numbering.highest(change),
                "drawn",
                drawn(),
                "now",
                Numbering.millis(space, "now()"),
                "shift",
                space.timeShift());
    }

    /** The check that every row has the key that the map gave it, and that the key decodes to the row's time. */
    String check(String legacy) {
        String time = ownColumn().flatMap(RowTimes.OwnColumn::instant).orElse(null);
        return Text.fill(
                """
                SELECT format('%s: %s', <label>, CASE WHEN audit.fingerprint <> figures.fingerprint
                              THEN 'not every row has the key that it was given.'
                              ELSE 'not every key decodes to the time of its row.' END)
                FROM <table> figures, (<audit>) audit
                WHERE audit.fingerprint <> figures.fingerprint OR foreign_keys > 0 OR mistimed > replaced""",
                "label",
                literal(change.key().toString()),
                "table",
                table,
                "audit",
                KeyAudit.query(space, change.key(), legacy, time, "(SELECT spill FROM " + table + ")"));
    }

    String note() {
        return Text.fill("""
                SELECT format('%s: %s verified; keys lie at most %s ms after their rows'' times%s.', <label>, <rows>, spill,
                              '; ' || nullif(replaced, 0) || ' times were clamped or replaced')
                FROM <table>""", "label", literal(change.table().label()), "rows", Checks.rows("rows"), "table", table);
    }

    /** Adds the check constraint on the key, and the record as its comment. */
    List<String> record(Catalog catalog, Dependents dependents) throws SQLException {
        put("definitions", AddedCasts.hashes(catalog, change, dependents));
        describe(catalog);
        Table own = change.table();
        String key = change.key().column().sql();
        String constraint = identifier(catalog.freeName(own, own.name(), "_snowflake_key"));
        String add = "ALTER TABLE " + own.sql() + " ADD CONSTRAINT " + constraint + " CHECK (" + key;
        String json = fields.entrySet().stream()
                .map(field -> literal(field.getKey()) + ", " + field.getValue())
                .collect(joining(",\n    "));
        return List.of(
                change.keepsKeys()
                        ? add + " IS NOT NULL)"
                        : Text.dynamic(literal(add + " >= ") + " || (SELECT floor FROM " + table + ") || ')'"),
                Text.dynamic(literal("COMMENT ON CONSTRAINT " + constraint + " ON " + own.sql() + " IS ")
                        + " || quote_literal((SELECT to_jsonb(figures) || jsonb_build_object(\n    " + json
                        + ")\n  FROM "
                        + table + " figures))"));
    }

    private void describe(Catalog catalog) throws SQLException {
        Column key = change.key().column();
        fields.put("firnid", String.valueOf(KeyRecord.FORMAT));
        fields.put("at", "now()");
        put("layout", space.layout().toString());
        put("namespace", space.namespace());
        put("datacenter", String.valueOf(space.datacenter()));
        put("type", key.baseType());
        put("default", key.defaultValue());
        put("sequence", key.sequence());
        put("public_id", change.request().publicIdColumn().orElse(null));
        if (change.request()
                .publicIdColumn()
                .filter(name -> change.table().column(name).isEmpty())
                .isPresent()) {
            fields.put("public_id_added", "true");
        }
        if (!key.identity().isEmpty() && key.sequence() != null) {
            put("identity_sequence", IdentitySequence.describe(catalog, key.sequence()));
            put(
                    "identity",
                    catalog.database().text("""
                    SELECT format('GENERATED %s AS IDENTITY (SEQUENCE NAME %s START WITH %s INCREMENT BY %s MINVALUE %s'
                                  ' MAXVALUE %s CACHE %s%s)', ?::text, seqrelid::regclass, seqstart, seqincrement, seqmin,
                                  seqmax, seqcache, CASE WHEN seqcycle THEN ' CYCLE' END)
                    FROM pg_sequence WHERE seqrelid::regclass::text = ?""", key.identity().equals("a") ? "ALWAYS" : "BY DEFAULT", key.sequence()));
        }
        ownColumn().ifPresent(time -> {
            put("time_column", time.column().name());
            put("time_kind", time.kind().name());
            put("zone", time.zone());
        });
        if (change.request().has(Option.KEEP_ORPHANS)) {
            fields.put("keep_orphans", "true");
        }
        boolean orphans = change.keepsKeys() || change.request().has(Option.KEEP_ORPHANS);
        fields.put(
                "references",
                change.references().stream()
                        .map(reference -> Text.fill(
                                """
                        jsonb_build_object('schema', <schema>, 'table', <table>, 'column', <column>, 'type', <type>, \
                        'declared', <declared>, 'orphans', <orphans>)""",
                                "schema",
                                literal(reference.place().table().schema()),
                                "table",
                                literal(reference.place().table().name()),
                                "column",
                                literal(reference.place().column().name()),
                                "type",
                                literal(reference.place().column().baseType()),
                                "declared",
                                reference.declared(),
                                "orphans",
                                orphans ? Orphans.count(change.key(), reference.place()) : "0"))
                        .collect(joining(",\n      ", "ARRAY[", "]::jsonb[]")));
    }

    /** An identity's sequence is dropped with it, so a revert needs to be told where it stood. */
    private String drawn() {
        Column key = change.key().column();
        return key.identity().isEmpty() || key.sequence() == null
                ? "NULL::bigint"
                : "(SELECT last_value - CASE WHEN is_called THEN 0 ELSE 1 END FROM " + key.sequence() + ")";
    }

    private Optional<RowTimes.OwnColumn> ownColumn() {
        return Optional.ofNullable(change.times())
                .map(RowTimes::ownColumn)
                .filter(time -> !time.column().equals(change.key().column()));
    }

    private void put(String field, @Nullable String text) {
        if (text != null) {
            fields.put(field, literal(text));
        }
    }
}
