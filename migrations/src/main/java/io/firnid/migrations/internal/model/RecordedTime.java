package io.firnid.migrations.internal.model;

import io.firnid.migrations.internal.schema.Schema;
import io.firnid.migrations.internal.schema.Table;
import io.firnid.migrations.internal.schema.TableColumn;
import io.firnid.migrations.internal.spec.Option;
import io.firnid.migrations.internal.spec.TableRequest;
import io.firnid.migrations.internal.spec.TimeSource;
import io.firnid.migrations.internal.state.StoredFields;
import java.time.ZoneId;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** What is recorded of a key's source of time, so that a second run which names another can be told so. */
public final class RecordedTime {
    private RecordedTime() {}

    public static Map<String, String> fields(KeyChange change) {
        Map<String, String> fields = new HashMap<>();
        change.request()
                .time()
                .filter(time -> !time.isOwnColumn())
                .ifPresent(time -> fields.put("time_source", describe(time)));
        Optional.ofNullable(change.times())
                .map(RowTimes::ownColumn)
                .filter(time -> !time.column().equals(change.key().column()))
                .ifPresent(time -> {
                    fields.put("time_column", time.column().name());
                    fields.put("time_kind", time.kind().name());
                    Optional.ofNullable(time.zone()).ifPresent(zone -> fields.put("zone", zone));
                });
        return fields;
    }

    /** The column of the row that held its time, if that is still there. */
    public static Optional<RowTimes.OwnColumn> ownColumn(Schema schema, Table table, StoredFields recorded) {
        return recorded.find("time_column")
                .flatMap(name -> schema.column(table, name))
                .map(tableColumn -> new RowTimes.OwnColumn(
                        tableColumn.column(),
                        TimeSource.SourceKind.valueOf(recorded.text("time_kind")),
                        recorded.find("zone").orElse(null)));
    }

    /** The recorded source and the one that is asked for, in words, if they differ. A column renamed since says nothing. */
    public static Optional<List<String>> difference(
            Schema schema, TableColumn key, StoredFields recorded, TableRequest request) {
        Optional<TimeSource> time = request.time();
        Optional<TableColumn> column =
                time.filter(TimeSource::isOwnColumn).flatMap(own -> schema.findColumn(key.table(), own.text()));
        Optional<String> asked = column.isPresent()
                ? Optional.of(describe(new RowTimes.OwnColumn(
                        column.get().column(),
                        time.orElseThrow().kind(),
                        request.value(Option.ZONE).orElse(null))))
                : time.map(RecordedTime::describe);
        Optional<String> was = ownColumn(schema, key.table(), recorded)
                .map(RecordedTime::describe)
                .or(() -> recorded.find("time_source"));
        return was.isPresent() && asked.isPresent() && !was.equals(asked)
                ? Optional.of(List.of(was.get(), asked.get()))
                : Optional.empty();
    }

    private static String describe(RowTimes.OwnColumn time) {
        String zone = time.zone() != null && RowTimes.needsZone(time.column().baseType())
                ? " in the zone " + ZoneId.of(time.zone()).normalized()
                : "";
        return describe(new TimeSource(time.kind(), time.column().name(), null)) + zone;
    }

    private static String describe(TimeSource time) {
        return switch (time.kind()) {
            case COLUMN -> "the time column " + time.text();
            case EPOCH_SECONDS -> "the epoch seconds in " + time.text();
            case EPOCH_MILLIS -> "the epoch milliseconds in " + time.text();
            case EXPRESSION -> "the time expression " + time.text();
            case PARENT ->
                "the time " + (time.parentColumn() == null ? "" : time.parentColumn() + " ") + "of the parent in "
                        + time.text();
        };
    }
}
