package io.firnid.migrations.internal.model;

import static io.firnid.jdbc.internal.Sql.literal;

import io.firnid.Layout;
import io.firnid.jdbc.FirnidSchema;
import io.firnid.migrations.internal.finding.Check;
import io.firnid.migrations.internal.finding.Code;
import io.firnid.migrations.internal.schema.TableColumn;
import io.firnid.migrations.internal.spec.KeySpace;
import io.firnid.migrations.internal.sql.Template;
import io.firnid.migrations.internal.state.StoredFields;
import java.time.Instant;
import java.util.List;
import java.util.Map;

/** Snowflake keys of one layout, namespace and datacenter. */
public record SnowflakeKeys(KeySpace space) implements KeyFormat.Timed {
    @Override
    public String columnType() {
        return WideKeys.TYPE;
    }

    @Override
    public String name() {
        return "snowflake";
    }

    @Override
    public Map<String, Object> fields() {
        return StoredFields.of(space);
    }

    @Override
    public String columnDefault(int major) {
        return "firnid.next_id(" + literal(space.namespace()) + ", " + space.datacenter() + ")";
    }

    @Override
    public boolean isDefault(String expression) {
        return expression.contains("firnid.next_id(");
    }

    /** Installs the {@code firnid} schema and records the layout, which fails if the namespace has another. */
    @Override
    public List<String> installation() {
        Layout layout = space.layout();
        return List.of(
                FirnidSchema.sql().stripTrailing().replaceFirst(";$", ""),
                Template.of(
                                "SELECT firnid.use_layout(<namespace>, <epoch>, <time>, <datacenter>, <machine>, <sequence>)")
                        .with("namespace", literal(space.namespace()))
                        .with("epoch", literal(epoch().toString()))
                        .with("time", layout.timeBits())
                        .with("datacenter", layout.datacenterBits())
                        .with("machine", layout.machineBits())
                        .with("sequence", layout.sequenceBits())
                        .fill());
    }

    @Override
    public Instant epoch() {
        return space.layout().epoch();
    }

    @Override
    public List<Check> checks(TableColumn key, String highest) {
        Layout layout = space.layout();
        return List.of(
                new Check(
                        Code.LAYOUT,
                        space.namespace(),
                        Template.of("""
                        SELECT <message>, 'Choose another.'
                        WHERE now() < <epoch> OR extract(epoch FROM <latest>) >= <end>""")
                                .with(
                                        "message",
                                        literal("The layout " + layout + " runs until " + layout.end()
                                                + " and does not hold the present."))
                                .with("epoch", Numbering.epoch(this))
                                .with("latest", Numbering.LATEST)
                                .with("end", layout.end().getEpochSecond())
                                .fill()),
                new Check(
                        Code.LAYOUT,
                        key.toString(),
                        Template.of("""
                        SELECT format('%s: the highest key, %s, is above the keys that the layout makes today, so a stale'
                                      ' reference could hit another row.', <label>, <highest>), 'Choose an earlier epoch.'
                        WHERE <first> > <now>""")
                                .with("label", literal(key.toString()))
                                .with("highest", highest)
                                .with("first", firstMillis(highest))
                                .with("now", Numbering.millis(this, "now()"))
                                .fill()));
    }

    @Override
    public String firstMillis(String highest) {
        return Template.of("coalesce(((<highest> - <machine>) >> <shift>) + 1, 0)")
                .with("highest", highest)
                .with("machine", backfillBits())
                .with("shift", timeShift())
                .fill();
    }

    /**
     * One sorted pass that needs no index. With {@code S} the keys of a millisecond and {@code n} a row's rank by time
     * and old key, its slot is {@code n} plus the running maximum of {@code millis * S - n}. The slot's quotient by
     * {@code S} is the key's time and the remainder its sequence. So ties spill into the next milliseconds, and the same
     * rows always give the same keys.
     */
    @Override
    public String number(String timed, String firstMillis) {
        return keysOf(Template.of("""
                SELECT *, n + greatest(max((millis << <bits>) - n) OVER (ORDER BY millis, old_key ROWS UNBOUNDED PRECEDING),
                                       (<first> << <bits>) - 1) AS slot
                FROM (
                  SELECT *, row_number() OVER (ORDER BY millis, old_key ROWS UNBOUNDED PRECEDING) AS n
                  FROM (<timed>) timed
                ) ranked""")
                .with("bits", space.layout().sequenceBits())
                .with("first", firstMillis)
                .with("timed", timed)
                .fill());
    }

    /**
     * The same pass over the free slots alone. A slot's {@code place} among those is the slot less the taken ones below it;
     * a second sort turns places back into slots. The taken slots are the rows without an old key. No row moves
     * further than all the slots together reach, so those in other stretches of time are left out of the sorts.
     */
    @Override
    public String numberAround(String timed, String firstMillis, List<String> taken) {
        return keysOf(Template.of("""
                WITH own AS MATERIALIZED (SELECT old_key, millis, replaced, greatest(millis, <first>) AS start FROM (<timed>) timed),
                taken AS MATERIALIZED (SELECT <time> AS start, new_key & <mask> AS rest FROM (<taken>) keys(new_key)
                  WHERE new_key >= (SELECT min(start) << <shift> FROM own) AND <derived>),
                stretch AS MATERIALIZED (SELECT (((SELECT count(*) FROM own) + (SELECT count(*) FROM taken)) >> <bits>) + 1 AS width)
                SELECT *, given + count(*) FILTER (WHERE old_key IS NULL) OVER (ORDER BY given, old_key NULLS FIRST ROWS UNBOUNDED PRECEDING) AS slot
                FROM (
                  SELECT *, CASE WHEN old_key IS NULL THEN place + 1 ELSE n + max(place - n) FILTER (WHERE old_key IS NOT NULL) OVER queue END AS given
                  FROM (
                    SELECT *, count(old_key) OVER queue AS n, wanted - count(*) FILTER (WHERE old_key IS NULL) OVER queue AS place
                    FROM (
                      SELECT old_key, millis, replaced, start << <bits> AS wanted FROM own
                      UNION ALL
                      SELECT NULL, NULL, NULL, slot FROM (
                        SELECT DISTINCT (start << <bits>) | rest AS slot FROM taken
                        WHERE start / (SELECT width FROM stretch) IN (SELECT start / width + step FROM own, stretch, (VALUES (0), (1)) steps(step))
                      ) near
                    ) slots WINDOW <queue>
                  ) placed WINDOW <queue>
                ) queued""")
                        .with("first", firstMillis)
                        .with("timed", timed)
                        .with("time", millis("new_key"))
                        .with("mask", sequenceMask())
                        .with("taken", String.join("\nUNION ALL ", taken))
                        .with("shift", timeShift())
                        .with("derived", isDerived("new_key"))
                        .with("bits", space.layout().sequenceBits())
                        .with(
                                "queue",
                                "queue AS (ORDER BY wanted, millis NULLS LAST, old_key ROWS UNBOUNDED PRECEDING)")
                        .fill())
                + "\nWHERE old_key IS NOT NULL";
    }

    @Override
    public String unmapped(String timed, String map) {
        return "SELECT * FROM (" + timed + ") timed WHERE NOT EXISTS (SELECT FROM " + map
                + " m WHERE m.old_key = timed.old_key)";
    }

    @Override
    public String spill() {
        return "greatest(max(" + millis("new_key") + " - millis), 0)";
    }

    @Override
    public String millis(String key) {
        return "(" + key + " >> " + timeShift() + ")";
    }

    @Override
    public String isDerived(String key) {
        Layout layout = space.layout();
        return Template.of("((<key> & <mask>) = <machine> AND <key> BETWEEN 0 AND <last>)")
                .with("key", key)
                .with("mask", (1L << timeShift()) - (1L << layout.sequenceBits()))
                .with("machine", backfillBits())
                .with("last", layout.highestId(layout.end().minusMillis(1)))
                .fill();
    }

    /** SQL that is true of a key which the column default has made. */
    public String isFromDefault(String key) {
        Layout layout = space.layout();
        return Template.of("(<key> >> <bits>) & <mask> = <machine>")
                .with("key", key)
                .with("bits", layout.sequenceBits())
                .with("mask", (1L << layout.machineBits()) - 1)
                .with("machine", layout.databaseMachine())
                .fill();
    }

    /** Derived keys have a machine ID of their own. */
    @Override
    public String derivedBy(String key, String time) {
        return isDerived(key);
    }

    /** As far above the old keys as the new ones allow, so that a writer which still draws from the old sequence fails. */
    @Override
    public String floor(String highest) {
        return "least(min(new_key), greatest(2147483648, 2 * " + highest + "::numeric))::bigint";
    }

    /** Where old rows keep their keys: a number that tells a revert which rows have Snowflake keys. */
    public String floorAboveKept(String highest) {
        return Template.of("greatest(<highest> + 1, (<now> / 2) << <shift>)")
                .with("highest", highest)
                .with("now", Numbering.millis(this, "now()"))
                .with("shift", timeShift())
                .fill();
    }

    /** Turns the {@code slot} of each row of a query into its key. */
    private String keysOf(String slotted) {
        return Template.of("""
                SELECT old_key, ((slot >> <bits>) << <shift>) | <machine> | (slot & <mask>) AS new_key, millis, replaced
                FROM (
                <slotted>
                ) slotted""")
                .with("bits", space.layout().sequenceBits())
                .with("shift", timeShift())
                .with("machine", backfillBits())
                .with("mask", sequenceMask())
                .with("slotted", slotted)
                .fill();
    }

    private long sequenceMask() {
        return (1L << space.layout().sequenceBits()) - 1;
    }

    private int timeShift() {
        Layout layout = space.layout();
        return layout.datacenterBits() + layout.machineBits() + layout.sequenceBits();
    }

    /** The datacenter and machine bits of every derived key, in place. */
    private long backfillBits() {
        return space.layout().encode(epoch(), space.datacenter(), space.layout().backfillMachine(), 0);
    }

    @Override
    public String toString() {
        return space.toString();
    }
}
