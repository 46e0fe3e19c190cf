package io.firnid.migrations.internal.propose;

import static java.util.Objects.requireNonNull;

import io.firnid.migrations.internal.finding.RuleFinding;
import io.firnid.migrations.internal.inspect.TimeColumns;
import io.firnid.migrations.internal.model.KeyChange;
import io.firnid.migrations.internal.model.Numbering;
import io.firnid.migrations.internal.model.Orphans;
import io.firnid.migrations.internal.model.Reference;
import io.firnid.migrations.internal.model.RowTimes;
import io.firnid.migrations.internal.run.Session;
import io.firnid.migrations.internal.schema.Column;
import io.firnid.migrations.internal.schema.Schema;
import io.firnid.migrations.internal.schema.Table;
import io.firnid.migrations.internal.spec.Option;
import io.firnid.migrations.internal.sql.Template;
import io.firnid.migrations.internal.survey.SpecNames;
import java.sql.SQLException;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Chooses a table's options from its columns and its rows: where its times come from, and what to do with odd rows. */
record OptionChooser(
        Session session,
        Schema schema,
        SpecNames specNames,
        @Nullable ZoneId zone) {
    /** As seconds this is the year 5138, and as milliseconds 1973. */
    private static final long MILLIS_FROM = 100_000_000_000L;

    /** Chooses the column that gives the new keys their time. Without one, the key is only widened. */
    void chooseTimeSource(TableChoice choice) throws SQLException {
        Table table = choice.key.table();
        Column key = choice.key.column();
        Column time = TimeColumns.creationTime(schema, table).orElse(null);
        if (time == null) {
            choice.remarks.add("No column seems to hold a row's time of creation."
                    + TimeColumns.anyTime(schema, table)
                            .map(other -> " The nearest is " + other.name() + ".")
                            .orElse(""));
        } else if (key.hasDefault()
                && key.identity().isEmpty()
                && !String.valueOf(key.defaultValue()).startsWith("nextval(")) {
            choice.remarks.add(TableChoice.NO_NEW_KEYS + "it has a source of its own, " + key.defaultValue() + ".");
        } else if (RowTimes.isNumber(time.baseType())) {
            boolean millis = schema.facts(table).seesAllRows()
                    && session.reading(() -> session.database.holds(
                            Template.of("SELECT coalesce(max(<time>) >= <from>, <wide>) FROM <table>")
                                    .with("time", time.sql())
                                    .with("from", MILLIS_FROM)
                                    .with("wide", time.baseType().equals("bigint"))
                                    .with("table", table.sql())
                                    .fill()));
            choice.options.put(millis ? Option.EPOCH_MILLIS : Option.EPOCH_SECONDS, specNames.of(time));
        } else if (!RowTimes.needsZone(time.baseType())) {
            choice.options.put(Option.COLUMN, specNames.of(time));
        } else if (zone != null) {
            choice.options.putAll(Map.of(Option.COLUMN, specNames.of(time), Option.ZONE, zone.getId()));
        } else {
            choice.remarks.add(TableChoice.NO_NEW_KEYS + "the zone of " + time.name() + " is not known.");
            choice.needsZone = true;
        }
        if (choice.options.isEmpty()) {
            choice.widen();
        }
    }

    /** Adds the options that missing or unusable times and orphans need, or gives up new keys if the rows rule them out. */
    void checkRows(TableChoice choice, KeyChange key) throws SQLException {
        Numbering numbering = Numbering.of(key).orElse(null);
        if (numbering == null
                || !key.tableColumns().stream()
                        .allMatch(
                                tableColumn -> schema.facts(tableColumn.table()).seesAllRows())) {
            return;
        }
        List<RuleFinding> refusals =
                session.reading(() -> session.examine(numbering.format().checks(key.key(), key.highest())));
        record TimeCounts(
                long missing,
                long outside,
                long nonPositiveKeys,
                @Nullable OffsetDateTime earliest) {}
        TimeCounts times = session.reading(() -> session.database
                .list(
                        Template.of("""
                                SELECT count(*) - count(at), count(*) FILTER (WHERE NOT (<usable>)),
                                       count(*) FILTER (WHERE key <= 0), min(at) FILTER (WHERE <usable>)
                                FROM (<times>) times""")
                                .with("usable", numbering.numberable())
                                .with("times", numbering.times().query())
                                .fill(),
                        row -> new TimeCounts(
                                row.getLong(1), row.getLong(2), row.getLong(3), row.getObject(4, OffsetDateTime.class)))
                .get(0));
        OffsetDateTime earliest = times.earliest();
        if (!refusals.isEmpty()) {
            choice.downgrade(refusals.get(0).text());
        } else if (times.nonPositiveKeys() > 0) {
            choice.downgrade("It has rows with a key of 0 or less, which an application usually knows by that number.");
        } else if (earliest == null && times.missing() + times.outside() > 0) {
            choice.downgrade("No row has a time that a key can hold in "
                    + numbering.times().label() + ".");
        }
        if (!choice.rekeys()) {
            return;
        }
        if (times.missing() > 0) {
            choice.remarks.add("Rows without a time, which get the table's earliest: " + times.missing() + ".");
            choice.options.put(
                    Option.FALLBACK, requireNonNull(earliest).toInstant().toString());
        }
        if (times.outside() > 0) {
            choice.remarks.add("Rows too early or in the future, whose times are clamped: " + times.outside() + ".");
            choice.options.put(Option.CLAMP, "");
        }
        for (Reference reference :
                key.references().stream().filter(each -> !each.audit()).toList()) {
            long orphans = session.reading(
                    () -> session.database.number("SELECT " + new Orphans(key.key(), reference).count()));
            if (orphans > 0) {
                choice.remarks.add(
                        "Values of " + reference.tableColumn() + " that reach no row, and are kept: " + orphans + ".");
                choice.options.put(Option.KEEP_ORPHANS, "");
            }
        }
    }
}
