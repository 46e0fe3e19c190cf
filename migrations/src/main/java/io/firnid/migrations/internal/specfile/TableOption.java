package io.firnid.migrations.internal.specfile;

import io.firnid.ConfigurationException;
import io.firnid.internal.UserText;
import io.firnid.migrations.KeyType;
import io.firnid.migrations.internal.spec.ColumnName;
import io.firnid.migrations.internal.spec.Option;
import io.firnid.migrations.internal.spec.PolymorphicColumn;
import io.firnid.migrations.internal.spec.TableRequest;
import io.firnid.migrations.internal.spec.UserInput;
import java.time.DateTimeException;
import java.time.ZoneId;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The options of a table as text. The spec file and the command line both read them here, so they cannot disagree. */
public enum TableOption {
    CREATED_AT(Arity.VALUE),
    CREATED_AT_EPOCH_SECONDS(Arity.VALUE),
    CREATED_AT_EPOCH_MILLIS(Arity.VALUE),
    CREATED_AT_EXPRESSION(Arity.VALUE),
    CREATED_AT_OF_PARENT(Arity.VALUE),
    ZONE(Arity.VALUE),
    FALLBACK_TIME(Arity.VALUE),
    CLAMP_TIMES(Arity.FLAG),
    KEEP_KEYS(Arity.FLAG),
    WIDEN_ONLY(Arity.FLAG),
    KEY_TYPE(Arity.VALUE),
    REFERENCED_BY(Arity.LIST),
    POLYMORPHIC_REFERENCE(Arity.LIST),
    AUDITED_IN(Arity.LIST),
    NOT_REFERENCED_BY(Arity.LIST),
    KEEP_ORPHANS(Arity.FLAG),
    NULL_ORPHANS(Arity.FLAG),
    PUBLIC_ID(Arity.VALUE),
    WITHOUT_PUBLIC_ID(Arity.FLAG),
    PUBLIC_ID_ONLY(Arity.FLAG),
    LEGACY_KEY(Arity.VALUE),
    ACCEPT_KEY_LITERALS(Arity.FLAG),
    NEW_KEY(Arity.VALUE),
    NEW_REFERENCE(Arity.LIST);

    /** Whether an option is on or off, takes one value, or takes any number of them. */
    public enum Arity {
        FLAG,
        VALUE,
        LIST
    }

    private static final int LONGEST_NAME = 500;
    private static final Pattern RENAMING = Pattern.compile("(?s)(.+)=([^=]+)");

    /** A name in double quotes may hold the signs that divide the parts. The value may hold any. */
    private static final Pattern POLYMORPHIC =
            Pattern.compile("(?s)((?:\"[^\"]*\"|[^:])++):((?:\"[^\"]*\"|[^=])++)=(.+)");

    private final Arity kind;

    TableOption(Arity kind) {
        this.kind = kind;
    }

    public Arity kind() {
        return kind;
    }

    /**
     * The table with this option.
     *
     * @param what how a message names the option
     * @param value ignored by a flag
     */
    public TableRequest apply(TableRequest table, String what, String value) {
        if (this != CREATED_AT_EXPRESSION) {
            requireShort(what, value);
        }
        return switch (this) {
            case CREATED_AT -> withText(table, Option.COLUMN, value);
            case CREATED_AT_EPOCH_SECONDS -> withText(table, Option.EPOCH_SECONDS, value);
            case CREATED_AT_EPOCH_MILLIS -> withText(table, Option.EPOCH_MILLIS, value);
            case CREATED_AT_EXPRESSION -> withText(table, Option.EXPRESSION, value);
            case CREATED_AT_OF_PARENT -> {
                String[] names = value.split(":", 2);
                TableRequest child = withText(table, Option.PARENT, names[0]);
                yield names.length == 1 ? child : withText(child, Option.PARENT_COLUMN, names[1]);
            }
            case ZONE -> table.with(Option.ZONE, zone(what, value).getId());
            case FALLBACK_TIME -> table.with(Option.FALLBACK, UserInput.fallbackTime(UserText.instant(what, value)));
            case CLAMP_TIMES -> table.with(Option.CLAMP, "");
            case KEEP_KEYS -> table.with(Option.KEEP_KEYS, "");
            case WIDEN_ONLY -> table.with(Option.WIDEN_ONLY, "");
            case KEY_TYPE ->
                UserText.choice(what, value, KeyType.class) == KeyType.UUID_V7
                        ? table.with(Option.UUID_V7, "")
                        : table.without(Option.UUID_V7);
            case REFERENCED_BY -> table.withReference(ColumnName.parse(value));
            case POLYMORPHIC_REFERENCE ->
                table.withPolymorphic(
                        polymorphicColumn(parts(what, value, POLYMORPHIC, "table.column:type_column=value")));
            case AUDITED_IN -> table.withAudit(UserInput.auditTable(value));
            case NOT_REFERENCED_BY -> {
                Matcher parts = POLYMORPHIC.matcher(value);
                yield parts.matches()
                        ? table.withUnrelated(polymorphicColumn(parts))
                        : table.withUnrelated(ColumnName.parse(value));
            }
            case KEEP_ORPHANS -> table.with(Option.KEEP_ORPHANS, "");
            case NULL_ORPHANS -> table.with(Option.NULL_ORPHANS, "");
            case PUBLIC_ID -> withText(table, Option.PUBLIC_ID, value);
            case WITHOUT_PUBLIC_ID -> table.with(Option.NO_PUBLIC_ID, "");
            case PUBLIC_ID_ONLY -> table.with(Option.PUBLIC_ID_ONLY, "");
            case LEGACY_KEY -> withText(table, Option.LEGACY_KEY, value);
            case ACCEPT_KEY_LITERALS -> table.with(Option.ACCEPT_KEY_LITERALS, "");
            case NEW_KEY -> withText(table, Option.NEW_KEY, value);
            case NEW_REFERENCE -> {
                Matcher parts = parts(what, value, RENAMING, "table.column=new_column");
                yield table.withNewReference(
                        UserInput.reference(parts.group(1)), UserInput.text(Option.NEW_REFERENCES, parts.group(2)));
            }
        };
    }

    /** A zone in any letter case. */
    public static ZoneId zone(String what, String text) {
        String typed = UserText.strip(text);
        try {
            return ZoneId.of(ZoneId.getAvailableZoneIds().stream()
                    .filter(typed::equalsIgnoreCase)
                    .findFirst()
                    .orElse(typed.toUpperCase(Locale.ROOT)));
        } catch (DateTimeException e) {
            throw new ConfigurationException(
                    what + " cannot be " + UserText.quote(typed)
                            + ". Use UTC, a region such as Europe/Berlin, or an offset such as +01:00.",
                    e);
        }
    }

    static void requireShort(String what, String value) {
        if (value.length() > LONGEST_NAME) {
            throw new ConfigurationException(
                    what + " has " + value.length() + " characters. At most " + LONGEST_NAME + " are allowed.");
        }
    }

    private static TableRequest withText(TableRequest table, Option option, String text) {
        return table.with(option, UserInput.text(option, text));
    }

    private static PolymorphicColumn polymorphicColumn(Matcher parts) {
        return UserInput.polymorphicColumn(
                UserText.strip(parts.group(1)), UserText.strip(parts.group(2)), UserText.strip(parts.group(3)));
    }

    private static Matcher parts(String what, String value, Pattern shape, String example) {
        Matcher parts = shape.matcher(value);
        if (!parts.matches()) {
            throw new ConfigurationException(
                    what + " cannot be " + UserText.quote(value) + ". Write it as " + example + ".");
        }
        return parts;
    }

    /** Its key in a spec file, which is also its flag without the two hyphens. */
    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
