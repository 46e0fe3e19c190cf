package io.firnid.migrations.internal.survey;

import static io.firnid.migrations.internal.sql.Text.concat;
import static io.firnid.migrations.internal.sql.Text.join;
import static io.firnid.migrations.internal.sql.Text.template;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toMap;
import static java.util.stream.Collectors.toSet;

import io.firnid.jdbc.internal.Sql;
import io.firnid.migrations.internal.finding.Findings;
import io.firnid.migrations.internal.finding.Way;
import io.firnid.migrations.internal.model.References;
import io.firnid.migrations.internal.schema.Column;
import io.firnid.migrations.internal.schema.Schema;
import io.firnid.migrations.internal.schema.Table;
import io.firnid.migrations.internal.schema.TableColumn;
import io.firnid.migrations.internal.sql.Database;
import io.firnid.migrations.internal.survey.Holder.Place;
import io.firnid.migrations.internal.survey.ReferenceNames.Confidence;
import io.firnid.migrations.internal.survey.ReferenceNames.Guess;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Sorts a sample of one table into the places where keys could stand, and says what the names make of each. */
final class TableSample {
    private static final Pattern LIST =
            Pattern.compile("[\\[{]?\\s*\"?[\\da-fA-F-]++\"?\\s*(?:[,;].*|[\\]}])", Pattern.DOTALL);
    private static final Pattern TEXT_MEMBER =
            Pattern.compile("\"([^\"]{1,100})\"\\s*:\\s*\"?([\\da-fA-F-]+)[\",}\\s]");

    private static final int FEW = 10;
    private static final int ENOUGH_FOR_A_SHARE = 30;

    /**
     * One place with its values.
     *
     * @param values null if they could not be read
     */
    record Sampled(Place place, Guess guess, @Nullable Values values) {}

    /** @param unsearched the polymorphic columns that may have types which were not seen */
    record Places(List<Sampled> sampled, List<Place> unsearched) {}

    private final Sampler sampler;
    private final Database database;
    private final Schema schema;
    private final ReferenceNames names;
    private final Table table;
    private final Set<TableColumn> declaredPlain;
    private final Map<Column, Map<String, List<String>>> labels = new HashMap<>();
    private final List<Sampled> found = new ArrayList<>();
    private final List<Place> unsearched = new ArrayList<>();
    private Sampler.Rows sample = new Sampler.Rows(List.of(), false);

    /** Whether a search may find types, or values of sparse references, that the sample lacks. */
    private boolean searchable;

    private TableSample(
            Sampler sampler,
            Database database,
            Schema schema,
            ReferenceNames names,
            Table table,
            Set<TableColumn> declaredPlain) {
        this.sampler = sampler;
        this.database = database;
        this.schema = schema;
        this.names = names;
        this.table = table;
        this.declaredPlain = declaredPlain;
    }

    /**
     * @param declaredTypes the type column of each column that is declared as polymorphic
     * @param declaredPlain the other columns that are declared
     */
    static Places of(
            Sampler sampler,
            Database database,
            Schema schema,
            ReferenceNames names,
            List<TableColumn> columns,
            Map<TableColumn, Column> declaredTypes,
            Set<TableColumn> declaredPlain)
            throws SQLException {
        TableSample sample =
                new TableSample(sampler, database, schema, names, columns.get(0).table(), declaredPlain);
        sample.read(columns, declaredTypes);
        return new Places(sample.found, sample.unsearched);
    }

    private void read(List<TableColumn> columns, Map<TableColumn, Column> declaredTypes) throws SQLException {
        Set<Column> wanted = new LinkedHashSet<>();
        for (TableColumn column : columns) {
            wanted.add(column.column());
            pairedType(column, declaredTypes).ifPresent(wanted::add);
        }
        schema.columns(table).stream()
                .filter(column -> column.isText() || Words.isType(column))
                .forEach(wanted::add);
        Optional<Sampler.Rows> rows = sampler.rows(table, List.copyOf(wanted));
        sample = rows.orElse(sample);
        searchable = rows.isPresent() && !sample.whole() && !showsAll(columns, declaredTypes);
        for (TableColumn column : columns) {
            Optional<Column> paired = pairedType(column, declaredTypes);
            if (rows.isEmpty() || (sample.whole() && sample.rows().isEmpty())) {
                found.add(new Sampled(
                        new Place(column, null, paired.orElse(null), "", ""),
                        names.guess(column),
                        rows.isEmpty() ? null : new Values()));
            } else if (Sampler.isDocument(column.column())) {
                json(column);
            } else {
                column(column, paired, declaredTypes.containsKey(column));
            }
        }
    }

    private Optional<Column> pairedType(TableColumn column, Map<TableColumn, Column> declaredTypes) {
        return Optional.ofNullable(declaredTypes.get(column))
                .or(() -> names.typeColumn(column)
                        .flatMap(name -> schema.column(table, name))
                        .map(TableColumn::column));
    }

    /** Rules out all the searches for rare types and values in one pass, where each would take one of its own. */
    private boolean showsAll(List<TableColumn> columns, Map<TableColumn, Column> declaredTypes) throws SQLException {
        List<Map.Entry<Column, Set<String>>> seen = new ArrayList<>();
        for (TableColumn column : columns.stream()
                .filter(each -> !Sampler.isDocument(each.column()))
                .toList()) {
            Guess guess = names.guess(column);
            Optional<Column> type =
                    type(column, guess, pairedType(column, declaredTypes), declaredTypes.containsKey(column));
            if (type.isPresent()) {
                Map<String, List<String>> byType =
                        grouped(type.get(), row -> Stream.ofNullable(row.get(column.name())));
                byType.values().removeIf(TableSample::areFew);
                seen.add(Map.entry(type.get(), byType.keySet()));
            }
            if (isSparse(column, guess)) {
                seen.add(Map.entry(column.column(), texts(column.column()).collect(toSet())));
            }
        }
        return seen.size() > 1 && sampler.hasOnly(table, seen);
    }

    /** {@code shop_id} beside {@code shop_type} is a plain reference, unless the types name tables. */
    private Optional<Column> type(TableColumn column, Guess guess, Optional<Column> paired, boolean declared)
            throws SQLException {
        return paired.isPresent() && (declared || guess.keys().isEmpty() || naming(column, paired.get()) > 0)
                ? paired
                : typeByContent(column, guess, names.isOwnKey(column));
    }

    /** Whether it is named as a reference, and the sample has too few of its values to judge it. */
    private boolean isSparse(TableColumn column, Guess guess) {
        return !names.isOwnKey(column)
                && (!guess.keys().isEmpty() || Words.isReference(column.name()))
                && areFew(texts(column.column()).toList());
    }

    private static boolean areFew(List<String> texts) {
        Values values = new Values();
        for (int i = 0; i < texts.size() && values.size() < FEW; i++) {
            values.addList(texts.get(i));
        }
        return values.size() < FEW;
    }

    private void column(TableColumn column, Optional<Column> paired, boolean declared) throws SQLException {
        Guess guess = names.guess(column);
        Optional<Column> type = type(column, guess, paired, declared);
        if (type.isPresent()) {
            Map<String, List<String>> byType = grouped(type.get(), row -> Stream.ofNullable(row.get(column.name())));
            Sampler.Found rare = searchable ? sampler.byType(column, type.get()) : Sampler.Found.NOTHING;
            rare.groups().forEach((value, more) -> byType.merge(value, more, (first, second) -> concat(first, second)));
            // Where no row has a type, or some have none and the types add nothing to the name, the column is a plain
            // one.
            boolean plain = !declared
                    && !values(byType.getOrDefault("", List.of()), false).isEmpty()
                    && (byType.size() == 1
                            || (!guess.keys().isEmpty() && !isMixed(column, type.get(), byType.keySet(), guess)));
            if (!plain) {
                typed(column, null, type.get(), byType, guess);
                Place unseen = new Place(column, null, type.get(), "", "");
                if (!rare.complete() && guess.points() && !declared) {
                    found.add(new Sampled(unseen, guess, null));
                } else if (!rare.complete()) {
                    unsearched.add(unseen);
                }
                return;
            }
        }
        plain(column, guess);
    }

    private void plain(TableColumn column, Guess guess) throws SQLException {
        Sampler.Found rare =
                searchable && isSparse(column, guess) ? sampler.values(column, guess.points()) : Sampler.Found.NOTHING;
        List<String> texts =
                concat(texts(column.column()).toList(), rare.groups().getOrDefault("", List.of()));
        boolean isText = column.column().isText();
        List<String> lists =
                texts.stream().filter(text -> isText && isList(text)).toList();
        // Single values follow once the column is declared, and lists never do.
        boolean follows = declaredPlain.contains(column);
        if (lists.isEmpty() || follows) {
            Values values = values(texts, column.column().isArray());
            values.cutShort = !rare.complete();
            found.add(new Sampled(Place.of(column), guess, values.cutShort && values.size() == 0 ? null : values));
        }
        if (!lists.isEmpty()) {
            Values values = values(follows ? lists : texts, true);
            values.cutShort = !rare.complete();
            found.add(new Sampled(new Place(column, "", null, "", ""), guess, values));
        }
        Map<String, List<String>> members = new TreeMap<>();
        texts.stream()
                .filter(text -> isText && text.startsWith("{"))
                .flatMap(text -> TEXT_MEMBER.matcher(text).results())
                .forEach(member -> members.computeIfAbsent(member.group(1), absent -> new ArrayList<>())
                        .add(member.group(2)));
        members.forEach((member, its) -> member(column, member, its));
    }

    private void json(TableColumn column) throws SQLException {
        Map<String, List<String>> members = new TreeMap<>();
        texts(column.column())
                .flatMap(TableSample::members)
                .forEach(member -> members.computeIfAbsent(member.getKey(), absent -> new ArrayList<>())
                        .add(member.getValue()));
        Guess whole = names.guess(column);
        Sampler.Found searched = sample.whole() ? Sampler.Found.NOTHING : sampler.byMember(column, whole.points());
        Map<String, List<String>> rare = new TreeMap<>(searched.groups());
        if (!searched.complete() && members.isEmpty() && rare.isEmpty()) {
            found.add(new Sampled(Place.of(column), whole, null));
        }
        for (Map.Entry<String, List<String>> member : members.entrySet()) {
            String name = member.getKey();
            Guess guess = names.guess(part(column, name));
            Optional<Column> type = typeByContent(part(column, name), guess, false);
            List<String> more = requireNonNullElse(rare.remove(name), List.of());
            if (type.isPresent()) {
                typed(
                        column,
                        name,
                        type.get(),
                        grouped(
                                type.get(),
                                row -> members(row.getOrDefault(column.name(), ""))
                                        .filter(each -> each.getKey().equals(name))
                                        .map(Map.Entry::getValue)),
                        guess);
            } else {
                member(column, name, concat(member.getValue(), more));
            }
        }
        rare.forEach((name, texts) -> member(column, name, texts));
    }

    private void member(TableColumn column, String name, List<String> texts) {
        found.add(new Sampled(
                new Place(column, name, null, "", ""), names.guess(part(column, name)), values(texts, true)));
    }

    /** A type that names no table may be a subclass. It takes the column's own guess only if no type names another table. */
    private void typed(
            TableColumn column, @Nullable String member, Column type, Map<String, List<String>> byType, Guess guess)
            throws SQLException {
        if (member == null && Set.of("").containsAll(byType.keySet())) {
            found.add(new Sampled(new Place(column, null, type, "", ""), guess, new Values()));
        }
        Map<String, List<String>> known = labels(type, byType.keySet());
        boolean mixed = isMixed(column, type, byType.keySet(), guess);
        for (Map.Entry<String, List<String>> group : byType.entrySet()) {
            List<String> spellings = known.getOrDefault(group.getKey(), List.of());
            Guess named = Stream.concat(
                            spellings.stream().map(label -> new Guess(names.ofType(column, label), Confidence.EXACT)),
                            spellings.stream()
                                    .map(label -> new Guess(names.ofSubtype(column, label), Confidence.DOUBTFUL)))
                    .filter(each -> !each.keys().isEmpty())
                    .findFirst()
                    .orElse(mixed ? new Guess(List.of(), Confidence.DOUBTFUL) : guess);
            String label = spellings.isEmpty() || spellings.get(0).equals(group.getKey()) ? "" : spellings.get(0);
            if (!group.getKey().isEmpty()) {
                found.add(new Sampled(
                        new Place(column, member, type, group.getKey(), label),
                        named,
                        values(
                                group.getValue(),
                                member != null || column.column().isArray())));
            } else if (member == null && !guess.keys().isEmpty()) {
                Values untyped = values(group.getValue(), column.column().isArray());
                if (untyped.size() > 0) {
                    found.add(new Sampled(new Place(column, null, type, "", "", true), guess, untyped));
                }
            }
        }
    }

    /** Whether any of the types names a table that the column's own name does not. */
    private boolean isMixed(TableColumn column, Column type, Set<String> types, Guess guess) throws SQLException {
        return labels(type, types).values().stream()
                .flatMap(List::stream)
                .anyMatch(label -> !guess.keys().containsAll(names.ofType(column, label)));
    }

    /** For a reference whose name says nothing of its table: a column whose values name tables. */
    private Optional<Column> typeByContent(TableColumn column, Guess guess, boolean ownKey) throws SQLException {
        if (guess.keys().isEmpty() && Words.isReference(column.name()) && !ownKey) {
            for (Column other : schema.columns(table)) {
                double share = other.name().equals(column.name()) ? 0 : naming(column, other);
                if (share > (Words.isType(other) ? 0 : 0.5)) {
                    return Optional.of(other);
                }
            }
        }
        return Optional.empty();
    }

    /** The share of a column's different values that name a table. */
    private double naming(TableColumn column, Column type) throws SQLException {
        boolean typeName = Words.isType(type);
        if (!typeName && !type.isText()) {
            return 0;
        }
        Set<String> values = texts(type)
                .filter(text -> !text.isEmpty() && text.length() < 200)
                .distinct()
                .limit(typeName ? Long.MAX_VALUE : ENOUGH_FOR_A_SHARE)
                .collect(toSet());
        return labels(type, values).values().stream()
                .mapToInt(spellings -> spellings.stream()
                                .anyMatch(label -> !(typeName
                                                ? names.ofSubtype(column, label)
                                                : names.ofType(column, label))
                                        .isEmpty())
                        ? 1
                        : 0)
                .average()
                .orElse(0);
    }

    /** The spellings of each type: itself, or the texts of its row in a table of types, together and then one by one. */
    private Map<String, List<String>> labels(Column type, Set<String> values) throws SQLException {
        Map<String, List<String>> known = labels.computeIfAbsent(type, absent -> new HashMap<>());
        List<String> missing = values.stream()
                .filter(value -> known.putIfAbsent(value, List.of(value)) == null)
                .toList();
        for (TableColumn key : missing.isEmpty()
                ? Set.<TableColumn>of()
                : new References(schema, new Findings(Way.IN_PLACE)).parentsOf(new TableColumn(table, type))) {
            String query = template(
                    "SELECT <key>::text, array_remove(ARRAY[<texts>]::text[], NULL) FROM <types> WHERE <key> IN (<values>)",
                    key.sql(),
                    join(
                            schema.columns(key.table()).stream()
                                    .filter(Column::isText)
                                    .toList(),
                            text -> "left(" + text.sql() + ", 200)"),
                    key.table().sql(),
                    join(missing, Sql::literal));
            sampler.attempt(
                            10,
                            () -> database.list(
                                    query,
                                    row -> Map.entry(row.getString(1), List.of((String[])
                                            row.getArray(2).getArray()))))
                    .orElse(List.of())
                    .forEach(row ->
                            known.put(row.getKey(), concat(List.of(String.join(".", row.getValue())), row.getValue())));
        }
        return values.stream().collect(toMap(value -> value, value -> known.getOrDefault(value, List.of())));
    }

    private Map<String, List<String>> grouped(Column type, Function<Map<String, String>, Stream<String>> texts) {
        Map<String, List<String>> groups = new TreeMap<>();
        sample.rows()
                .forEach(row -> texts.apply(row)
                        .forEach(text -> groups.computeIfAbsent(
                                        row.getOrDefault(type.name(), ""), absent -> new ArrayList<>())
                                .add(text)));
        return groups;
    }

    private Stream<String> texts(Column column) {
        return sample.rows().stream().map(row -> row.getOrDefault(column.name(), ""));
    }

    /** Few texts have any of a list's signs, and that is much quicker to see than the pattern. */
    private static boolean isList(String text) {
        return (text.contains(",") || text.contains(";") || text.endsWith("]") || text.endsWith("}"))
                && LIST.matcher(text).matches();
    }

    private static Stream<Map.Entry<String, String>> members(String text) {
        return Stream.of(text.split(Sampler.MEMBER, -1))
                .map(member -> member.split(Sampler.VALUE, 2))
                .filter(parts -> parts.length == 2)
                .map(parts -> Map.entry(parts[0], parts[1]));
    }

    /** A member is judged by its own name, as a column would be. */
    private static TableColumn part(TableColumn column, String member) {
        return member.isEmpty() ? column : column.renamed(member);
    }

    private Values values(List<String> texts, boolean lists) {
        Values values = new Values();
        values.partial = !sample.whole();
        texts.forEach(lists ? values::addList : values::add);
        return values;
    }
}
