package io.firnid.cli;

import io.firnid.ConfigurationException;
import io.firnid.internal.Typed;
import io.firnid.migrations.Rekey;
import java.time.DateTimeException;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import picocli.CommandLine.Option;

/**
 * The options that name tables and say how to migrate them. An option concerns the {@code --table} before it, or the
 * whole run of them; one that comes before any table concerns all. picocli calls the setters in the order typed.
 */
final class TableOptions {
    private record Choice(String option, UnaryOperator<Rekey> apply) {}

    private record Group(List<String> tables, List<Choice> choices) {}

    private static final String ZONE = "--zone";
    private static final Set<String> REPEATABLE = Set.of("--referenced-by", "--not-referenced-by", "--new-reference");

    private final List<Choice> forAll = new ArrayList<>();
    private final List<Group> groups = new ArrayList<>();

    @Option(
            names = "--table",
            required = true,
            paramLabel = "TABLE",
            order = 1,
            description =
                    "A table to migrate, with its schema if need be. Repeat it for more; the options after a --table concern that table, and those before the first concern all.")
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
        choose("--created-at", table -> table.createdAt(column));
    }

    @Option(
            names = "--created-at-epoch-seconds",
            paramLabel = "COLUMN",
            order = 3,
            description = "The same, from a number of seconds since 1970.")
    void createdAtEpochSeconds(String column) {
        choose("--created-at-epoch-seconds", table -> table.createdAtEpochSeconds(column));
    }

    @Option(
            names = "--created-at-epoch-millis",
            paramLabel = "COLUMN",
            order = 4,
            description = "The same, from milliseconds.")
    void createdAtEpochMillis(String column) {
        choose("--created-at-epoch-millis", table -> table.createdAtEpochMillis(column));
    }

    @Option(
            names = "--created-at-expression",
            paramLabel = "SQL",
            order = 5,
            description = "The same, from an SQL expression over the row.")
    void createdAtExpression(String sql) {
        choose("--created-at-expression", table -> table.createdAtExpression(sql));
    }

    @Option(
            names = "--created-at-of-parent",
            paramLabel = "COLUMN[:TIME]",
            order = 6,
            description =
                    "Take the time of the row that this column refers to. Name that row's time column unless its table is migrated too.")
    void createdAtOfParent(String columns) {
        String[] names = columns.split(":", 2);
        choose(
                "--created-at-of-parent",
                table -> names.length == 1
                        ? table.createdAtOfParent(columns)
                        : table.createdAtOfParent(names[0], names[1]));
    }

    @Option(
            names = ZONE,
            paramLabel = "ZONE",
            order = 7,
            description =
                    "The zone of timestamp and date values, such as UTC or Europe/Berlin. Given once, it concerns every table.")
    void zone(String name) {
        choose(ZONE, table -> table.zone(zoneId(Typed.strip(name))));
    }

    @Option(
            names = "--fallback-time",
            paramLabel = "TIME",
            order = 8,
            description = "The time of rows whose own is NULL or out of range.")
    void fallbackTime(String time) {
        choose("--fallback-time", table -> table.fallbackTime(Typed.instant("--fallback-time", time)));
    }

    @Option(
            names = "--clamp-times",
            order = 9,
            description = "Move times before the epoch, or in the future, to the nearest usable one.")
    void clampTimes(boolean chosen) {
        flag("--clamp-times", chosen, Rekey::clampTimes);
    }

    @Option(names = "--keep-keys", order = 10, description = "Old rows keep their keys, and so do not sort by time.")
    void keepKeys(boolean chosen) {
        flag("--keep-keys", chosen, Rekey::keepKeys);
    }

    @Option(
            names = {"--referenced-by", "--reference"},
            paramLabel = "TABLE.COLUMN",
            order = 11,
            description = "A column that holds this table's keys without a foreign key. Repeatable.")
    void referencedBy(String column) {
        choose("--referenced-by", table -> table.referencedBy(column));
    }

    @Option(
            names = "--not-referenced-by",
            paramLabel = "TABLE.COLUMN",
            order = 12,
            description = "A column that only looks like one. Repeatable.")
    void notReferencedBy(String column) {
        choose("--not-referenced-by", table -> table.notReferencedBy(column));
    }

    @Option(
            names = "--keep-orphans",
            order = 13,
            description = "References to rows that do not exist keep their values.")
    void keepOrphans(boolean chosen) {
        flag("--keep-orphans", chosen, Rekey::keepOrphans);
    }

    @Option(names = "--null-orphans", order = 14, description = "References to rows that do not exist become NULL.")
    void nullOrphans(boolean chosen) {
        flag("--null-orphans", chosen, Rekey::nullOrphans);
    }

    @Option(
            names = "--public-id",
            paramLabel = "COLUMN",
            order = 15,
            description = "The public ID's column; public_id by default.")
    void publicId(String column) {
        choose("--public-id", table -> table.publicId(column));
    }

    @Option(names = "--without-public-id", order = 16, description = "Add no public ID.")
    void withoutPublicId(boolean chosen) {
        flag("--without-public-id", chosen, Rekey::withoutPublicId);
    }

    @Option(names = "--public-id-only", order = 17, description = "Add the public ID and leave the key alone.")
    void publicIdOnly(boolean chosen) {
        flag("--public-id-only", chosen, Rekey::publicIdOnly);
    }

    @Option(
            names = "--legacy-key",
            paramLabel = "COLUMN",
            order = 18,
            description = "The column that keeps the old key; legacy_<key> by default.")
    void legacyKey(String column) {
        choose("--legacy-key", table -> table.legacyKey(column));
    }

    @Option(
            names = "--accept-key-literals",
            order = 19,
            description = "Go ahead although a check, index or policy compares a key with a number.")
    void acceptKeyLiterals(boolean chosen) {
        flag("--accept-key-literals", chosen, Rekey::acceptKeyLiterals);
    }

    @Option(
            names = "--new-key",
            paramLabel = "COLUMN",
            order = 41,
            description = "Online: the new key's column; snowflake_id by default.")
    void newKey(String column) {
        choose("--new-key", table -> table.newKey(column));
    }

    @Option(
            names = "--new-reference",
            paramLabel = "TABLE.COLUMN=NAME",
            order = 42,
            description =
                    "Online: the column that takes over from a reference; <column>_snowflake by default. Repeatable.")
    void newReference(String choice) {
        int split = choice.lastIndexOf('=');
        if (split < 0) {
            throw new ConfigurationException(
                    "--new-reference cannot be " + Typed.quote(choice) + ". Write it as table.column=new_column.");
        }
        choose("--new-reference", table -> table.newReference(choice.substring(0, split), choice.substring(split + 1)));
    }

    /** The tables, in the order named. */
    List<Rekey> tables() {
        List<Choice> shared = new ArrayList<>(forAll);
        List<Choice> zones = groups.stream()
                .flatMap(group -> group.choices.stream())
                .filter(choice -> choice.option.equals(ZONE))
                .toList();
        if (zones.size() == 1 && shared.stream().noneMatch(choice -> choice.option.equals(ZONE))) {
            shared.addAll(zones);
        }
        check(forAll, groups.stream().flatMap(group -> group.tables.stream()).toList());
        List<Rekey> tables = new ArrayList<>();
        for (Group group : groups) {
            check(group.choices, group.tables);
            for (String name : group.tables) {
                Rekey table = Rekey.table(name);
                for (Choice choice :
                        Stream.concat(shared.stream(), group.choices.stream()).toList()) {
                    table = choice.apply.apply(table);
                }
                tables.add(table);
            }
        }
        return tables;
    }

    private static void check(List<Choice> choices, List<String> tables) {
        Set<String> seen = new HashSet<>();
        for (Choice choice : choices) {
            if (REPEATABLE.contains(choice.option) && tables.size() > 1) {
                throw new ConfigurationException(choice.option + " could concern any of " + tables
                        + ". Put it after its own --table, apart from the others.");
            }
            if (!REPEATABLE.contains(choice.option) && !seen.add(choice.option)) {
                throw new ConfigurationException(choice.option + " is given twice for " + String.join(", ", tables)
                        + ". Put each table's options after its own --table.");
            }
        }
    }

    private void flag(String option, boolean chosen, UnaryOperator<Rekey> apply) {
        if (chosen) {
            choose(option, apply);
        }
    }

    private void choose(String option, UnaryOperator<Rekey> apply) {
        current().add(new Choice(option, apply));
    }

    private List<Choice> current() {
        return groups.isEmpty() ? forAll : groups.get(groups.size() - 1).choices;
    }

    private static ZoneId zoneId(String typed) {
        try {
            return ZoneId.of(ZoneId.getAvailableZoneIds().stream()
                    .filter(typed::equalsIgnoreCase)
                    .findFirst()
                    .orElse(typed.toUpperCase(Locale.ROOT)));
        } catch (DateTimeException e) {
            throw new ConfigurationException(
                    "--zone cannot be " + Typed.quote(typed)
                            + ". Use UTC, a region such as Europe/Berlin, or an offset such as +01:00.",
                    e);
        }
    }
}
