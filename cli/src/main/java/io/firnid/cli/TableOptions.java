package io.firnid.cli;

import io.firnid.ConfigurationException;
import io.firnid.migrations.internal.spec.RequestSyntax;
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
    private record GivenOption(TableOption option, String value) {
        String flag() {
            return "--" + option;
        }
    }

    private record TableGroup(List<String> tables, List<GivenOption> choices) {}

    private final List<GivenOption> forAll = new ArrayList<>();
    private final List<TableGroup> groups = new ArrayList<>();

    @Option(
            names = "--table",
            paramLabel = "TABLE",
            description =
                    "A table to migrate. Repeatable: options apply to the tables just before them, or to all if they come first.")
    void table(String name) {
        if (groups.isEmpty() || !current().isEmpty()) {
            groups.add(new TableGroup(new ArrayList<>(), new ArrayList<>()));
        }
        groups.get(groups.size() - 1).tables.add(name);
    }

    @Option(
            names = "--created-at",
            paramLabel = "COLUMN",
            description = "Derive old rows' keys from this timestamptz, timestamp or date column.")
    void createdAt(String column) {
        choose(TableOption.CREATED_AT, column);
    }

    @Option(
            names = "--created-at-epoch-seconds",
            paramLabel = "COLUMN",
            description = "Derive keys from seconds since 1970.")
    void createdAtEpochSeconds(String column) {
        choose(TableOption.CREATED_AT_EPOCH_SECONDS, column);
    }

    @Option(
            names = "--created-at-epoch-millis",
            paramLabel = "COLUMN",
            description = "Derive keys from milliseconds since 1970.")
    void createdAtEpochMillis(String column) {
        choose(TableOption.CREATED_AT_EPOCH_MILLIS, column);
    }

    @Option(names = "--created-at-expression", paramLabel = "SQL", description = "Derive keys from an SQL expression.")
    void createdAtExpression(String sql) {
        choose(TableOption.CREATED_AT_EXPRESSION, sql);
    }

    @Option(
            names = "--created-at-of-parent",
            paramLabel = "COLUMN[:TIME]",
            description = "Use the referenced row's time. Name its TIME column unless its table is migrated too.")
    void createdAtOfParent(String columns) {
        choose(TableOption.CREATED_AT_OF_PARENT, columns);
    }

    @Option(
            names = "--zone",
            paramLabel = "ZONE",
            description =
                    "The time zone of timestamp and date columns, such as UTC. Given once, it applies to every table.")
    void zone(String name) {
        choose(TableOption.ZONE, name);
    }

    @Option(
            names = "--fallback-time",
            paramLabel = "TIME",
            description = "The time for rows whose own is NULL or out of range. By default they are refused.")
    void fallbackTime(String time) {
        choose(TableOption.FALLBACK_TIME, time);
    }

    @Option(names = "--clamp-times", description = "Move out-of-range times to the nearest usable one.")
    void clampTimes(boolean chosen) {
        flag(TableOption.CLAMP_TIMES, chosen);
    }

    @Option(names = "--keep-keys", description = "Keep old rows' keys. Only new rows get Snowflake keys.")
    void keepKeys(boolean chosen) {
        flag(TableOption.KEEP_KEYS, chosen);
    }

    @Option(names = "--widen-only", description = "Make the key and its references bigint, and change nothing else.")
    void widenOnly(boolean chosen) {
        flag(TableOption.WIDEN_ONLY, chosen);
    }

    @Option(names = "--key-type", paramLabel = "TYPE", description = "Make snowflake (the default) or uuid-v7 keys.")
    void keyType(String type) {
        choose(TableOption.KEY_TYPE, type);
    }

    @Option(
            names = "--polymorphic-reference",
            paramLabel = "TABLE.COLUMN:TYPE_COLUMN=VALUE",
            description = SharedHelp.POLYMORPHIC_REFERENCE)
    void polymorphicReference(String reference) {
        choose(TableOption.POLYMORPHIC_REFERENCE, reference);
    }

    @Option(
            names = {"--referenced-by", "--reference"},
            paramLabel = "TABLE.COLUMN",
            description = SharedHelp.REFERENCED_BY)
    void referencedBy(String column) {
        choose(TableOption.REFERENCED_BY, column);
    }

    @Option(
            names = "--audited-in",
            paramLabel = "TABLE[.COLUMN]",
            description = "An audit table, or another column of one, that holds the table's keys. Repeatable.")
    void auditedIn(String name) {
        choose(TableOption.AUDITED_IN, name);
    }

    @Option(
            names = "--not-referenced-by",
            paramLabel = "TABLE.COLUMN[:TYPE_COLUMN=VALUE]",
            description = SharedHelp.NOT_REFERENCED_BY)
    void notReferencedBy(String column) {
        choose(TableOption.NOT_REFERENCED_BY, column);
    }

    @Option(names = "--keep-orphans", description = SharedHelp.KEEP_ORPHANS)
    void keepOrphans(boolean chosen) {
        flag(TableOption.KEEP_ORPHANS, chosen);
    }

    @Option(names = "--null-orphans", description = SharedHelp.NULL_ORPHANS)
    void nullOrphans(boolean chosen) {
        flag(TableOption.NULL_ORPHANS, chosen);
    }

    @Option(names = "--public-id", paramLabel = "COLUMN", description = "The public ID's column: public_id by default.")
    void publicId(String column) {
        choose(TableOption.PUBLIC_ID, column);
    }

    @Option(names = "--without-public-id", description = "Add no public ID.")
    void withoutPublicId(boolean chosen) {
        flag(TableOption.WITHOUT_PUBLIC_ID, chosen);
    }

    @Option(names = "--public-id-only", description = "Add the public ID and leave the key alone.")
    void publicIdOnly(boolean chosen) {
        flag(TableOption.PUBLIC_ID_ONLY, chosen);
    }

    @Option(
            names = "--legacy-key",
            paramLabel = "COLUMN",
            description = "The old key's column: legacy_<key> by default.")
    void legacyKey(String column) {
        choose(TableOption.LEGACY_KEY, column);
    }

    @Option(
            names = "--accept-key-literals",
            description = "Go ahead although a check, index, policy or view compares a key with a number.")
    void acceptKeyLiterals(boolean chosen) {
        flag(TableOption.ACCEPT_KEY_LITERALS, chosen);
    }

    @Option(names = "--new-key", paramLabel = "COLUMN", description = "The new key's column: snowflake_id by default.")
    void newKey(String column) {
        choose(TableOption.NEW_KEY, column);
    }

    @Option(
            names = "--new-reference",
            paramLabel = "TABLE.COLUMN=NAME",
            description = "A reference's new column: <column>_snowflake by default. Repeatable.")
    void newReference(String choice) {
        choose(TableOption.NEW_REFERENCE, choice);
    }

    /** A table that was named on the command line. A refusal then gives its remedy as a flag. */
    static TableRequest named(String name) {
        return UserInput.table(name).in(RequestSyntax.COMMAND_LINE);
    }

    boolean given() {
        return !groups.isEmpty() || !forAll.isEmpty();
    }

    /** Whether {@code --widen-only} is all that was given. */
    boolean onlyWidens() {
        return groups.isEmpty() && forAll.equals(List.of(new GivenOption(TableOption.WIDEN_ONLY, "")));
    }

    /** The tables, in the order named. */
    List<TableRequest> tables() {
        List<GivenOption> shared = new ArrayList<>(forAll);
        List<GivenOption> zones = groups.stream()
                .flatMap(group -> group.choices.stream())
                .filter(choice -> choice.option == TableOption.ZONE)
                .toList();
        if (zones.size() == 1 && shared.stream().noneMatch(choice -> choice.option == TableOption.ZONE)) {
            shared.addAll(zones);
        }
        check(forAll, groups.stream().flatMap(group -> group.tables.stream()).toList());
        List<TableRequest> tables = new ArrayList<>();
        for (TableGroup group : groups) {
            check(group.choices, group.tables);
            for (String name : group.tables) {
                TableRequest table = named(name);
                for (GivenOption choice :
                        Stream.concat(shared.stream(), group.choices.stream()).toList()) {
                    table = choice.option.apply(table, choice.flag(), choice.value);
                }
                tables.add(table);
            }
        }
        return tables;
    }

    private static void check(List<GivenOption> choices, List<String> tables) {
        Set<TableOption> seen = new HashSet<>();
        for (GivenOption choice : choices) {
            boolean repeatable = choice.option.kind() == TableOption.Arity.LIST;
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
        current().add(new GivenOption(option, value));
    }

    private List<GivenOption> current() {
        return groups.isEmpty() ? forAll : groups.get(groups.size() - 1).choices;
    }
}
