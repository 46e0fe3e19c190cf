package io.firnid.cli;

import io.firnid.ConfigurationException;
import io.firnid.migrations.internal.spec.Form;
import io.firnid.migrations.internal.spec.TableRequest;
import io.firnid.migrations.internal.spec.UserInput;
import io.firnid.migrations.internal.specfile.TableOption;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import picocli.CommandLine.Option;

/**
 * The options that name tables and say how to migrate them. An option concerns the {@code --table} before it, or the
 * whole run of them; one that comes before any table concerns all. picocli calls the setters in the order typed.
 */
final class TableOptions {
    private record Choice(TableOption option, String value) {
        String flag() {
            return "--" + option;
        }
    }

    private record Group(List<String> tables, List<Choice> choices) {}

    private final List<Choice> forAll = new ArrayList<>();
    private final List<Group> groups = new ArrayList<>();

    @Option(
            names = "--table",
            paramLabel = "TABLE",
            order = 1,
            description =
                    "A table to migrate, with its schema if need be. Repeat it for more; options apply to the table named just before them, and those before the first table to all.")
    void table(String name) {
        if (groups.isEmpty() || !current().isEmpty()) {
            groups.add(new Group(new ArrayList<>(), new ArrayList<>()));
        }
        groups.get(groups.size() - 1).tables.add(name);
    }

    @Option(
            names = "--created-at",
            paramLabel = "COLUMN",
            order = 2,
            description = "Derive keys from this timestamptz, timestamp or date column.")
    void createdAt(String column) {
        choose(TableOption.CREATED_AT, column);
    }

    @Option(
            names = "--created-at-epoch-seconds",
            paramLabel = "COLUMN",
            order = 3,
            description = "The same, from a number of seconds since 1970.")
    void createdAtEpochSeconds(String column) {
        choose(TableOption.CREATED_AT_EPOCH_SECONDS, column);
    }

    @Option(
            names = "--created-at-epoch-millis",
            paramLabel = "COLUMN",
            order = 4,
            description = "The same, from milliseconds.")
    void createdAtEpochMillis(String column) {
        choose(TableOption.CREATED_AT_EPOCH_MILLIS, column);
    }

    @Option(
            names = "--created-at-expression",
            paramLabel = "SQL",
            order = 5,
            description = "The same, from an SQL expression over the row.")
    void createdAtExpression(String sql) {
        choose(TableOption.CREATED_AT_EXPRESSION, sql);
    }

    @Option(
            names = "--created-at-of-parent",
            paramLabel = "COLUMN[:TIME]",
            order = 6,
            description =
                    "Take the time of the row that this column refers to. Name that row's time column unless its table is migrated too.")
    void createdAtOfParent(String columns) {
        choose(TableOption.CREATED_AT_OF_PARENT, columns);
    }

    @Option(
            names = "--zone",
            paramLabel = "ZONE",
            order = 7,
            description =
                    "The zone of timestamp and date values, such as UTC or Europe/Berlin. Given once, it concerns every table.")
    void zone(String name) {
        choose(TableOption.ZONE, name);
    }

    @Option(
            names = "--fallback-time",
            paramLabel = "TIME",
            order = 8,
            description = "The time of rows whose own is NULL or out of range.")
    void fallbackTime(String time) {
        choose(TableOption.FALLBACK_TIME, time);
    }

    @Option(
            names = "--clamp-times",
            order = 9,
            description = "Move times before the epoch, or in the future, to the nearest usable one.")
    void clampTimes(boolean chosen) {
        flag(TableOption.CLAMP_TIMES, chosen);
    }

    @Option(names = "--keep-keys", order = 10, description = "Old rows keep their keys, and so do not sort by time.")
    void keepKeys(boolean chosen) {
        flag(TableOption.KEEP_KEYS, chosen);
    }

    @Option(
            names = "--widen-only",
            order = 10,
            description = "Make the key and its references bigint, and change nothing else.")
    void widenOnly(boolean chosen) {
        flag(TableOption.WIDEN_ONLY, chosen);
    }

    @Option(
            names = "--key-type",
            paramLabel = "TYPE",
            order = 10,
            description = "The kind of the new keys: snowflake (the default) or uuid-v7.")
    void keyType(String type) {
        choose(TableOption.KEY_TYPE, type);
    }

    @Option(
            names = "--polymorphic-reference",
            paramLabel = "TABLE.COLUMN:TYPE_COLUMN=VALUE",
            order = 12,
            description =
                    "A column that holds this table's keys in the rows whose type column has this value. Repeatable.")
    void polymorphicReference(String reference) {
        choose(TableOption.POLYMORPHIC_REFERENCE, reference);
    }

    @Option(
            names = {"--referenced-by", "--reference"},
            paramLabel = "TABLE.COLUMN",
            order = 11,
            description =
                    "A column or an array that holds this table's keys without a foreign key. On a migrated table, its old keys are translated. Repeatable.")
    void referencedBy(String column) {
        choose(TableOption.REFERENCED_BY, column);
    }

    @Option(
            names = "--audited-in",
            paramLabel = "TABLE[.COLUMN]",
            order = 11,
            description =
                    "An audit table of this table, or another column of one that holds its keys. Rows of deleted entities keep their old keys. Repeatable.")
    void auditedIn(String name) {
        choose(TableOption.AUDITED_IN, name);
    }

    @Option(
            names = "--not-referenced-by",
            paramLabel = "TABLE.COLUMN",
            order = 12,
            description =
                    "A column that only looks like a reference; or, with :TYPE_COLUMN=VALUE, its rows of one type. Repeatable.")
    void notReferencedBy(String column) {
        choose(TableOption.NOT_REFERENCED_BY, column);
    }

    @Option(
            names = "--keep-orphans",
            order = 13,
            description = "References to rows that do not exist keep their values.")
    void keepOrphans(boolean chosen) {
        flag(TableOption.KEEP_ORPHANS, chosen);
    }

    @Option(names = "--null-orphans", order = 14, description = "References to rows that do not exist become NULL.")
    void nullOrphans(boolean chosen) {
        flag(TableOption.NULL_ORPHANS, chosen);
    }

    @Option(
            names = "--public-id",
            paramLabel = "COLUMN",
            order = 15,
            description = "The public ID's column; public_id by default.")
    void publicId(String column) {
        choose(TableOption.PUBLIC_ID, column);
    }

    @Option(names = "--without-public-id", order = 16, description = "Add no public ID.")
    void withoutPublicId(boolean chosen) {
        flag(TableOption.WITHOUT_PUBLIC_ID, chosen);
    }

    @Option(names = "--public-id-only", order = 17, description = "Add the public ID and leave the key alone.")
    void publicIdOnly(boolean chosen) {
        flag(TableOption.PUBLIC_ID_ONLY, chosen);
    }

    @Option(
            names = "--legacy-key",
            paramLabel = "COLUMN",
            order = 18,
            description = "The column that keeps the old key; legacy_<key> by default.")
    void legacyKey(String column) {
        choose(TableOption.LEGACY_KEY, column);
    }

    @Option(
            names = "--accept-key-literals",
            order = 19,
            description = "Go ahead although a check, index or policy compares a key with a number.")
    void acceptKeyLiterals(boolean chosen) {
        flag(TableOption.ACCEPT_KEY_LITERALS, chosen);
    }

    @Option(
            names = "--new-key",
            paramLabel = "COLUMN",
            order = 41,
            description = "Online: the new key's column; snowflake_id by default.")
    void newKey(String column) {
        choose(TableOption.NEW_KEY, column);
    }

    @Option(
            names = "--new-reference",
            paramLabel = "TABLE.COLUMN=NAME",
            order = 42,
            description =
                    "Online: the column that takes over from a reference; <column>_snowflake by default. Repeatable.")
    void newReference(String choice) {
        choose(TableOption.NEW_REFERENCE, choice);
    }

    /** A table that was named on the command line. A refusal then gives its remedy as a flag. */
    static TableRequest named(String name) {
        return UserInput.table(name).in(Form.COMMAND_LINE);
    }

    boolean given() {
        return !groups.isEmpty() || !forAll.isEmpty();
    }

    /** Whether {@code --widen-only} is all that was given. */
    boolean onlyWidens() {
        return groups.isEmpty() && forAll.equals(List.of(new Choice(TableOption.WIDEN_ONLY, "")));
    }

    /** The tables, in the order named. */
    List<TableRequest> tables() {
        List<Choice> shared = new ArrayList<>(forAll);
        List<Choice> zones = groups.stream()
                .flatMap(group -> group.choices.stream())
                .filter(choice -> choice.option == TableOption.ZONE)
                .toList();
        if (zones.size() == 1 && shared.stream().noneMatch(choice -> choice.option == TableOption.ZONE)) {
            shared.addAll(zones);
        }
        check(forAll, groups.stream().flatMap(group -> group.tables.stream()).toList());
        List<TableRequest> tables = new ArrayList<>();
        for (Group group : groups) {
            check(group.choices, group.tables);
            for (String name : group.tables) {
                TableRequest table = named(name);
                for (Choice choice :
                        Stream.concat(shared.stream(), group.choices.stream()).toList()) {
                    table = choice.option.apply(table, choice.flag(), choice.value);
                }
                tables.add(table);
            }
        }
        return tables;
    }

    private static void check(List<Choice> choices, List<String> tables) {
        Set<TableOption> seen = new HashSet<>();
        for (Choice choice : choices) {
            boolean repeatable = choice.option.kind() == TableOption.Kind.LIST;
            if (repeatable && tables.size() > 1) {
                throw new ConfigurationException(choice.flag() + " could concern any of " + tables
                        + ". Put it after its own --table, apart from the others.");
            }
            // The lines of several findings may each bring this one.
            if (!repeatable && choice.option != TableOption.KEEP_ORPHANS && !seen.add(choice.option)) {
                throw new ConfigurationException(choice.flag() + " is given twice for " + String.join(", ", tables)
                        + ". Put each table's options after its own --table.");
            }
        }
    }

    private void flag(TableOption option, boolean chosen) {
        if (chosen) {
            choose(option, "");
        }
    }

    private void choose(TableOption option, String value) {
        current().add(new Choice(option, value));
    }

    private List<Choice> current() {
        return groups.isEmpty() ? forAll : groups.get(groups.size() - 1).choices;
    }
}
