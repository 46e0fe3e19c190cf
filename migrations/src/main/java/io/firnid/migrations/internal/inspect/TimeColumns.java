package io.firnid.migrations.internal.inspect;

import io.firnid.migrations.internal.model.RowTimes;
import io.firnid.migrations.internal.schema.Column;
import io.firnid.migrations.internal.schema.Schema;
import io.firnid.migrations.internal.schema.Table;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Guesses from names which column holds a row's time of creation. */
public final class TimeColumns {
    private static final Pattern CREATION = Pattern.compile(
            "(?i)^(date|time|dt|ts|gmt|sys)?_?(created?|creation|insert(ed|ion)?|added|registered|joined|placed)"
                    + "(_?(at|on|date|time|timestamp|dt|ts|utc|ms|millis|epoch))*$");

    /** Names of time columns, from the most likely to hold a row's creation to the least. */
    private static final List<Pattern> TIME_NAMES = Stream.of(
                    "^(date_?)?(creat|insert)",
                    "creat|insert|added|register|joined|placed|hire|sign",
                    "^(?!.*(updat|modif|chang|last|birth|expir|delet|return|due|end|until))",
                    "updat|modif|chang")
            .map(pattern -> Pattern.compile(pattern, Pattern.CASE_INSENSITIVE))
            .toList();

    private TimeColumns() {}

    /** The column whose name says that it holds a row's time of creation, as {@code invoice.invoice_date} does too. */
    public static Optional<Column> creationTime(Schema schema, Table table) {
        String noun = Pattern.quote(table.name().replaceFirst("(?i)s$", ""));
        return timeColumn(
                schema,
                table,
                List.of(CREATION, Pattern.compile("(?iu)^" + noun + "(e?d)?_?(date|time|timestamp|at|on)$")));
    }

    /** That column, or else the likeliest of the others. */
    public static Optional<Column> anyTime(Schema schema, Table table) {
        return creationTime(schema, table).or(() -> timeColumn(schema, table, TIME_NAMES));
    }

    private static Optional<Column> timeColumn(Schema schema, Table table, List<Pattern> names) {
        return names.stream()
                .flatMap(name -> schema.columns(table).stream()
                        .filter(column ->
                                holdsTime(column) && name.matcher(column.name()).find()))
                .findFirst();
    }

    private static boolean holdsTime(Column column) {
        return column.baseType().startsWith("timestamp")
                || column.baseType().equals("date")
                || (RowTimes.isNumber(column.baseType())
                        && column.name().matches("(?i)(creat|insert)(ed|ion|e)?_?(at|on|time|ts|ms|millis|epoch)?"));
    }
}
