package io.firnid.migrations.internal.survey;

import static io.firnid.migrations.internal.sql.SqlText.concat;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toSet;

import io.firnid.migrations.internal.schema.Column;
import io.firnid.migrations.internal.schema.Schema;
import io.firnid.migrations.internal.schema.Table;
import io.firnid.migrations.internal.schema.TableColumn;
import io.firnid.migrations.internal.survey.ReferenceNames.Confidence;
import io.firnid.migrations.internal.survey.ReferenceNames.NameGuess;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Sorts the sample of one table by the locations that could hold keys, and guesses from the names what each refers to. */
final class TableSample {
    private static final Pattern LIST =
            Pattern.compile("[\\[{]?\\s*\"?[\\da-fA-F-]++\"?\\s*(?:[,;].*|[\\]}])", Pattern.DOTALL);
    private static final Pattern TEXT_MEMBER =
            Pattern.compile("\"([^\"]{1,100})\"\\s*:\\s*\"?([\\da-fA-F-]+)[\",}\\s]");

    private static final int FEW = 10;

    /**
     * One location with its values.
     *
     * @param values null if they could not be read
     */
    record SampledLocation(
            ValueLocation location,
            NameGuess guess,
            @Nullable SampledValues values) {}

    /** @param unsearched the polymorphic columns that may have types which were not seen */
    record SampledLocations(List<SampledLocation> sampled, List<ValueLocation> unsearched) {}

    private final Sampler sampler;
    private final ReferenceNames names;
    private final Table table;
    private final SampledRows sample;
    private final TypeColumns typeColumns;
    private final KnownReferences known;
    private final List<SampledLocation> found = new ArrayList<>();
    private final List<ValueLocation> unsearched = new ArrayList<>();

    /** Whether a search may find types, or values of sparse references, that the sample lacks. */
    private boolean searchable;

    private TableSample(
            Sampler sampler,
            Schema schema,
            ReferenceNames names,
            KnownReferences known,
            Table table,
            SampledRows sample) {
        this.sampler = sampler;
        this.names = names;
        this.known = known;
        this.table = table;
        this.sample = sample;
        this.typeColumns = new TypeColumns(sampler, schema, names, table, sample);
    }

    /** @param columns the columns of one table that could hold keys */
    static SampledLocations of(
            Sampler sampler, Schema schema, ReferenceNames names, KnownReferences known, List<TableColumn> columns)
            throws SQLException {
        Table table = columns.get(0).table();
        Set<Column> wanted = new LinkedHashSet<>();
        for (TableColumn column : columns) {
            wanted.add(column.column());
            known.typeColumn(column).ifPresent(wanted::add);
        }
        schema.columns(table).stream()
                .filter(column -> column.isText() || NameWords.isType(column))
                .forEach(wanted::add);
        Optional<SampledRows> rows = sampler.rows(table, List.copyOf(wanted));
        if (rows.isPresent() && !(rows.get().whole() && rows.get().rows().isEmpty())) {
            return new TableSample(sampler, schema, names, known, table, rows.get()).collectLocations(columns);
        }
        List<SampledLocation> withoutRows = new ArrayList<>();
        for (TableColumn column : columns) {
            ValueLocation location =
                    new ValueLocation(column, null, known.typeColumn(column).orElse(null), "", "");
            withoutRows.add(
                    new SampledLocation(location, names.guess(column), rows.isEmpty() ? null : new SampledValues()));
        }
        return new SampledLocations(withoutRows, List.of());
    }

    private SampledLocations collectLocations(List<TableColumn> columns) throws SQLException {
        searchable = !sample.whole() && !hasNothingToSearchFor(columns);
        for (TableColumn column : columns) {
            if (Sampler.isDocument(column.column())) {
                addDocument(column);
            } else {
                addColumn(column);
            }
        }
        return new SampledLocations(found, unsearched);
    }

    private Optional<Column> typeColumn(TableColumn column, NameGuess guess) throws SQLException {
        return typeColumns.find(column, guess, known.typeColumn(column), known.isPolymorphic(column));
    }

    /** Whether the sample already has all types and rare values. One pass tells that, where each search would take its own. */
    private boolean hasNothingToSearchFor(List<TableColumn> columns) throws SQLException {
        List<Map.Entry<Column, Set<String>>> seen = new ArrayList<>();
        for (TableColumn column : columns.stream()
                .filter(each -> !Sampler.isDocument(each.column()))
                .toList()) {
            NameGuess guess = names.guess(column);
            Optional<Column> type = typeColumn(column, guess);
            if (type.isPresent()) {
                Map<String, List<String>> byType =
                        sample.groupedBy(type.get(), row -> Stream.ofNullable(row.get(column.name())));
                byType.values().removeIf(TableSample::areFew);
                seen.add(Map.entry(type.get(), byType.keySet()));
            }
            if (isSparse(column, guess)) {
                seen.add(
                        Map.entry(column.column(), sample.texts(column.column()).collect(toSet())));
            }
        }
        return seen.size() > 1 && sampler.hasOnly(table, seen);
    }

    /** Whether it is named as a reference, and the sample has too few of its values to judge it. */
    private boolean isSparse(TableColumn column, NameGuess guess) {
        return !names.isOwnKey(column)
                && (!guess.keys().isEmpty() || NameWords.isReference(column.name()))
                && areFew(sample.texts(column.column()).toList());
    }

    private static boolean areFew(List<String> texts) {
        SampledValues values = new SampledValues();
        for (int i = 0; i < texts.size() && values.size() < FEW; i++) {
            values.addList(texts.get(i));
        }
        return values.size() < FEW;
    }

    private void addColumn(TableColumn column) throws SQLException {
        boolean declared = known.isPolymorphic(column);
        NameGuess guess = names.guess(column);
        Optional<Column> type = typeColumn(column, guess);
        if (type.isPresent()) {
            Map<String, List<String>> byType =
                    sample.groupedBy(type.get(), row -> Stream.ofNullable(row.get(column.name())));
            Sampler.SearchResult rare = searchable ? sampler.byType(column, type.get()) : Sampler.SearchResult.NOTHING;
            rare.groups().forEach((value, more) -> byType.merge(value, more, (first, second) -> concat(first, second)));
            // The column is a plain reference if no row has a type.
            // So it is if some have none, and the types add nothing to what its name says.
            boolean plain = !declared
                    && !sample.values(byType.getOrDefault("", List.of()), false).isEmpty()
                    && (byType.size() == 1
                            || (!guess.keys().isEmpty()
                                    && !typeColumns.namesOtherTables(column, type.get(), byType.keySet(), guess)));
            if (!plain) {
                addPolymorphic(column, null, type.get(), byType, guess);
                ValueLocation unseen = new ValueLocation(column, null, type.get(), "", "");
                if (!rare.complete() && guess.identifiesTable() && !declared) {
                    found.add(new SampledLocation(unseen, guess, null));
                } else if (!rare.complete()) {
                    unsearched.add(unseen);
                }
                return;
            }
        }
        addPlain(column, guess);
    }

    private void addPlain(TableColumn column, NameGuess guess) throws SQLException {
        Sampler.SearchResult rare = searchable && isSparse(column, guess)
                ? sampler.values(column, guess.identifiesTable())
                : Sampler.SearchResult.NOTHING;
        List<String> texts =
                concat(sample.texts(column.column()).toList(), rare.groups().getOrDefault("", List.of()));
        boolean isText = column.column().isText();
        List<String> lists =
                texts.stream().filter(text -> isText && isList(text)).toList();
        // Once the column is declared, its single values are translated. Lists never are.
        boolean declared = known.isPlain(column);
        if (lists.isEmpty() || declared) {
            SampledValues values = sample.values(texts, column.column().isArray());
            values.cutShort = !rare.complete();
            found.add(new SampledLocation(
                    ValueLocation.of(column), guess, values.cutShort && values.size() == 0 ? null : values));
        }
        if (!lists.isEmpty()) {
            SampledValues values = sample.values(declared ? lists : texts, true);
            values.cutShort = !rare.complete();
            found.add(new SampledLocation(new ValueLocation(column, "", null, "", ""), guess, values));
        }
        Map<String, List<String>> members = new TreeMap<>();
        texts.stream()
                .filter(text -> isText && text.startsWith("{"))
                .flatMap(text -> TEXT_MEMBER.matcher(text).results())
                .forEach(member -> members.computeIfAbsent(member.group(1), absent -> new ArrayList<>())
                        .add(member.group(2)));
        members.forEach((member, memberTexts) -> addMember(column, member, memberTexts));
    }

    private void addDocument(TableColumn column) throws SQLException {
        Map<String, List<String>> members = new TreeMap<>();
        sample.texts(column.column())
                .flatMap(TableSample::members)
                .forEach(member -> members.computeIfAbsent(member.getKey(), absent -> new ArrayList<>())
                        .add(member.getValue()));
        NameGuess wholeColumn = names.guess(column);
        Sampler.SearchResult searched =
                sample.whole() ? Sampler.SearchResult.NOTHING : sampler.byMember(column, wholeColumn.identifiesTable());
        Map<String, List<String>> rare = new TreeMap<>(searched.groups());
        if (!searched.complete() && members.isEmpty() && rare.isEmpty()) {
            found.add(new SampledLocation(ValueLocation.of(column), wholeColumn, null));
        }
        for (Map.Entry<String, List<String>> member : members.entrySet()) {
            String name = member.getKey();
            NameGuess guess = names.guess(asColumn(column, name));
            Optional<Column> type = typeColumns.byContent(asColumn(column, name), guess, false);
            List<String> more = requireNonNullElse(rare.remove(name), List.of());
            if (type.isPresent()) {
                addPolymorphic(
                        column,
                        name,
                        type.get(),
                        sample.groupedBy(
                                type.get(),
                                row -> members(row.getOrDefault(column.name(), ""))
                                        .filter(each -> each.getKey().equals(name))
                                        .map(Map.Entry::getValue)),
                        guess);
            } else {
                addMember(column, name, concat(member.getValue(), more));
            }
        }
        rare.forEach((name, texts) -> addMember(column, name, texts));
    }

    private void addMember(TableColumn column, String name, List<String> texts) {
        found.add(new SampledLocation(
                new ValueLocation(column, name, null, "", ""),
                names.guess(asColumn(column, name)),
                sample.values(texts, true)));
    }

    /** A type that names no table may be a subclass. It takes the column's own guess only if no type names another table. */
    private void addPolymorphic(
            TableColumn column, @Nullable String member, Column type, Map<String, List<String>> byType, NameGuess guess)
            throws SQLException {
        if (member == null && Set.of("").containsAll(byType.keySet())) {
            found.add(new SampledLocation(new ValueLocation(column, null, type, "", ""), guess, new SampledValues()));
        }
        Map<String, List<String>> labels = typeColumns.labels(type, byType.keySet());
        boolean mixed = typeColumns.namesOtherTables(column, type, byType.keySet(), guess);
        for (Map.Entry<String, List<String>> group : byType.entrySet()) {
            List<String> typeLabels = labels.getOrDefault(group.getKey(), List.of());
            NameGuess named = typeColumns
                    .guess(column, typeLabels)
                    .orElse(mixed ? new NameGuess(List.of(), Confidence.DOUBTFUL) : guess);
            String label = typeLabels.isEmpty() || typeLabels.get(0).equals(group.getKey()) ? "" : typeLabels.get(0);
            if (!group.getKey().isEmpty()) {
                found.add(new SampledLocation(
                        new ValueLocation(column, member, type, group.getKey(), label),
                        named,
                        sample.values(
                                group.getValue(),
                                member != null || column.column().isArray())));
            } else if (member == null && !guess.keys().isEmpty()) {
                SampledValues untyped =
                        sample.values(group.getValue(), column.column().isArray());
                if (untyped.size() > 0) {
                    found.add(new SampledLocation(new ValueLocation(column, null, type, "", "", true), guess, untyped));
                }
            }
        }
    }

    /** The search for separators comes first, since few texts have any and it is much faster than the pattern. */
    private static boolean isList(String text) {
        return (text.contains(",") || text.contains(";") || text.endsWith("]") || text.endsWith("}"))
                && LIST.matcher(text).matches();
    }

    private static Stream<Map.Entry<String, String>> members(String text) {
        return Stream.of(text.split(Sampler.MEMBER_SEPARATOR, -1))
                .map(member -> member.split(Sampler.VALUE_SEPARATOR, 2))
                .filter(parts -> parts.length == 2)
                .map(parts -> Map.entry(parts[0], parts[1]));
    }

    /** A member is judged by its own name, as a column would be. */
    private static TableColumn asColumn(TableColumn column, String member) {
        return member.isEmpty() ? column : column.renamed(member);
    }
}
