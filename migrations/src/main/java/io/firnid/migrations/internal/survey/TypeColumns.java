package io.firnid.migrations.internal.survey;

import static io.firnid.migrations.internal.sql.SqlText.concat;
import static io.firnid.migrations.internal.survey.NameWords.snakeCase;
import static io.firnid.migrations.internal.survey.NameWords.without;
import static java.util.stream.Collectors.toMap;
import static java.util.stream.Collectors.toSet;

import io.firnid.migrations.internal.finding.Findings;
import io.firnid.migrations.internal.finding.Way;
import io.firnid.migrations.internal.model.ReferenceResolver;
import io.firnid.migrations.internal.schema.Column;
import io.firnid.migrations.internal.schema.Schema;
import io.firnid.migrations.internal.schema.Table;
import io.firnid.migrations.internal.schema.TableColumn;
import io.firnid.migrations.internal.survey.ReferenceNames.Confidence;
import io.firnid.migrations.internal.survey.ReferenceNames.NameGuess;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Finds the column that says which table a polymorphic reference refers to, and the tables that its values name. */
final class TypeColumns {
    /** This many different values show well enough whether a text column names tables. */
    private static final int VALUES_TO_JUDGE = 30;

    private final Sampler sampler;
    private final Schema schema;
    private final ReferenceNames names;
    private final Table table;
    private final SampledRows sample;
    private final Map<Column, Map<String, List<String>>> labels = new HashMap<>();

    TypeColumns(Sampler sampler, Schema schema, ReferenceNames names, Table table, SampledRows sample) {
        this.sampler = sampler;
        this.schema = schema;
        this.names = names;
        this.table = table;
        this.sample = sample;
    }

    /** The column beside it that says which table each row refers to, as in Rails, Django and audit tables. */
    static Optional<Column> byName(Schema schema, TableColumn tableColumn) {
        String name = snakeCase(tableColumn.name());
        String stem = name.replaceFirst("_?(?:id|pk|key)$", "");
        if (stem.isEmpty() || stem.equals(name)) {
            return Optional.empty();
        }
        String paired = Pattern.quote(stem) + "_?(?:type|class|kind|model|table)(?:_?(?:id|name))?"
                + (stem.endsWith("object") ? "|" + Pattern.quote(without(stem, "object")) + "content_type(?:_id)?" : "")
                + (stem.matches("row|record|entity|object") ? "|(?:table|entity|model)_?name" : "");
        Pattern type = Pattern.compile(paired);
        return schema.columns(tableColumn.table()).stream()
                .filter(other -> type.matcher(snakeCase(other.name())).matches())
                .findFirst();
    }

    /** {@code shop_id} beside {@code shop_type} is a plain reference, unless the types name tables. */
    Optional<Column> find(TableColumn column, NameGuess guess, Optional<Column> paired, boolean declared)
            throws SQLException {
        return paired.isPresent() && (declared || guess.keys().isEmpty() || shareNamingTables(column, paired.get()) > 0)
                ? paired
                : byContent(column, guess, names.isOwnKey(column));
    }

    /** For a reference whose name says nothing of its table: a column whose values name tables. */
    Optional<Column> byContent(TableColumn column, NameGuess guess, boolean ownKey) throws SQLException {
        if (guess.keys().isEmpty() && NameWords.isReference(column.name()) && !ownKey) {
            for (Column other : schema.columns(table)) {
                double share = other.name().equals(column.name()) ? 0 : shareNamingTables(column, other);
                if (share > (NameWords.isType(other) ? 0 : 0.5)) {
                    return Optional.of(other);
                }
            }
        }
        return Optional.empty();
    }

    /** Whether any of the types names a table that the column's own name does not. */
    boolean namesOtherTables(TableColumn column, Column type, Set<String> types, NameGuess guess) throws SQLException {
        return labels(type, types).values().stream()
                .flatMap(List::stream)
                .anyMatch(label -> !guess.keys().containsAll(names.ofType(column, label)));
    }

    /** The tables that a type names, going by its labels: exactly, or else as a subclass. */
    Optional<NameGuess> guess(TableColumn column, List<String> typeLabels) {
        return Stream.concat(
                        typeLabels.stream().map(label -> new NameGuess(names.ofType(column, label), Confidence.EXACT)),
                        typeLabels.stream()
                                .map(label -> new NameGuess(names.ofSubtype(column, label), Confidence.DOUBTFUL)))
                .filter(guess -> !guess.keys().isEmpty())
                .findFirst();
    }

    /** The share of a column's different values that name a table. */
    private double shareNamingTables(TableColumn column, Column type) throws SQLException {
        boolean namedAsType = NameWords.isType(type);
        if (!namedAsType && !type.isText()) {
            return 0;
        }
        Set<String> values = sample.texts(type)
                .filter(text -> !text.isEmpty() && text.length() < 200)
                .distinct()
                .limit(namedAsType ? Long.MAX_VALUE : VALUES_TO_JUDGE)
                .collect(toSet());
        return labels(type, values).values().stream()
                .mapToInt(typeLabels -> typeLabels.stream()
                                .anyMatch(label -> !(namedAsType
                                                ? names.ofSubtype(column, label)
                                                : names.ofType(column, label))
                                        .isEmpty())
                        ? 1
                        : 0)
                .average()
                .orElse(0);
    }

    /** The labels of each type: itself, or the texts of its row in a table of types, together and then one by one. */
    Map<String, List<String>> labels(Column type, Set<String> values) throws SQLException {
        Map<String, List<String>> known = labels.computeIfAbsent(type, absent -> new HashMap<>());
        List<String> missing = values.stream()
                .filter(value -> known.putIfAbsent(value, List.of(value)) == null)
                .toList();
        for (TableColumn key : missing.isEmpty()
                ? Set.<TableColumn>of()
                : new ReferenceResolver(schema, new Findings(Way.IN_PLACE)).parentsOf(new TableColumn(table, type))) {
            sampler.textsByKey(key, missing)
                    .forEach(row ->
                            known.put(row.getKey(), concat(List.of(String.join(".", row.getValue())), row.getValue())));
        }
        return values.stream().collect(toMap(value -> value, value -> known.getOrDefault(value, List.of())));
    }
}
