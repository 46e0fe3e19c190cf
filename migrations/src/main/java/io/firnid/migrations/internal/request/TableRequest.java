package io.firnid.migrations.internal.request;

import io.firnid.ConfigurationException;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;

/** What the user declared about one table, and nothing that was left to a default. */
public record TableRequest(
        String table, Map<Option, String> options, List<ColumnName> references, List<ColumnName> unrelated) {
    private static final List<List<Option>> EXCLUSIVE = List.of(
            List.of(
                    Option.COLUMN,
                    Option.EPOCH_SECONDS,
                    Option.EPOCH_MILLIS,
                    Option.EXPRESSION,
                    Option.PARENT,
                    Option.KEEP_KEYS,
                    Option.PUBLIC_ID_ONLY),
            List.of(Option.PUBLIC_ID, Option.NO_PUBLIC_ID),
            List.of(Option.PUBLIC_ID_ONLY, Option.NO_PUBLIC_ID),
            List.of(Option.KEEP_ORPHANS, Option.NULL_ORPHANS));

    public TableRequest {
        options = Collections.unmodifiableMap(new TreeMap<>(options));
        references = List.copyOf(references);
        unrelated = List.copyOf(unrelated);
    }

    /** Adds an option; one that contradicts an earlier one is refused. */
    public TableRequest with(Option option, String value) {
        for (List<Option> group : EXCLUSIVE) {
            for (Option rival : group) {
                if (group.contains(option) && rival != option && has(rival)) {
                    throw new ConfigurationException(table + ": " + spelling(option) + " contradicts " + spelling(rival)
                            + ". Choose one of them.");
                }
            }
        }
        Map<Option, String> more = new TreeMap<>(options);
        more.put(option, value);
        return new TableRequest(table, more, references, unrelated);
    }

    public TableRequest withReference(ColumnName column) {
        return new TableRequest(table, options, plus(references, column), unrelated);
    }

    public TableRequest withUnrelated(ColumnName column) {
        return new TableRequest(table, options, references, plus(unrelated, column));
    }

    public boolean has(Option option) {
        return options.containsKey(option);
    }

    public Optional<String> value(Option option) {
        return Optional.ofNullable(options.get(option));
    }

    public Optional<TimeSource> time() {
        return Arrays.stream(TimeSource.Kind.values())
                .flatMap(kind -> value(Option.valueOf(kind.name()))
                        .map(text -> new TimeSource(kind, text, options.get(Option.PARENT_COLUMN)))
                        .stream())
                .findFirst();
    }

    public Optional<String> publicIdColumn() {
        return has(Option.NO_PUBLIC_ID)
                ? Optional.empty()
                : Optional.of(value(Option.PUBLIC_ID).orElse("public_id"));
    }

    /** The declaration in a form that does not depend on the order of the calls. Flyway checksums hash it. */
    public String canonical() {
        Set<String> entries = new TreeSet<>();
        options.forEach((option, value) -> entries.add(option.name() + "=" + sized(value)));
        references.forEach(column -> entries.add("REFERENCE=" + sized(column.table()) + sized(column.column())));
        unrelated.forEach(column -> entries.add("UNRELATED=" + sized(column.table()) + sized(column.column())));
        return sized(table) + entries;
    }

    private static String sized(String text) {
        return text.length() + ":" + text;
    }

    private static List<ColumnName> plus(List<ColumnName> columns, ColumnName column) {
        return Stream.concat(columns.stream(), Stream.of(column)).toList();
    }

    private static String spelling(Option option) {
        return switch (option) {
            case COLUMN -> "a created-at column";
            case EPOCH_SECONDS, EPOCH_MILLIS -> "a time in " + words(option);
            case EXPRESSION -> "a time expression";
            case PARENT -> "the parent's time";
            default -> words(option);
        };
    }

    private static String words(Option option) {
        return option.name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
