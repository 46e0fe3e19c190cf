package io.firnid.migrations.internal.spec;

import static io.firnid.migrations.internal.sql.SqlText.concat;
import static java.util.stream.Collectors.joining;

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

/**
 * What the user declared about one table, and nothing that was left to a default.
 *
 * @param audits audit tables, or columns of them, as the user spelt them
 * @param unrelatedTypes the types under which a polymorphic column holds something else
 * @param form no checksum covers it
 */
public record TableRequest(
        String table,
        Map<Option, String> options,
        List<ColumnName> references,
        List<PolymorphicColumn> polymorphic,
        List<String> audits,
        List<ColumnName> unrelated,
        List<PolymorphicColumn> unrelatedTypes,
        RequestSyntax form) {
    /** No name can hold it. */
    private static final String SEPARATOR = "\0";

    private static final List<List<Option>> EXCLUSIVE = List.of(
            List.of(
                    Option.COLUMN,
                    Option.EPOCH_SECONDS,
                    Option.EPOCH_MILLIS,
                    Option.EXPRESSION,
                    Option.PARENT,
                    Option.KEEP_KEYS,
                    Option.PUBLIC_ID_ONLY,
                    Option.WIDEN_ONLY),
            List.of(Option.PUBLIC_ID, Option.NO_PUBLIC_ID),
            List.of(Option.PUBLIC_ID, Option.WIDEN_ONLY),
            List.of(Option.PUBLIC_ID_ONLY, Option.NO_PUBLIC_ID),
            List.of(Option.UUID_V7, Option.KEEP_KEYS, Option.PUBLIC_ID_ONLY, Option.WIDEN_ONLY),
            List.of(Option.KEEP_ORPHANS, Option.NULL_ORPHANS));

    public TableRequest {
        options = Collections.unmodifiableMap(new TreeMap<>(options));
        references = List.copyOf(references);
        polymorphic = List.copyOf(polymorphic);
        audits = List.copyOf(audits);
        unrelated = List.copyOf(unrelated);
        unrelatedTypes = List.copyOf(unrelatedTypes);
    }

    public static TableRequest of(String table) {
        return new TableRequest(
                table, Map.of(), List.of(), List.of(), List.of(), List.of(), List.of(), RequestSyntax.JAVA);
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
        return with(more);
    }

    public TableRequest without(Option option) {
        Map<Option, String> fewer = new TreeMap<>(options);
        fewer.remove(option);
        return with(fewer);
    }

    /** The same, with these options in place of its own. */
    public TableRequest with(Map<Option, String> other) {
        return new TableRequest(table, other, references, polymorphic, audits, unrelated, unrelatedTypes, form);
    }

    public TableRequest withReference(ColumnName column) {
        return new TableRequest(
                table,
                options,
                concat(references, List.of(column)),
                polymorphic,
                audits,
                unrelated,
                unrelatedTypes,
                form);
    }

    public TableRequest withPolymorphic(PolymorphicColumn column) {
        return new TableRequest(
                table,
                options,
                references,
                concat(polymorphic, List.of(column)),
                audits,
                unrelated,
                unrelatedTypes,
                form);
    }

    public TableRequest withAudit(String tableOrColumn) {
        return new TableRequest(
                table,
                options,
                references,
                polymorphic,
                concat(audits, List.of(tableOrColumn)),
                unrelated,
                unrelatedTypes,
                form);
    }

    public TableRequest withUnrelated(ColumnName column) {
        return new TableRequest(
                table,
                options,
                references,
                polymorphic,
                audits,
                concat(unrelated, List.of(column)),
                unrelatedTypes,
                form);
    }

    public TableRequest withUnrelated(PolymorphicColumn type) {
        return new TableRequest(
                table,
                options,
                references,
                polymorphic,
                audits,
                unrelated,
                concat(unrelatedTypes, List.of(type)),
                form);
    }

    public TableRequest in(RequestSyntax other) {
        return new TableRequest(table, options, references, polymorphic, audits, unrelated, unrelatedTypes, other);
    }

    /** Names the column that follows a reference online. The order of the calls leaves no trace in a checksum. */
    public TableRequest withNewReference(ColumnName column, String name) {
        Map<String, String> names = newReferences();
        names.put(column.toString(), name);
        return with(
                Option.NEW_REFERENCES,
                names.entrySet().stream()
                        .map(entry -> entry.getKey() + SEPARATOR + entry.getValue())
                        .collect(joining(SEPARATOR)));
    }

    /** The names that were chosen for new referencing columns, by {@code table.column}. */
    public Map<String, String> newReferences() {
        String[] parts = value(Option.NEW_REFERENCES).orElse("").split(SEPARATOR, -1);
        Map<String, String> names = new TreeMap<>();
        for (int i = 0; i + 1 < parts.length; i += 2) {
            names.put(parts[i], parts[i + 1]);
        }
        return names;
    }

    public boolean has(Option option) {
        return options.containsKey(option);
    }

    public Optional<String> value(Option option) {
        return Optional.ofNullable(options.get(option));
    }

    /** Whether anything but the table's name is given. */
    public boolean described() {
        return !options.isEmpty() || declaresReferences();
    }

    public boolean declaresReferences() {
        return !references.isEmpty() || !polymorphic.isEmpty() || !audits.isEmpty();
    }

    /** Whether it says what becomes of the key. For a table that is migrated already, it need not. */
    public boolean treatsKey() {
        return Stream.concat(EXCLUSIVE.get(0).stream(), Stream.of(Option.UUID_V7))
                .anyMatch(this::has);
    }

    /** Every column of another table that the request names. */
    public List<ColumnName> namedColumns() {
        return concat(
                references,
                unrelated,
                polymorphic.stream().map(PolymorphicColumn::column).toList(),
                newReferences().keySet().stream().map(ColumnName::parse).toList());
    }

    public Optional<TimeSource> time() {
        return Arrays.stream(TimeSource.SourceKind.values())
                .flatMap(kind -> value(Option.valueOf(kind.name()))
                        .map(text -> new TimeSource(kind, text, options.get(Option.PARENT_COLUMN)))
                        .stream())
                .findFirst();
    }

    public Optional<String> publicIdColumn() {
        return has(Option.NO_PUBLIC_ID) || has(Option.WIDEN_ONLY)
                ? Optional.empty()
                : Optional.of(value(Option.PUBLIC_ID).orElse("public_id"));
    }

    /** The declaration in a form that does not depend on the order of the calls. Flyway checksums hash it. */
    public String canonical() {
        Set<String> entries = new TreeSet<>();
        options.forEach((option, value) -> entries.add(option.name() + "=" + sized(value)));
        references.forEach(column -> entries.add("REFERENCE=" + sized(column)));
        polymorphic.forEach(column -> entries.add("POLYMORPHIC=" + sized(column)));
        audits.forEach(name -> entries.add("AUDIT=" + sized(name)));
        unrelatedTypes.forEach(column -> entries.add("UNRELATED_TYPE=" + sized(column)));
        unrelated.forEach(column -> entries.add("UNRELATED=" + sized(column)));
        return sized(table) + entries;
    }

    private static String sized(PolymorphicColumn column) {
        return sized(column.column()) + sized(column.typeColumn()) + sized(column.value());
    }

    private static String sized(ColumnName column) {
        return sized(column.table()) + sized(column.column());
    }

    private static String sized(String text) {
        return text.length() + ":" + text;
    }

    private static String spelling(Option option) {
        String words = option.name().toLowerCase(Locale.ROOT).replace('_', '-');
        return switch (option) {
            case COLUMN -> "a created-at column";
            case EPOCH_SECONDS, EPOCH_MILLIS -> "a time in " + words;
            case EXPRESSION -> "a time expression";
            case PARENT -> "the parent's time";
            default -> words;
        };
    }
}
