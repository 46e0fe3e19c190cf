package io.firnid.migrations.internal.model;

import io.firnid.migrations.internal.finding.Code;
import io.firnid.migrations.internal.finding.Findings;
import io.firnid.migrations.internal.schema.Schema;
import io.firnid.migrations.internal.schema.Table;
import io.firnid.migrations.internal.schema.TableColumn;
import io.firnid.migrations.internal.spec.Option;
import io.firnid.migrations.internal.spec.TableRequest;
import io.firnid.migrations.internal.spec.TimeSource;
import io.firnid.migrations.internal.sql.Template;
import io.firnid.migrations.internal.state.KeyRecord;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Turns each request's source of time into a query, or says why it cannot be used. */
public final class TimeResolver {
    private final Schema schema;
    private final Findings findings;
    private final List<KeyChange> keys;
    private final Map<TableColumn, KeyChange> holders = new HashMap<>();
    private final Set<Table> resolving = new HashSet<>();

    public TimeResolver(Schema schema, Findings findings, List<KeyChange> keys) {
        this.schema = schema;
        this.findings = findings;
        this.keys = keys;
        keys.forEach(key -> key.tableColumns().forEach(tableColumn -> holders.putIfAbsent(tableColumn, key)));
    }

    /** The keys, each with its times if it needs any. */
    public List<KeyChange> resolveAll() {
        return keys.stream()
                .map(key -> key.keepsKeys() ? key : key.with(resolve(key).orElse(null)))
                .toList();
    }

    private Optional<RowTimes> resolve(KeyChange change) {
        Table table = change.table();
        Optional<TimeSource> source = change.request().time();
        if (source.isEmpty()) {
            return refuse(
                    table,
                    table + " has no source of time.",
                    "Name its created-at column, an expression or its parent, or choose keep-keys or widen-only.");
        }
        if (!resolving.add(table)) {
            return refuse(
                    table,
                    table + " takes its time from a parent that leads back to itself.",
                    "Give one of those tables a time of its own.");
        }
        Optional<RowTimes> times = source.get().kind() == TimeSource.SourceKind.PARENT
                ? ofParent(change, source.get())
                : own(change.key(), source.get(), change.request());
        resolving.remove(table);
        return times;
    }

    private Optional<RowTimes> own(TableColumn key, TimeSource source, TableRequest request) {
        Table table = key.table();
        String zone = request.value(Option.ZONE).orElse(null);
        Optional<TableColumn> column =
                source.isOwnColumn() ? new NameLookup(schema, findings).column(table, source.text()) : Optional.empty();
        if (source.isOwnColumn() && column.isEmpty()) {
            return Optional.empty();
        }
        String label = column.map(TableColumn::toString).orElse("The time expression of " + table);
        String type = column.map(tableColumn -> tableColumn.column().baseType())
                .orElse(schema.details().timeTypes().getOrDefault(request.table(), ""));
        if (type.startsWith("!")) {
            return refuse(table, label + " is not valid: " + type.substring(1) + ".", "Correct it.");
        }
        Optional<String> instant =
                RowTimes.instant(column.map(TableColumn::sql).orElse(source.expression()), type, source.kind(), zone);
        if (instant.isEmpty()) {
            return unreadable(table, label + " is of type " + type, type, source);
        }
        String query = "SELECT " + key.sql() + " AS key, " + instant.get() + " AS at FROM " + table.sql();
        return Optional.of(new RowTimes(
                label,
                query,
                column.map(tableColumn -> new RowTimes.OwnColumn(tableColumn.column(), source.kind(), zone))
                        .orElse(null),
                fallback(request),
                request.has(Option.CLAMP)));
    }

    private Optional<RowTimes> unreadable(Table table, String found, String type, TimeSource source) {
        if (source.kind() == TimeSource.SourceKind.EPOCH_SECONDS
                || source.kind() == TimeSource.SourceKind.EPOCH_MILLIS) {
            return refuse(
                    table,
                    found + ", not a number.",
                    "Name it as a plain created-at column, or convert it in an expression.");
        }
        if (RowTimes.needsZone(type)) {
            return refuse(
                    table, found + ", which has no time zone.", "State the zone in which it was written, such as UTC.");
        }
        return RowTimes.isNumber(type) && source.isOwnColumn()
                ? refuse(table, found + ".", "Say whether it holds epoch seconds or epoch milliseconds.")
                : refuse(table, found + ", not a time.", "Give an expression that converts it to timestamptz.");
    }

    private Optional<RowTimes> ofParent(KeyChange change, TimeSource source) {
        Table table = change.table();
        Optional<TableColumn> via = new NameLookup(schema, findings).column(table, source.text());
        if (via.isEmpty()) {
            return Optional.empty();
        }
        Optional<TableColumn> parent = parentOf(via.get());
        if (parent.isEmpty()) {
            return refuse(
                    table,
                    via.get() + " refers to no table, so it cannot lend a time.",
                    "Declare it as a reference of its parent, or name another column.");
        }
        Optional<RowTimes> lent = source.parentColumn() == null
                ? timesOf(parent.get())
                : own(
                        parent.get(),
                        new TimeSource(TimeSource.SourceKind.COLUMN, source.parentColumn(), null),
                        change.request());
        Instant fallback = fallback(change.request());
        return lent.map(times -> new RowTimes(
                table + " (by the time of its parent " + parent.get().table() + ")",
                Template.of(
                                "SELECT child.<key> AS key, parent.at FROM <table> child LEFT JOIN (<times>) parent ON parent.key = child.<via>")
                        .with("key", change.key().sql())
                        .with("table", table.sql())
                        .with("times", times.query())
                        .with("via", via.get().sql())
                        .fill(),
                null,
                fallback == null ? times.fallback() : fallback,
                times.clamp() || change.request().has(Option.CLAMP)));
    }

    private Optional<RowTimes> timesOf(TableColumn parentKey) {
        KeyChange other = holders.get(parentKey);
        if (other != null && other.key().equals(parentKey) && !other.keepsKeys()) {
            return resolve(other);
        }
        Optional<KeyRecord> migrated = KeyRecord.of(schema, parentKey.table())
                .filter(record -> !record.keptKeys() && record.key().equals(parentKey));
        if (migrated.isEmpty()) {
            return refuse(
                    parentKey.table(),
                    "The parent " + parentKey.table() + " gets no time in this migration.",
                    "Add it to the migration, or name its time column too.");
        }
        KeyFormat.Timed format = KeyFormat.of(migrated.get().fields());
        String query = Template.of(
                        "SELECT <key> AS key, <epoch> + <millis> * interval '1 millisecond' AS at FROM <table>")
                .with("key", parentKey.sql())
                .with("epoch", Numbering.epoch(format))
                .with("millis", format.millis(parentKey.sql()))
                .with("table", parentKey.table().sql())
                .fill();
        return Optional.of(new RowTimes(parentKey.toString(), query, null, null, false));
    }

    private Optional<TableColumn> parentOf(TableColumn via) {
        KeyChange other = holders.get(via);
        if (other != null
                && other.references().stream()
                        .anyMatch(reference -> reference instanceof Reference.Single
                                && reference.tableColumn().equals(via))) {
            return Optional.of(other.key());
        }
        return new ReferenceResolver(schema, findings)
                .parentsOf(via).stream().filter(TableColumn::isUnique).findFirst();
    }

    private Optional<RowTimes> refuse(Table table, String message, String remedy) {
        return findings.refuse(Code.TIME_SOURCE, table, message, remedy);
    }

    private static @Nullable Instant fallback(TableRequest request) {
        return request.value(Option.FALLBACK).map(Instant::parse).orElse(null);
    }
}
