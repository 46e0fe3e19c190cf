package io.firnid.migrations.internal.scope;

import static io.firnid.jdbc.internal.Sql.literal;

import io.firnid.migrations.internal.catalog.Catalog;
import io.firnid.migrations.internal.catalog.Column;
import io.firnid.migrations.internal.catalog.ForeignKey;
import io.firnid.migrations.internal.catalog.KeyRecord;
import io.firnid.migrations.internal.catalog.Place;
import io.firnid.migrations.internal.catalog.Table;
import io.firnid.migrations.internal.request.KeySpace;
import io.firnid.migrations.internal.request.Option;
import io.firnid.migrations.internal.request.TableRequest;
import io.firnid.migrations.internal.request.TimeSource;
import io.firnid.migrations.internal.sql.Database;
import io.firnid.migrations.internal.sql.Text;
import java.sql.SQLException;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Turns each request's source of time into a query, or says why it cannot be used. */
final class TimeResolver {
    private final Catalog catalog;
    private final Findings findings;
    private final List<KeyChange> keys;
    private final Set<Table> resolving = new HashSet<>();

    TimeResolver(Catalog catalog, Findings findings, List<KeyChange> keys) {
        this.catalog = catalog;
        this.findings = findings;
        this.keys = keys;
    }

    Optional<RowTimes> resolve(KeyChange change) throws SQLException {
        Optional<TimeSource> source = change.request().time();
        if (source.isEmpty()) {
            return findings.refuse(change.table() + " has no source of time. Name its created-at column, an expression"
                    + " or its parent, or choose keep-keys.");
        }
        if (!resolving.add(change.table())) {
            return findings.refuse(change.table() + " takes its time from a parent that leads back to itself."
                    + " Give one of those tables a time of its own.");
        }
        Optional<RowTimes> times = source.get().kind() == TimeSource.Kind.PARENT
                ? ofParent(change, source.get())
                : own(change.key(), source.get(), change.request());
        resolving.remove(change.table());
        return times;
    }

    private Optional<RowTimes> own(Place key, TimeSource source, TableRequest request) throws SQLException {
        Table table = key.table();
        String zone = request.value(Option.ZONE).orElse(null);
        String label;
        String value;
        String type;
        RowTimes.OwnColumn ownColumn = null;
        if (source.isOwnColumn()) {
            Optional<Column> column = table.find(source.text());
            if (column.isEmpty()) {
                return findings.refuse(table.lacks(source.text()));
            }
            label = new Place(table, column.get()).toString();
            value = column.get().sql();
            type = column.get().baseType();
            ownColumn = new RowTimes.OwnColumn(column.get(), source.kind(), zone);
        } else {
            label = "The time expression of " + table;
            value = "(" + source.text() + (source.text().contains("--") ? "\n)" : ")");
            Optional<String> found = typeOf(value, table, label);
            if (found.isEmpty()) {
                return Optional.empty();
            }
            type = found.get();
        }
        Optional<String> instant = RowTimes.instant(value, type, source.kind(), zone);
        if (instant.isEmpty()) {
            return findings.refuse(label + " is of type " + type + remedy(type, source));
        }
        String query = "SELECT " + key.column().sql() + " AS key, " + instant.get() + " AS at FROM " + table.sql();
        return Optional.of(new RowTimes(label, query, ownColumn, fallback(request), request.has(Option.CLAMP)));
    }

    private static String remedy(String type, TimeSource source) {
        if (source.kind() == TimeSource.Kind.EPOCH_SECONDS || source.kind() == TimeSource.Kind.EPOCH_MILLIS) {
            return ", not a number. Name it as a plain created-at column, or convert it in an expression.";
        }
        if (RowTimes.needsZone(type)) {
            return ", which has no time zone. State the zone in which it was written, such as UTC.";
        }
        return RowTimes.isNumber(type) && source.isOwnColumn()
                ? ". Say whether it holds epoch seconds or epoch milliseconds."
                : ", not a time. Give an expression that converts it to timestamptz.";
    }

    private Optional<String> typeOf(String value, Table table, String label) {
        try {
            // The CASE strips a domain, and the outer query gives a row although the inner reads none.
            return Optional.of(catalog.asUser(() -> {
                catalog.database().set("row_security", "on");
                return catalog.database()
                        .text("SELECT pg_typeof((SELECT CASE WHEN true THEN " + value + " END FROM " + table.sql()
                                + " LIMIT 0))::text");
            }));
        } catch (SQLException e) {
            return findings.refuse(label + " is not valid: " + Database.reason(e) + ". Correct it.");
        }
    }

    private Optional<RowTimes> ofParent(KeyChange change, TimeSource source) throws SQLException {
        Table table = change.table();
        Optional<Column> column = table.find(source.text());
        if (column.isEmpty()) {
            return findings.refuse(table.lacks(source.text()));
        }
        Place via = new Place(table, column.get());
        Optional<Place> parent = parentOf(via);
        if (parent.isEmpty()) {
            return findings.refuse(via + " refers to no table, so it cannot lend a time. Declare it as a reference"
                    + " of its parent, or name another column.");
        }
        Optional<RowTimes> lent = source.parentColumn() == null
                ? timesOf(parent.get())
                : own(
                        parent.get(),
                        new TimeSource(TimeSource.Kind.COLUMN, source.parentColumn(), null),
                        change.request());
        Instant fallback = fallback(change.request());
        return lent.map(times -> new RowTimes(
                table + " (by the time of its parent " + parent.get().table() + ")",
                "SELECT child." + change.key().column().sql() + " AS key, parent.at FROM " + table.sql()
                        + " child LEFT JOIN (" + times.query() + ") parent ON parent.key = child."
                        + via.column().sql(),
                null,
                fallback == null ? times.fallback() : fallback,
                times.clamp() || change.request().has(Option.CLAMP)));
    }

    private Optional<RowTimes> timesOf(Place parentKey) throws SQLException {
        for (KeyChange other : keys) {
            if (other.key().equals(parentKey) && !other.keepsKeys()) {
                return resolve(other);
            }
        }
        Optional<KeyRecord> migrated = KeyRecord.of(catalog, parentKey.table())
                .filter(record -> !record.keptKeys() && record.key().equals(parentKey));
        if (migrated.isEmpty()) {
            return findings.refuse("The parent " + parentKey.table() + " gets no time in this migration."
                    + " Add it to the migration, or name its time column too.");
        }
        KeySpace space = migrated.get().keySpace();
        String query = Text.fill(
                """
                SELECT <key> AS key, timestamptz <epoch> + (<key> >> <shift>) * interval '1 millisecond' AS at FROM <table>""",
                "key",
                parentKey.column().sql(),
                "epoch",
                literal(space.layout().epoch().toString()),
                "shift",
                space.timeShift(),
                "table",
                parentKey.table().sql());
        return Optional.of(new RowTimes(parentKey.toString(), query, null, null, false));
    }

    private Optional<Place> parentOf(Place via) throws SQLException {
        for (KeyChange other : keys) {
            if (other.references().stream()
                    .anyMatch(reference -> reference.place().equals(via))) {
                return Optional.of(other.key());
            }
        }
        for (ForeignKey key : catalog.foreignKeys()) {
            int at = key.child() == via.table().oid()
                    ? key.childColumns().indexOf(via.column().name())
                    : -1;
            if (at >= 0) {
                Table parent = catalog.table(key.parent());
                Column column = parent.column(key.parentColumns().get(at)).orElseThrow();
                if (column.unique()) {
                    return Optional.of(new Place(parent, column));
                }
            }
        }
        return Optional.empty();
    }

    private static @Nullable Instant fallback(TableRequest request) {
        return request.value(Option.FALLBACK).map(Instant::parse).orElse(null);
    }
}
