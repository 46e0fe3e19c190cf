package io.firnid.migrations.internal.spec;

import io.firnid.ConfigurationException;
import java.time.Instant;

/** Checks what a user says about a table, in the same words whether it comes from Java, a spec file or a flag. */
public final class UserInput {
    private UserInput() {}

    public static TableRequest table(String name) {
        return TableRequest.of(nonBlank("table", name));
    }

    public static ColumnName column(String table, String column) {
        return new ColumnName(nonBlank("table", table), nonBlank("column", column));
    }

    public static PolymorphicColumn polymorphicColumn(String tableAndColumn, String typeColumn, String value) {
        return new PolymorphicColumn(
                reference(tableAndColumn), nonBlank("type column", typeColumn), nonBlank("type", value));
    }

    public static ColumnName reference(String tableAndColumn) {
        return ColumnName.parse(nonBlank("reference", tableAndColumn));
    }

    public static String auditTable(String tableOrColumn) {
        return nonBlank("audit table", tableOrColumn);
    }

    /** The column or the SQL that an option is given. */
    public static String text(Option option, String text) {
        String what = switch (option) {
            case COLUMN, EPOCH_SECONDS, EPOCH_MILLIS, PARENT_COLUMN -> "time column";
            case EXPRESSION -> "time expression";
            case PARENT -> "referencing column";
            case PUBLIC_ID -> "public ID column";
            case LEGACY_KEY -> "legacy key column";
            case NEW_KEY -> "new key column";
            case NEW_REFERENCES -> "new column";
            default -> throw new IllegalArgumentException(option + " takes no name");
        };
        return nonBlank(what, text);
    }

    public static String fallbackTime(Instant time) {
        if (time.isBefore(Instant.parse("0001-01-01T00:00:00Z"))
                || !time.isBefore(Instant.parse("9999-12-31T00:00:00Z"))) {
            throw new ConfigurationException("The fallback time " + time
                    + " lies outside the years 1 to 9999. Choose one between the epoch and today.");
        }
        return time.toString();
    }

    private static String nonBlank(String what, String text) {
        if (text.isBlank() || text.indexOf('\0') >= 0) {
            throw new ConfigurationException("The " + what + " is blank or holds a NUL character. Give its name.");
        }
        return text;
    }
}
